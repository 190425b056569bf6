/** What the user reads when a command fails. */
import { LakehouseClientError } from "@lakehouse/client";
import { displayWidth } from "./output/terminal-text.ts";

/** A failure that the CLI itself puts into words. */
export class CommandError extends Error {
  override readonly name = "CommandError";
  readonly hint: string | undefined;

  constructor(message: string, hint?: string) {
    super(message);
    this.hint = hint;
  }
}

/** A failure together with the SQL that its position points into. */
export class StatementError extends Error {
  override readonly name = "StatementError";
  readonly sql: string;

  constructor(sql: string, cause: LakehouseClientError) {
    super(cause.message, { cause });
    this.sql = sql;
  }
}

export function withSql(sql: string): (error: unknown) => never {
  return (error) => {
    throw error instanceof LakehouseClientError ? new StatementError(sql, error) : error;
  };
}

export const isInterruption = (error: unknown): boolean => error instanceof Error && error.name === "AbortError";

export function describeFailure(error: unknown, sql?: string): string {
  if (error instanceof StatementError) return describeFailure(error.cause, error.sql);
  if (isInterruption(error))
    return "Cancelled. A write that was already committing still lands: see `lakehouse history`.";
  if (!(error instanceof Error)) return `error: ${error}`;
  const isBug = error instanceof TypeError || error instanceof RangeError || error instanceof ReferenceError;
  const lines = [`error: ${isBug ? error.stack : error.message}`];
  if (error instanceof LakehouseClientError) {
    lines[0] += ` [${error.reason}]`;
    if (error.position && sql !== undefined) lines.push(pointAt(sql, error.position));
    if (error.reason === "CONNECTION_FAILED")
      lines.push("hint: Check that the lake is running. `lakehouse dev` starts a local one.");
  }
  if ("hint" in error && error.hint) lines.push(`hint: ${error.hint}`);
  if (error instanceof LakehouseClientError && error.requestId && (error.httpStatus ?? 0) >= 500) {
    lines.push(`request id: ${error.requestId}`);
    if (error.traceId) lines.push(`trace id: ${error.traceId}`);
  }
  return lines.join("\n");
}

const contextLength = 60;

function pointAt(sql: string, { offset, line }: { offset: number; line: number }): string {
  const flat = (text: string) => text.replace(/\p{Cc}/gu, " ").toWellFormed();
  const before = sql.slice(0, offset).split("\n").at(-1) ?? "";
  const [after = ""] = sql.slice(offset).split(/\r?\n/, 1);
  const left = flat(before.length > contextLength ? `…${before.slice(-contextLength)}` : before);
  const right = flat(after.length > contextLength ? `${after.slice(0, contextLength)}…` : after);
  const gutter = `  ${line} | `;
  return `${gutter}${left}${right}\n${" ".repeat(gutter.length + displayWidth(left))}^`;
}
