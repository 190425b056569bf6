/** Reads the audit trail, with each statement's outcome. A statement that was planned again shows its last attempt. */

import type { JsonObject, MessageInitShape } from "@bufbuild/protobuf";
import { type Timestamp, timestampDate, timestampFromDate } from "@bufbuild/protobuf/wkt";
import type { Queryable } from "@lakehouse/database";
import { type AuditRecordSchema, type StatementSchema, StatementState } from "@lakehouse/proto/v1";
import { enumValue, enumWord, type Word } from "@lakehouse/rpc";
import { parseTraceparent } from "@lakehouse/runtime";

export interface Row {
  id: number;
  time: Date;
  principal_id: string | null;
  principal: string;
  action: string;
  project: string;
  target: string;
  details: JsonObject;
  statement_id: string | null;
  sql: string;
  tables_read: string[];
  tables_behind: string[];
  tables_written: string[];
  current_state: Word<typeof StatementState>;
  snapshot_id: number | null;
  row_count: number | null;
  duration_ms: number | null;
  retries: number | null;
  cached: boolean | null;
  error_reason: string | null;
  error_message: string | null;
  traceparent: string | null;
  question: string | null;
  fingerprint: string | null;
  circumstances: Uint8Array | null;
}

/** Each field that is set narrows the search. */
export interface Search {
  /** Only this principal's statements, and only by what they may know of them. */
  historyOf?: string;
  statementId?: string;
  traceId?: string;
  /** Leaves out replays, and reads that were only described. */
  delivered?: boolean;
  principal?: string;
  action?: string;
  project?: string;
  table?: string;
  text?: string;
  state?: StatementState;
  since?: Timestamp;
  until?: Timestamp;
  before?: number;
  ids?: number[];
}

export const currentState = `CASE WHEN statement_id IS NOT NULL THEN coalesce(state, CASE WHEN due_at < now() THEN 'lost' ELSE 'running' END) END`;

/** Newest first. */
export function searchRecords(database: Queryable, search: Search, limit: number): Promise<Row[]> {
  const known = search.historyOf ? "" : " || tables_behind || target";
  const conditions: [string, unknown][] = [
    ["principal_id = $ AND statement_id IS NOT NULL", search.historyOf],
    ["statement_id = $", search.statementId],
    ["split_part(traceparent, '-', 2) = lower($)", search.traceId],
    ["NOT details ?| $", search.delivered && ["replayOf", "describeOnly"]],
    ["principal = lower($)", search.principal],
    ["starts_with(action || '.', rtrim($, '.') || '.')", search.action],
    ["project = lower($)", search.project],
    [`lower($) = ANY(tables_read || tables_written${known})`, search.table],
    ["strpos(lower(concat(sql, ' ', question)), lower($)) > 0", search.text],
    [`${currentState} = $`, enumWord(StatementState, search.state)],
    ["time >= $", search.since && timestampDate(search.since)],
    ["time < $", search.until && timestampDate(search.until)],
    ["id < $", search.before],
    ["id = ANY($)", search.ids],
  ];
  const given = conditions.filter(([, value]) => value);
  return database.query<Row>(
    `SELECT *, ${currentState} AS current_state
     FROM catalog.audit_records r LEFT JOIN catalog.statement_outcomes USING (statement_id)
       LEFT JOIN catalog.statement_questions USING (statement_id) LEFT JOIN catalog.result_fingerprints USING (statement_id)
     WHERE NOT EXISTS (SELECT FROM catalog.audit_records later WHERE later.statement_id = r.statement_id AND later.attempt > r.attempt)
     ${given.map(([condition], index) => `AND ${condition.replace("$", `$$${index + 2}`)}`).join(" ")}
     ORDER BY id DESC LIMIT $1`,
    [limit, ...given.map(([, value]) => value)],
  );
}

function statementOf(row: Row): MessageInitShape<typeof StatementSchema> {
  return {
    statementId: row.statement_id ?? "",
    principal: row.principal,
    project: row.project,
    sql: row.sql,
    startTime: timestampFromDate(row.time),
    state: enumValue(StatementState, row.current_state),
    tablesRead: row.tables_read,
    tablesWritten: row.tables_written,
    snapshotId: BigInt(row.snapshot_id ?? 0),
    rowCount: BigInt(row.row_count ?? 0),
    durationMs: row.duration_ms ?? 0,
    retries: row.retries ?? 0,
    cached: row.cached ?? false,
    errorReason: row.error_reason ?? "",
    errorMessage: row.error_message ?? "",
    traceId: parseTraceparent(row.traceparent)?.traceId,
    replayOf: String(row.details.replayOf ?? ""),
  };
}

/** As its own caller sees it. */
export function historyEntryOf(row: Row): MessageInitShape<typeof StatementSchema> {
  return { ...statementOf(row), question: row.question ?? "", fingerprint: row.fingerprint ?? "" };
}

/** As an auditor sees it: with the tables behind views, and without a failure's message, which can quote a row. */
export function recordOf(row: Row): MessageInitShape<typeof AuditRecordSchema> {
  const { id, time, principal, action, project, target, details } = row;
  const tables_read = [...new Set([...row.tables_read, ...row.tables_behind])];
  const error_message = row.current_state === "refused" ? row.error_message : "";
  const statement = row.statement_id ? statementOf({ ...row, tables_read, error_message }) : undefined;
  return { id: BigInt(id), time: timestampFromDate(time), principal, action, project, target, details, statement };
}
