/** `node scripts/setup/main.js PURPOSE` gets what is missing. When nothing is, it prints and writes nothing. */

import { existsSync } from "node:fs";
import { join } from "node:path";
import { builtConsole } from "./console.js";
import { engineExtensions, extension } from "./extensions.js";
import { javaLibraries } from "./jars.js";
import { helm, kubectl, validator } from "./kubernetes.js";
import { model } from "./model.js";
import { meetAll } from "./needs.js";
import { chromium, nats, node, packages, pgbouncer, pnpm, postgresFor, seaweed } from "./programs.js";
import { pythonClients, pythonTools, schemathesis, sqlmesh, superset } from "./python.js";
import { interruption, toolsBin } from "./shell.js";
import { spark } from "./spark.js";

/** Up to `soak`, each purpose needs all that the one before it needs. */
const purposes = [
  "client",
  "generate",
  "serve",
  "dev",
  "drill",
  "test",
  "soak",
  "console",
  "spark",
  "python",
  "superset",
  "sqlmesh",
  "model",
  "chart",
  "cluster",
  "cluster-e2e",
  "extensions",
  "package",
];

/** @param {string} purpose */
async function* needsOf(purpose) {
  if (purpose === "extensions") return yield* engineExtensions;
  yield node;
  // Asking pnpm for its version takes a while, so that is done only when it is needed or was never linked.
  if (!packages.met() || !existsSync(join(toolsBin, "pnpm"))) yield* [pnpm, packages];
  if (purpose === "client") return;
  if (purpose === "chart") return yield* [helm, validator];
  if (purpose === "cluster") return yield* [helm, kubectl];
  if (purpose === "package") return yield* [builtConsole];
  yield* engineExtensions;
  // The console is built from generated code, so generating can't wait for it.
  if (purpose === "generate") return;
  yield builtConsole;
  if (purpose === "serve") return;
  yield* await postgresFor(purpose);
  if (purpose === "python") yield pythonTools;
  if (purpose === "superset") yield superset;
  if (purpose === "sqlmesh") yield sqlmesh;
  if (purpose === "console") yield* [chromium, seaweed, ...javaLibraries];
  if (purpose === "model") yield* model;
  if (["dev", "drill", "console", "python", "superset", "sqlmesh", "model"].includes(purpose)) return;
  yield* [extension("tpch"), seaweed, nats];
  if (purpose === "cluster-e2e") yield* [helm, kubectl];
  if (purpose === "spark") yield* spark;
  if (purpose === "soak") yield* [pgbouncer, pythonClients, schemathesis, ...javaLibraries];
}

for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => interruption.abort());

try {
  const purpose = process.argv[2] ?? "";
  if (!purposes.includes(purpose)) throw new Error(`Name a purpose: ${purposes.join(", ")}.`);
  await meetAll(needsOf(purpose));
} catch (error) {
  if (!interruption.signal.aborted) console.error(/** @type {Error} */ (error).message);
  process.exitCode = 1;
}
