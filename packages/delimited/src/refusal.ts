import { LakehouseError } from "@lakehouse/runtime/errors";

export interface Finding {
  /** From 1: a line of a text file, or a row of a sheet or a Parquet file. */
  line?: number;
  column?: string;
  value?: string;
  /** A sentence, which follows the value if there is one: "is not a DATE." */
  reason: string;
}

/** A file that can't be read without guessing or changing a value. */
export class FileRefusal extends LakehouseError {
  readonly findings: Finding[];
  readonly badRowCount: number;

  /** `badRowCount` is 0 if the fault is not in some of the rows, or if they were not counted. */
  constructor(findings: Finding[], hint?: string, badRowCount = 0) {
    const lines = findings.slice(0, 10).map(describe);
    if (badRowCount > 1) lines.push(`In all, ${badRowCount} rows are at fault.`);
    super("FILE_REFUSED", lines.join("\n"), { hint });
    this.badRowCount = badRowCount;
    this.findings = findings;
  }
}

export function refusal(finding: Finding | string, hint?: string): FileRefusal {
  return new FileRefusal([typeof finding === "string" ? { reason: finding } : finding], hint);
}

/** A name or a value from the file, safe to put in a message. */
export function shown(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 60).toWellFormed()}…` : text);
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

function describe({ line, column, value, reason }: Finding): string {
  const place = [line && `line ${line}`, column !== undefined && `column ${shown(column)}`].filter(Boolean).join(", ");
  const fault = value === undefined ? reason : `${shown(value)} ${reason}`;
  return place ? `${place.charAt(0).toUpperCase()}${place.slice(1)}: ${fault}` : fault;
}
