/** The Java libraries that the long tests run with. */
import { copyFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { emptyFolder, onPath, root, run, tools } from "./shell.js";

/**
 * What `test/soak/<suite>/pom.xml` lists, in `.tools/<suite>`.
 * @param {string} name
 * @param {string} suite
 * @returns {import("./needs.js").Need}
 */
function jars(name, suite) {
  const folder = join(tools, suite);
  const pom = join(root, "test/soak", suite, "pom.xml");
  const installed = join(folder, "pom.xml");

  async function install() {
    const into = [`-DoutputDirectory=${emptyFolder(folder)}`, `-DmarkersDirectory=${folder}`];
    await run("mvn", ["--batch-mode", "--file", pom, "dependency:copy-dependencies", ...into]);
    copyFileSync(pom, installed);
  }

  return {
    name,
    met: () => existsSync(installed) && readFileSync(installed).equals(readFileSync(pom)),
    sources: [{ name: "Maven Central", available: () => onPath("mvn").length > 0, install }],
    advice: "The long tests need Maven, and a JDK of version 17 or later on the PATH.",
  };
}

export const javaLibraries = [jars("Iceberg's REST catalog", "iceberg"), jars("pgJDBC", "postgres-clients")];
