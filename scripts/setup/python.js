/** Python's packages, at pinned versions, in environments of their own. */
import { copyFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { ask, emptyFolder, onPath, root, run, tools } from "./shell.js";
import { conda } from "./sources.js";

/**
 * The environment `.tools/<folder>`, with the packages in `<folder>-packages.txt`.
 * @param {string} name
 * @param {string} folder
 * @param {object} options
 * @param {string[]} [options.ownSources] Folders of the checkout that it imports from.
 * @param {boolean} [options.builds] Whether a package that has no wheel may be built.
 * @returns {import("./needs.js").Need}
 */
function environment(name, folder, { ownSources = [], builds = false } = {}) {
  const prefix = join(tools, folder);
  const python = join(prefix, "bin/python");
  const pinned = join(root, `scripts/setup/${folder}-packages.txt`);
  const installed = join(prefix, "installed.txt");

  async function install() {
    const wheels = builds ? "--prefer-binary" : "--only-binary=:all:";
    const flags = ["--no-deps", wheels, "--no-compile", "--disable-pip-version-check"];
    await run(python, ["-m", "pip", "install", ...flags, "--requirement", pinned]);
    const site = ask(python, ["-c", "import sysconfig; print(sysconfig.get_path('purelib'))"]);
    const paths = ownSources.map((source) => `${relative(site, join(root, source))}\n`);
    writeFileSync(join(site, "checkout.pth"), paths.join(""));
    copyFileSync(pinned, installed);
  }

  const fetched = conda(prefix, "python=3.11");
  return {
    name,
    met: () => existsSync(python) && existsSync(installed) && readFileSync(installed).equals(readFileSync(pinned)),
    sources: [
      {
        name: "PyPI",
        available: () => onPath("python3").length > 0,
        install: () => run(onPath("python3")[0] ?? "", ["-m", "venv", emptyFolder(prefix)]).then(install),
      },
      { ...fetched, name: "PyPI, with conda-forge's Python", install: () => fetched.install().then(install) },
    ],
    advice: "These tests need Python 3.11 or later, with its venv module: install it, or micromamba.",
  };
}

export const pythonClients = environment("the clients of Delta Sharing, Delta, Iceberg and Postgres", "python");
export const pythonTools = environment("Dagster, dlt, dbt and Python's checkers", "python-client", {
  ownSources: ["clients/python/src", "clients/dbt/src"],
});
export const modelTools = environment("the tools that fetch and convert a model", "model");
export const superset = environment("Apache Superset", "superset", { builds: true });
export const sqlmesh = environment("SQLMesh", "sqlmesh");
export const schemathesis = environment("Schemathesis", "schemathesis");
