/** Saves a whole result. The file appears complete, or not at all. */
import { randomUUID } from "node:crypto";
import { open, rename, rm } from "node:fs/promises";
import { basename, dirname, extname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { fromJson } from "@bufbuild/protobuf";
import { ValueSchema } from "@bufbuild/protobuf/wkt";
import { FileFormat } from "@lakehouse/proto/lakehouse/v1/statements_pb";
import type { Context } from "../context.ts";
import { CommandError, withSql } from "../failure.ts";
import { counted, note } from "../output/print.ts";
import type { StatementOptions } from "./run-statement.ts";

const formats = new Map<string, FileFormat>([
  [".csv", FileFormat.CSV],
  [".jsonl", FileFormat.JSONL],
  [".ndjson", FileFormat.JSONL],
  [".parquet", FileFormat.PARQUET],
]);

export interface DownloadOptions extends StatementOptions {
  path: string;
  spreadsheetSafe?: boolean;
}

export async function download(
  { lake, project }: Context,
  sql: string,
  options: DownloadOptions,
  signal: AbortSignal,
): Promise<void> {
  const { path, spreadsheetSafe, schema, engine, timeoutMs } = options;
  const format = formats.get(extname(path).toLowerCase());
  if (!format)
    throw new CommandError(
      `The name ${path} doesn't say which format to write.`,
      `End it with ${[...formats.keys()].join(", ")}.`,
    );
  const parameters = options.parameters && fromJson(ValueSchema, options.parameters);
  const request = { sql, parameters, project, format, spreadsheetSafe, schema, engine, timeoutMs };

  const partial = join(dirname(path), `.${basename(path).slice(0, 40)}.${randomUUID()}.partial`);
  const file = await open(partial, "wx").catch(({ code }) => {
    throw new CommandError(`Can't write in ${dirname(path)} (${code}).`);
  });
  try {
    const { header, data } = await lake.statements.downloadResult(request, { signal }).catch(withSql(sql));
    await pipeline(data, file.createWriteStream({ flush: true }));
    await rename(partial, path);
    for (const warning of header.warnings) note(`warning: ${warning}`);
    note(`Wrote ${counted(header.rowCount, "row")} to ${path}, from snapshot ${header.snapshotId}.`);
  } finally {
    await file.close();
    await rm(partial, { force: true });
  }
}
