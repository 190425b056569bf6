/** The console's static files, built again whenever something that goes into them has changed. */
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root, run, tools } from "./shell.js";

const folder = join(root, "clients/console");
const stamp = join(tools, "console.stamp");
const sourceFolders = ["clients/console", "clients/typescript", "packages/proto", "packages/rest", "packages/sql"];
const otherInputs = ["pnpm-lock.yaml", "clients/console/index.html", "clients/console/vite.config.ts"];

/** By times and sizes, since it is taken at every start. */
function fingerprint() {
  const sources = sourceFolders.flatMap((each) =>
    readdirSync(join(root, each, "src"), { recursive: true, encoding: "utf8" }).map((file) => join(each, "src", file)),
  );
  const hash = createHash("sha256");
  for (const file of [...otherInputs, ...sources.sort()]) {
    const { mtimeMs, size } = statSync(join(root, file));
    hash.update(`${file} ${mtimeMs} ${size}\n`);
  }
  return hash.digest("hex");
}

/** @type {import("./needs.js").Need} */
export const builtConsole = {
  name: "the console",
  met: () =>
    [stamp, join(folder, "dist/index.html")].every(existsSync) && readFileSync(stamp, "utf8") === fingerprint(),
  sources: [
    {
      name: "its sources",
      available: () => true,
      async install() {
        const before = fingerprint();
        await run(join(folder, "node_modules/.bin/vite"), ["build"], { cwd: folder, env: { NODE_ENV: "production" } });
        writeFileSync(stamp, before);
      },
    },
  ],
  advice: "The console could not be built. Mend what Vite reports above, and try again.",
};
