/** An engine's process: one DuckDB instance and one connection, doing as its parent asks. */
import { rmSync } from "node:fs";
import { flushCompileCache } from "node:module";
import { DuckDBInstance } from "@duckdb/node-api";
import { readFailure } from "../duckdb/errors.ts";
import { keepByteOrderMarks } from "../duckdb/exact-text.ts";
import { EngineError, type EngineFailure } from "../engine-error.ts";
import { type Operations, pulseMs, type Reply, type Request } from "../protocol.ts";
import { createOperations } from "./operations.ts";
import { startMeasuring } from "./usage.ts";

const [config = "{}", folder = ""] = process.argv.slice(2);

function followParent(): void {
  try {
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  } finally {
    // `process.exit` would wait for a running query, and let DuckLake delete the files of a commit that is in doubt.
    process.kill(process.pid, "SIGKILL");
  }
}

process.on("disconnect", followParent);
// A signal to the whole process group is for the parent, which finishes its statements first.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => {});

keepByteOrderMarks();
const connection = await (await DuckDBInstance.create(":memory:", JSON.parse(config))).connect();
await connection.run("SET errors_as_json = true");
// Node writes the compile cache on a normal exit, but an engine is always killed.
flushCompileCache();
const operations = createOperations(connection);

async function perform(operation: keyof Operations, request: { sql?: string }): Promise<void> {
  const measure = startMeasuring();
  function send(reply: { result: unknown } | { failure: EngineFailure } | { pulse: true }): void {
    const residentBytes = process.memoryUsage.rss();
    // A failed send means that the parent is gone, which `disconnect` reports.
    process.send?.({ ...reply, residentBytes, usage: measure(residentBytes) } satisfies Reply, () => {});
  }
  const pulse = setInterval(() => send({ pulse: true }), pulseMs);
  try {
    send({ result: await operations[operation](request as never) });
  } catch (error) {
    const { type, message, offset } =
      error instanceof EngineError ? error : readFailure((error as Error).message, request.sql ?? "");
    send({ failure: { type, message, offset } });
  } finally {
    clearInterval(pulse);
  }
}

process.on("message", (message: Request) => {
  if ("interrupt" in message) connection.interrupt();
  else void perform(message.operation, message.request as object);
});
if (!process.connected) followParent();
