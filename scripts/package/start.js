/** The installed command, as `start.js PURPOSE ARGUMENTS...`. An old Node must be able to parse this file. */
import nodeModule from "node:module";
import manifest from "../../package.json" with { type: "json" };

const wanted = manifest.engines.node.replace(">=", "");

if (Number.parseInt(process.versions.node, 10) < Number(wanted)) {
  console.error(`Lakehouse needs Node ${wanted} or later, and this is Node ${process.versions.node}.`);
  process.exitCode = 1;
} else {
  const [purpose = ""] = process.argv.splice(2, 1);
  import("./set-up.js")
    .then(({ setUp }) => setUp(purpose))
    .then(
      () => {
        nodeModule.enableCompileCache();
        return import(new URL("../../clients/cli/src/main.ts", import.meta.url).href);
      },
      (error) => {
        console.error(error.message);
        process.exitCode = 1;
      },
    );
}
