/** Runs a tool's statement, and keeps its answer small enough for a model's context. */
import { fromJson, type JsonValue } from "@bufbuild/protobuf";
import { ValueSchema } from "@bufbuild/protobuf/wkt";
import { RowEncoding } from "@lakehouse/proto/internal";
import type { Call } from "@lakehouse/rpc";
import { formatBytes } from "@lakehouse/runtime/bytes";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { positionIn } from "@lakehouse/sql";
import type { Driver } from "@lakehouse/statements";
import { z } from "zod";
import { leadingRows } from "./leading-rows.ts";

export const limits = { defaultRows: 100, rows: 1000, bytes: 64 * 2 ** 10 };

export const answerSchema = z.object({
  statementId: z.string().describe("Finds the statement in the history and the audit trail."),
  columns: z.array(z.object({ name: z.string(), type: z.string() })),
  rows: z.array(z.array(z.unknown())).describe("Integers of 64 bits or more and decimals are strings."),
  truncated: z.boolean().describe("The result has more rows than these."),
  rowsAffected: z.int().describe("Rows that a write inserted, updated or deleted."),
  snapshotId: z.int().describe("The version that a read saw, or that a write made."),
  warnings: z.array(z.string()),
});

export type Answer = z.infer<typeof answerSchema>;

export interface ToolStatement {
  sql: string;
  /** Goes before the caller's SQL, and is left out of an error's position. */
  prefix?: string;
  parameters?: unknown;
  project?: string;
  schema?: string;
  maxRows?: number;
  previewAs?: string;
  readOnly?: boolean;
  idempotencyKey?: string;
}

export async function runStatement(driver: Driver, request: ToolStatement, call: Call): Promise<Answer> {
  const { sql, prefix = "", project = "", maxRows = limits.rows, previewAs, readOnly, idempotencyKey } = request;
  const value = {
    text: prefix + sql,
    parameters: request.parameters === undefined ? undefined : fromJson(ValueSchema, request.parameters as JsonValue),
    defaultSchema: request.schema,
    delivery: { form: { case: "rows", value: { encoding: RowEncoding.JSON, maxRows } } } as const,
    previewAs,
    readOnly,
  };
  const { statementId, outcome, warnings, data } = await driver
    .run({ project, work: { case: "sql", value }, idempotencyKey }, call)
    .catch((error) => {
      if (!(error instanceof LakehouseError && error.position)) throw error;
      throw error.with({ position: positionIn(sql, Math.max(0, error.position.offset - prefix.length)) });
    });
  const { rows, cut } = await leadingRows(data, limits.bytes);
  const tooLarge = `The rows take more than ${formatBytes(limits.bytes)}. Select fewer columns, or shorter values.`;
  return {
    statementId,
    columns: outcome.columns.map(({ name, type }) => ({ name, type })),
    rows,
    truncated: outcome.truncated || cut,
    rowsAffected: outcome.columns.length > 0 && !outcome.returning ? 0 : Number(outcome.rowCount),
    snapshotId: Number(outcome.snapshotId),
    warnings: cut ? [...warnings, tooLarge] : warnings,
  };
}
