/** Apache Iceberg's REST catalog, which the long tests run against. */
import { copyFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { emptyFolder, onPath, root, run, tools } from "./shell.js";

const folder = join(tools, "iceberg");
const pom = join(root, "test/soak/iceberg/pom.xml");
const installed = join(folder, "pom.xml");

async function install() {
  const into = [`-DoutputDirectory=${emptyFolder(folder)}`, `-DmarkersDirectory=${folder}`];
  await run("mvn", ["--batch-mode", "--file", pom, "dependency:copy-dependencies", ...into]);
  copyFileSync(pom, installed);
}

/** @type {import("./needs.js").Need[]} */
export const icebergServer = [
  {
    name: "Iceberg's REST catalog",
    met: () => existsSync(installed) && readFileSync(installed).equals(readFileSync(pom)),
    sources: [{ name: "Maven Central", available: () => onPath("mvn").length > 0, install }],
    advice: "The long tests need Maven, and a JDK of version 17 or later on the PATH.",
  },
];
