import { open } from "node:fs/promises";
import { basename } from "node:path";
import { ImportFileResponseSchema, WriteMode } from "@lakehouse/proto/lakehouse/v1/imports_pb";
import { type Command, Option } from "commander";
import { collect, type TableName, tableName, wordsOf } from "../arguments.ts";
import { type Context, interruptible, withLake } from "../context.ts";
import { CommandError } from "../failure.ts";
import { counted, note, printMessages } from "../output/print.ts";

const modes = wordsOf(WriteMode);

interface Options {
  mode: string;
  key?: string[];
  idempotencyKey?: string;
}

export function addImportCommand(program: Command): void {
  program
    .command("import")
    .summary("Load a file into a table")
    .description("Load a CSV, JSON Lines or Parquet file into a table, in one commit, creating the table if need be.")
    .argument("<file>")
    .argument("<schema.table>", "", tableName)
    .addOption(
      new Option("--mode <mode>", "what becomes of the table's rows").choices([...modes.keys()]).default("append"),
    )
    .option("--key <column>", "for merge, a column that identifies a row; repeat it for more", collect)
    .option("--idempotency-key <key>", "load the file at most once, however often it is sent")
    .action(withLake(importFile));
}

async function importFile(
  { lake, project, format }: Context,
  path: string,
  target: TableName,
  options: Options,
): Promise<void> {
  await using file = await open(path).catch(({ code }) => {
    throw new CommandError(code === "ENOENT" ? `There is no file ${path}.` : `Can't read ${path} (${code}).`);
  });
  const stats = await file.stat();
  if (stats.isDirectory()) throw new CommandError(`${path} is a folder.`);

  const { key: keys, idempotencyKey } = options;
  const header = { project, ...target, mode: modes.get(options.mode), keys, fileName: basename(path), idempotencyKey };
  const data = file.createReadStream({ highWaterMark: 2 ** 20, autoClose: false });
  const result = await interruptible(async (signal) => {
    using _ = showProgress(() =>
      data.readableEnded ? "Loading…" : `Sent ${megabytes(data.bytesRead)} of ${megabytes(stats.size)} MB`,
    );
    return await lake.imports.importFile(header, data, { signal });
  });

  for (const text of result.notes) note(text);
  note(
    `Imported ${counted(result.rowCount, "row")} into ${target.schema}.${target.table}, at snapshot ${result.snapshotId}.`,
  );
  if (format !== "table")
    await printMessages(format, ImportFileResponseSchema, [result], ["statementId", "rowCount", "snapshotId"]);
}

const megabytes = (bytes: number) => (bytes / 1e6).toFixed(1);

/** Keeps one line of a terminal up to date, until it is disposed of. */
function showProgress(line: () => string): Disposable | undefined {
  if (!process.stderr.isTTY) return undefined;
  const show = (text: string) => process.stderr.write(`\r\x1b[K${text}`);
  const timer = setInterval(() => show(line()), 250);
  return {
    [Symbol.dispose]() {
      clearInterval(timer);
      show("");
    },
  };
}
