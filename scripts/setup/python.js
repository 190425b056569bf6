/** The clients of Delta Sharing, Delta and Iceberg, which are in Python, in an environment of their own. */
import { copyFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { emptyFolder, onPath, root, run, tools } from "./shell.js";
import { conda } from "./sources.js";

const prefix = join(tools, "python");
const python = join(prefix, "bin/python");
const pinned = join(root, "scripts/setup/python-packages.txt");
const installed = join(prefix, "installed.txt");

async function install() {
  const flags = ["--no-deps", "--only-binary=:all:", "--no-compile", "--disable-pip-version-check"];
  await run(python, ["-m", "pip", "install", ...flags, "--requirement", pinned]);
  copyFileSync(pinned, installed);
}

const fetched = conda(prefix, "python=3.11");

/** @type {import("./needs.js").Need} */
export const pythonClients = {
  name: "the Python clients",
  met: () => existsSync(python) && existsSync(installed) && readFileSync(installed).equals(readFileSync(pinned)),
  sources: [
    {
      name: "PyPI",
      available: () => onPath("python3").length > 0,
      install: () => run(onPath("python3")[0] ?? "", ["-m", "venv", emptyFolder(prefix)]).then(install),
    },
    { ...fetched, name: "PyPI, with conda-forge's Python", install: () => fetched.install().then(install) },
  ],
  advice: "The long tests need Python 3.11 or later, with its venv module: install it, or micromamba.",
};
