/** The gate: a file goes in, and either one Parquet file that a table can take comes out, or a refusal. */
import { join } from "node:path";
import { refusal, shown } from "@lakehouse/delimited";
import { type Engine, isDiskFull, isEngineError } from "@lakehouse/engine";
import type { ReadOptions, Wanted } from "@lakehouse/inference";
import { diskFull, LakehouseError } from "@lakehouse/runtime/errors";
import { type Check, type Column, declaredType } from "@lakehouse/sql";
import { openCells } from "./cell-source.ts";
import { runChecks } from "./checks.ts";
import { convert } from "./convert.ts";
import { detectContainer, unpack } from "./format.ts";
import type { SizeLimits } from "./limits.ts";
import { columnNames, matchName } from "./names.ts";
import { openParquet } from "./parquet-source.ts";
import type { Source } from "./source.ts";

export interface GateRequest {
  /** It is only read. */
  path: string;
  /** The name that the user knows it by. */
  fileName: string;
  options: ReadOptions;
  /** The columns of the table that the rows must fit, if there is one. */
  target: Column[];
  checks?: Check[];
  limits: SizeLimits;
  /** For the result and the files on the way to it. The caller removes it. */
  folder: string;
}

export interface Passed {
  path: string;
  /** `comment` is the file's header, where that differs from the name. */
  columns: (Column & { comment: string })[];
  rowCount: number;
  /** What was detected, and what was changed. */
  notes: string[];
}

/** Fails with a FileRefusal if the file is at fault. The engine must be allowed `path` and `folder`. */
export async function passGate(request: GateRequest, engine: Engine, signal?: AbortSignal): Promise<Passed> {
  const { fileName, options, target, limits, folder } = request;
  const path = await unpack(request.path, join(folder, "unpacked"), limits.unpacked, signal);
  const container = await detectContainer(path);
  const stated = options.format === "xlsx" || options.format === "parquet" ? options.format : "text";
  if (options.format && stated !== container) throw refusal(`The file is not ${options.format}: it is ${container}.`);
  try {
    const job = { path, fileName, options, limits, isWorkbook: container === "xlsx", output: join(folder, "cells") };
    const source = await (container === "parquet" ? openParquet(path, folder, engine, signal) : openCells(job, signal));
    const headers = source.columns.map(({ header }) => header);
    const names = columnNames(
      headers,
      target.map(({ name }) => name),
    );
    const wanted = await wantedTypes(source, names, request, engine);
    const output = join(folder, "rows.parquet");
    const { columns, notes } = await convert({ source, names, wanted, options, output }, engine, signal);
    const file = {
      path: output,
      names: columns.map(({ name }) => name),
      rowCount: source.rowCount,
      lines: source.relation,
    };
    const warnings = await runChecks(request.checks ?? [], file, engine, signal);
    const renamed = columns.filter(({ name, header }) => header && name !== header);
    const renames = renamed.map(({ name, header }) => `${shown(header)} is ${name}`).join(", ");
    return {
      path: output,
      columns: columns.map(({ name, type, header }) => ({ name, type, comment: header === name ? "" : header.trim() })),
      rowCount: source.rowCount,
      notes: [...source.notes, ...(renames ? [`Named the columns: ${renames}.`] : []), ...notes, ...warnings],
    };
  } catch (error) {
    throw forCaller(error, container === "parquet");
  }
}

async function wantedTypes(source: Source, names: string[], request: GateRequest, engine: Engine) {
  const wanted = names.map((name): Wanted | undefined => {
    const type = request.target.find((column) => column.name === name)?.type;
    return type ? { type, declared: false } : undefined;
  });
  const headers = source.columns.map(({ header }) => header);
  for (const { name, type } of request.options.columnTypes ?? []) {
    const index = headers.includes(name) ? headers.indexOf(name) : names.indexOf(matchName(name, names) ?? "");
    if (index < 0) throw refusal(`The file has no column ${shown(name)}.`, `It has ${names.join(", ")}.`);
    const [described] = await engine.describe(`SELECT CAST(NULL AS ${type})`).catch((error) => {
      if (!isEngineError(error, "Parser", "Catalog", "Binder")) throw error;
      throw new LakehouseError("INVALID_REQUEST", `There is no type ${shown(type)}.`);
    });
    wanted[index] = { type: declaredType(name, described?.type ?? ""), declared: true };
  }
  return wanted;
}

/** Replaces an engine's error, because its message can contain server paths. */
function forCaller(error: unknown, engineReadsOriginal: boolean): unknown {
  if (!isEngineError(error)) return error;
  if (error.type === "Out of Memory") {
    return new LakehouseError("MEMORY_LIMIT", "Reading the file needs more memory than LAKEHOUSE_MEMORY_LIMIT allows.");
  }
  if (error.type === "Lost") return new LakehouseError("ENGINE_LOST", "The engine stopped. Nothing was imported.");
  if (engineReadsOriginal && /is not valid UTF8/.test(error.message)) {
    return refusal("The Parquet file has a text column with bytes that are not UTF-8.", "Write that column as binary.");
  }
  if (isDiskFull(error)) return diskFull("The scratch disk", undefined);
  if (engineReadsOriginal) return refusal("The Parquet file is damaged, cut short or encrypted.");
  return new Error(`The gate's SQL failed with a ${error.type} error.`);
}
