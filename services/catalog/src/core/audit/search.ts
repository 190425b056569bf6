/** Reads the audit trail, with each statement's outcome. A statement that was planned again shows its last attempt. */

import { create, type JsonObject, type MessageInitShape } from "@bufbuild/protobuf";
import { timestampDate, timestampFromDate } from "@bufbuild/protobuf/wkt";
import type { Queryable } from "@lakehouse/database";
import {
  type AuditRecordSchema,
  FileFormat,
  type StatementSchema,
  StatementState,
  UsageSchema,
} from "@lakehouse/proto/v1";
import { enumValue, type Word } from "@lakehouse/rpc";
import { parseTraceparent } from "@lakehouse/runtime";
import { type StoredText, withWholeText } from "./large-texts.ts";
import type { Intent } from "./records.ts";
import { type Search, searchQuery } from "./search-query.ts";

export interface Row extends StoredText {
  id: number;
  time: Date;
  principal_id: string | null;
  principal: string;
  action: string;
  project: string;
  target: string;
  details: JsonObject;
  statement_id: string | null;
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
  committed: boolean | null;
  circumstances: Uint8Array | null;
  intent: Intent | null;
  restricted: boolean | null;
  cpu_ms: number | null;
  peak_memory_bytes: number | null;
  bytes_read: number | null;
  queued_ms: number | null;
  columns_named: Record<string, string[]> | null;
  audited_tables: string[];
  audited_columns: Record<string, string[]> | null;
  audited_message: string | null;
}

/** The least and the greatest id that a record of the period can have, from the index of ids' blocks by time. */
const idsOfPeriod = `WITH RECURSIVE blocks AS (
    SELECT min(id) >> 12 AS block FROM catalog.audit_records
    UNION ALL SELECT (SELECT min(id) >> 12 FROM catalog.audit_records WHERE id >= (block + 1) << 12)
    FROM blocks WHERE block IS NOT NULL
  )
  SELECT min(block) << 12 AS least, ((max(block) + 1) << 12) - 1 AS greatest FROM blocks
  WHERE $2 > (
    SELECT time FROM catalog.audit_records WHERE id >> 12 = ANY(ARRAY[block]) AND time >= $1 ORDER BY id >> 12, time LIMIT 1
  )`;

/** Newest first. */
export async function searchRecords(database: Queryable, search: Search, limit: number): Promise<Row[]> {
  const bounded = await withinPeriod(database, search);
  const found: Row[] = [];
  for (let rest = bounded; rest && found.length < limit; ) {
    const rows = await database.query<Row>(...searchQuery(rest, limit));
    for (const stored of rows) {
      const row = await withWholeText(stored);
      if (!row.gzip || !search.text || mentions(row, search.text)) found.push(row);
    }
    rest = rows.length === limit ? { ...rest, before: rows.at(-1)?.id } : undefined;
  }
  return found.slice(0, limit);
}

function mentions({ sql, question }: Row, text: string): boolean {
  return `${sql} ${question ?? ""}`.toLowerCase().includes(text.toLowerCase());
}

/** Adds the bounds on ids that follow from the search's period. Undefined if that holds no record. */
async function withinPeriod(database: Queryable, search: Search): Promise<Search | undefined> {
  const { since, until, before = Number.POSITIVE_INFINITY } = search;
  if (!since && !until) return search;
  const ids = await idsWithin(database, since && timestampDate(since), until && timestampDate(until));
  return ids && { ...search, after: ids.least - 1, before: Math.min(before, ids.greatest + 1) };
}

/** Bounds on the ids of a period's records. Undefined if it has none. */
export async function idsWithin(database: Queryable, since: Date | undefined, until: Date | undefined) {
  const period = [since ?? "-infinity", until ?? "infinity"];
  const [ids] = await database.query<{ least: number; greatest: number }>(idsOfPeriod, period);
  return ids?.greatest ? ids : undefined;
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
    label: String(row.details.label ?? ""),
    columnsUsed: Object.entries(row.columns_named ?? {}).map(([table, columns]) => ({ table, columns })),
    replayOf: String(row.details.replayOf ?? ""),
    transactionId: String(row.details.transactionId ?? ""),
    committed: row.committed ?? undefined,
    downloadFormat: enumValue(FileFormat, row.details.download as Word<typeof FileFormat> | undefined),
  };
}

/** Gives the record its whole text, if that has a policy's and the reader may read the policies of its schema. */
export function withPolicyText(row: Row, mayRead: (schemaId: number | undefined) => boolean): Row {
  const { policyText } = row.intent ?? {};
  return policyText && mayRead(policyText.schemaId) ? { ...row, sql: policyText.sql } : row;
}

function usageOf({ cpu_ms, peak_memory_bytes, bytes_read, queued_ms }: Row) {
  if (cpu_ms === null) return undefined;
  const bytes = { peakMemoryBytes: BigInt(peak_memory_bytes ?? 0), bytesRead: BigInt(bytes_read ?? 0) };
  return create(UsageSchema, { cpuMs: cpu_ms, queuedMs: queued_ms ?? 0, ...bytes });
}

/** As its own caller sees it. What it took of an engine would tell them how much was hidden from it. */
export function historyEntryOf(row: Row): MessageInitShape<typeof StatementSchema> {
  const usage = row.restricted ? undefined : usageOf(row);
  return { ...statementOf(row), usage, question: row.question ?? "", fingerprint: row.fingerprint ?? "" };
}

/** As an auditor sees it. */
export function recordOf(row: Row): MessageInitShape<typeof AuditRecordSchema> {
  const { id, time, principal, action, project, target, details } = row;
  const { audited_tables: tables_read, audited_columns: columns_named, audited_message: error_message } = row;
  const audited = { ...row, tables_read, columns_named, error_message };
  const statement = row.statement_id ? { ...statementOf(audited), usage: usageOf(row) } : undefined;
  return { id: BigInt(id), time: timestampFromDate(time), principal, action, project, target, details, statement };
}
