/** Spark, for its suite alone. */
import { existsSync, renameSync } from "node:fs";
import { join } from "node:path";
import { emptyFolder, onPath, root, run, tools } from "./shell.js";

const version = "4.3.0";
const folder = join(tools, "spark");

/**
 * A folder that appears whole or not at all.
 * @param {string} name
 * @param {(draft: string) => Promise<void>} fill
 */
async function install(name, fill) {
  const draft = emptyFolder(join(folder, "draft"));
  await fill(draft);
  renameSync(draft, emptyFolder(join(folder, name)));
}

const pip = () => ["pip3", "pip"].flatMap(onPath)[0];

/** @type {import("./needs.js").Need[]} */
export const spark = [
  { name: "Java", met: () => onPath("java").length > 0, sources: [], advice: "Spark needs Java 17 or 21 on the PATH." },
  {
    name: `Spark ${version}`,
    met: () => existsSync(join(folder, `python/pyspark-${version}.dist-info`)),
    sources: [
      {
        name: "PyPI",
        available: () => Boolean(pip()),
        install: () =>
          install("python", (draft) =>
            run(pip() ?? "", ["install", "--no-deps", "--no-compile", "--target", draft, `pyspark==${version}`]),
          ),
      },
    ],
    advice: "Spark comes from PyPI: install Python 3.10 or later, with pip.",
  },
  {
    name: "Spark's S3 client",
    met: () => existsSync(join(folder, "s3")),
    sources: [
      {
        name: "Maven Central",
        available: () => onPath("mvn").length > 0,
        install: () =>
          install("s3", (draft) =>
            run("mvn", [
              ...["--batch-mode", "--file", join(root, "test/spark/pom.xml"), "dependency:copy-dependencies"],
              ...[`-DoutputDirectory=${draft}`, `-DmarkersDirectory=${draft}`, "-DexcludeGroupIds=io.netty,org.slf4j"],
            ]),
          ),
      },
    ],
    advice: "Spark's S3 client comes from Maven Central: install Maven.",
  },
];
