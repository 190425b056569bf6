/** The thread that splits one file into cells. It may block, and is ended when its answer is in. */
import { parentPort, workerData } from "node:worker_threads";
import { FileRefusal, openWindow, refusal } from "@lakehouse/delimited";
import type { ReadOptions } from "@lakehouse/inference";
import type { SizeLimits } from "../limits.ts";
import type { CellTable } from "./cell-file.ts";
import { splitCsv } from "./csv.ts";
import { decode, encodingHint } from "./encoding.ts";
import { looksLikeJson, splitJson } from "./json.ts";
import { splitWorkbook } from "./xlsx.ts";

export interface SplitJob {
  path: string;
  fileName: string;
  isWorkbook: boolean;
  options: ReadOptions;
  limits: SizeLimits;
  /** Where the cell file goes. */
  output: string;
}

export type SplitResult = (CellTable & { notes: string[] }) | Pick<FileRefusal, "findings" | "hint" | "badRowCount">;

async function split(job: SplitJob, notes: string[]): Promise<CellTable> {
  if (job.isWorkbook) return splitWorkbook(job, notes);
  const window = openWindow(decode(job.path, job.options.encoding, notes));
  if (window.text.slice(0, 2).includes("\0")) {
    throw refusal({ line: 1, reason: "The line holds zero bytes, so it is not UTF-8 text." }, encodingHint);
  }
  const isJson = job.options.format ? job.options.format !== "csv" : looksLikeJson(window.text, job.fileName);
  return isJson ? splitJson(window, job, notes) : splitCsv(window, job, notes);
}

async function answer(job: SplitJob): Promise<SplitResult> {
  try {
    const notes: string[] = [];
    return { ...(await split(job, notes)), notes };
  } catch (error) {
    if (error instanceof FileRefusal)
      return { findings: error.findings, hint: error.hint, badRowCount: error.badRowCount };
    throw error;
  }
}

parentPort?.postMessage(await answer(workerData));
