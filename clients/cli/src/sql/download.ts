/** Saves a whole result. */
import { extname } from "node:path";
import { pipeline } from "node:stream/promises";
import { fromJson } from "@bufbuild/protobuf";
import { ValueSchema } from "@bufbuild/protobuf/wkt";
import { FileFormat } from "@lakehouse/proto/v1";
import type { Context } from "../context.ts";
import { CommandError, withSql } from "../failure.ts";
import { writeWhole } from "../local-files.ts";
import { counted, note, warn } from "../output/print.ts";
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
  const { path, spreadsheetSafe, schema, engine, timeoutMs, label } = options;
  const format = formats.get(extname(path).toLowerCase());
  if (!format)
    throw new CommandError(
      `The name ${path} doesn't say which format to write.`,
      `End it with ${[...formats.keys()].join(", ")}.`,
    );
  const parameters = options.parameters && fromJson(ValueSchema, options.parameters);
  const request = { sql, parameters, project, format, spreadsheetSafe, schema, engine, timeoutMs, label };

  const { warnings, rowCount, snapshotId } = await writeWhole(path, async (file) => {
    const { header, data } = await lake.statements.downloadResult(request, { signal }).catch(withSql(sql));
    await pipeline(data, file);
    return header;
  });
  warn(warnings);
  note(`Wrote ${counted(rowCount, "row")} to ${path}, from snapshot ${snapshotId}.`);
}
