/** Reads CSV, JSON and workbooks: a worker thread splits them into a cell file, which the engine scans as text. */
import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { FileRefusal, refusal } from "@lakehouse/delimited";
import type { ReadOptions, SourceColumn } from "@lakehouse/inference";
import { quoteText } from "@lakehouse/sql";
import { type CellColumn, scanCellFile, unescaped, writtenNumberMark } from "./cells/cell-file.ts";
import type { SplitJob, SplitResult } from "./cells/worker.ts";
import type { Source } from "./source.ts";

export async function openCells(job: SplitJob, signal?: AbortSignal): Promise<Source> {
  const result = await split(job, signal);
  if ("findings" in result) throw new FileRefusal(result.findings, result.hint, result.badRowCount);
  return {
    relation: scanCellFile(job.output, result),
    columns: result.columns.map((column, index) => toSourceColumn(column, `c${index}`, job.options)),
    rowCount: result.rowCount,
    delimiter: result.delimiter,
    notes: result.notes,
  };
}

async function split(job: SplitJob, signal: AbortSignal | undefined): Promise<SplitResult> {
  const worker = new Worker(new URL("./cells/worker.ts", import.meta.url), {
    workerData: job,
    execArgv: [],
    resourceLimits: { maxOldGenerationSizeMb: 2048 },
  });
  try {
    return (await once(worker, "message", { signal }))[0];
  } catch (error) {
    const outgrown = (error as NodeJS.ErrnoException).code === "ERR_WORKER_OUT_OF_MEMORY";
    throw outgrown ? refusal("The file needs too much memory to read.", "Split it, or save it as CSV.") : error;
  } finally {
    await worker.terminate();
  }
}

function toSourceColumn(column: CellColumn, name: string, { nullMarkers = [], trim }: ReadOptions): SourceColumn {
  const withoutMarkers = (sql: string, compared: string): string =>
    nullMarkers.length > 0 ? `CASE WHEN ${compared} NOT IN (${nullMarkers.map(quoteText)}) THEN ${sql} END` : sql;
  const raw = column.escaped ? unescaped(name) : name;
  const bare = column.padded ? `trim(${raw}, ' \t\u00a0')` : raw;
  const trimmed = withoutMarkers(column.padded ? `nullif(${bare}, '')` : raw, bare);
  const isMixed = column.marked && column.kinds.has("number");
  const isWritten = `starts_with(${name}, ${quoteText(writtenNumberMark)})`;
  const structure = column.nestedType && quoteText(JSON.stringify(column.nestedType));
  const value = column.nestedType === "JSON" ? `CAST(${trimmed} AS JSON)` : `from_json(${trimmed}, ${structure})`;
  return {
    header: column.header,
    text: trim ? trimmed : withoutMarkers(raw, bare),
    trimmed,
    withCommas: isMixed ? `if(${isWritten}, ${trimmed}, replace(${trimmed}, '.', ','))` : undefined,
    kinds: [...column.kinds],
    samples: column.samples.filter(({ value }) => !nullMarkers.includes(value)),
    typed: column.nestedType ? { sql: value, type: column.nestedType } : undefined,
  };
}
