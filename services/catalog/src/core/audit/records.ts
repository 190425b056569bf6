/** Writes the audit trail. */

import { toBinary, toJson } from "@bufbuild/protobuf";
import { type Queryable, sqlStateOf } from "@lakehouse/database";
import { type Circumstances, CircumstancesSchema, type Report } from "@lakehouse/proto/internal";
import { GovernanceChangedSchema } from "@lakehouse/proto/lakehouse/events/v1/events_pb";
import { StatementState, UsageSchema } from "@lakehouse/proto/v1";
import { enumWord } from "@lakehouse/rpc";
import { currentTraceparent } from "@lakehouse/runtime";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { type Action, maxStatementBytes } from "@lakehouse/sql";
import { appendEvents, eventData } from "../events/log.ts";
import type { MountRules } from "../governance/remotes.ts";
import type { Principal } from "../governance/state.ts";
import type { TemporarySource } from "../governance/temporary.ts";
import type { Derivation } from "../lineage/derivation.ts";
import { storeText } from "./large-texts.ts";

export interface Act {
  /** A stable dotted name under `lakehouse.`. */
  action: string;
  project?: string;
  target?: string;
  details?: object;
  /** For a read that is no statement, as `schema.table`. */
  read?: string[];
}

type Author = Pick<Principal, "id" | "name">;

export interface StatementRecord extends Required<Omit<Act, "target" | "read">> {
  statementId: string;
  attempt: number;
  caller: Principal;
  sql: string;
  question?: string;
  circumstances?: Circumstances;
  read: string[];
  behind: string[];
  written: string[];
  /** By `schema.table`. `behind` has a table if a view in the statement reads it, and then all that was used of it. */
  columns?: Record<"named" | "behind", Record<string, string[]>>;
  /** As in its plan. */
  restricted?: boolean;
  intent?: Intent;
  timeLimitMs: number;
  refusal?: LakehouseError;
}

/** Postgres text holds no NUL, and its JSON no half of a surrogate pair. */
function storable(text: string): string {
  return text.toWellFormed().replaceAll("\0", "\ufffd");
}

export function storableJson(value: unknown): string {
  return JSON.stringify(value, (_, part) => (typeof part === "string" ? storable(part) : part));
}

/** With no principal, Lakehouse itself acted. */
export async function recordAct(database: Queryable, principal: Author | undefined, act: Act): Promise<void> {
  const { action, project = "", target = "", details = {}, read = [] } = act;
  await database.query(
    `INSERT INTO catalog.audit_records (principal_id, principal, action, project, target, details, tables_read)
     VALUES ($1, $2, $3, $4, $5, $6, $7)`,
    [principal?.id, principal?.name ?? "", action, storable(project), storable(target), storableJson(details), read],
  );
}

/** Names who is behind the changes in this transaction, for the history that triggers keep. */
export async function actAs(transaction: Queryable, principal: Pick<Principal, "name">): Promise<void> {
  await transaction.query("SELECT set_config('lakehouse.actor', $1, true)", [principal.name]);
}

/** Call it in the transaction that makes the change. */
export async function recordChange(transaction: Queryable, principal: Author | undefined, act: Act): Promise<void> {
  const { action, project = "", target = "" } = act;
  await recordAct(transaction, principal, act);
  const data = eventData(GovernanceChangedSchema, { project, action, target });
  await appendEvents(transaction, [{ type: "lakehouse.governance.changed", project, subject: target, data }]);
}

/** Inserts an attempt's audit record, and a refusal's outcome. Inserts nothing, and is false, if `version` is stale. */
export async function recordStatement(database: Queryable, version: number, record: StatementRecord): Promise<boolean> {
  const { statementId, attempt, caller, refusal } = record;
  const text = storable(record.sql.length > maxStatementBytes ? `${record.sql.slice(0, 10_000)}…` : record.sql);
  const { sql, gzip } = await storeText(text);
  const state = refusal && (refusal.httpStatus < 429 ? "refused" : "failed");
  const taken = (): LakehouseError =>
    new LakehouseError("ALREADY_EXISTS", "There is already a statement with this id.");
  const [row] = await database
    .query<{ recorded: boolean; foreign: boolean }>(
      `WITH others AS (SELECT FROM catalog.audit_records WHERE statement_id = $2 AND principal_id <> $4),
       permitted AS (SELECT FROM catalog.governance_counter WHERE version = $1 AND NOT EXISTS (TABLE others)),
       known_text AS (SELECT id FROM catalog.large_texts WHERE statement_id = $2 AND gzip = $20),
       new_text AS (
         INSERT INTO catalog.large_texts (statement_id, gzip, bytes)
         SELECT $2, $20, $21 FROM permitted WHERE $20 IS NOT NULL AND NOT EXISTS (TABLE known_text) RETURNING id
       ), record AS (
         INSERT INTO catalog.audit_records (statement_id, attempt, principal_id, principal, action, project, details, sql,
           tables_read, tables_behind, tables_written, intent, traceparent, circumstances, due_at, text_id,
           columns_named, columns_behind, restricted)
         SELECT $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $18, $19, now() + $14 * interval '1 ms' + interval '2 min',
           (TABLE known_text UNION ALL TABLE new_text LIMIT 1), $22, $23, $24
         FROM permitted RETURNING statement_id
       ), outcome AS (
         INSERT INTO catalog.statement_outcomes (statement_id, state, retries, error_reason, error_message)
         SELECT statement_id, $15, $3, $16, $17 FROM record WHERE $15::text IS NOT NULL ON CONFLICT DO NOTHING
       )
       SELECT EXISTS (TABLE record) AS recorded, EXISTS (TABLE others) AS foreign`,
      [
        version,
        statementId,
        attempt,
        caller.id,
        caller.name,
        record.action,
        record.project,
        storableJson(record.details),
        sql,
        record.read.map(storable),
        record.behind,
        record.written.map(storable),
        record.intent,
        record.timeLimitMs,
        state,
        refusal?.reason,
        refusal && storable(refusal.message),
        currentTraceparent(),
        record.circumstances && toBinary(CircumstancesSchema, record.circumstances),
        gzip,
        gzip && Buffer.byteLength(text),
        record.columns && storableJson(record.columns.named),
        record.columns && storableJson(record.columns.behind),
        record.restricted,
      ],
    )
    .catch((error) => Promise.reject(sqlStateOf(error) === "23505" ? taken() : error));
  if (row?.foreign) throw taken();
  if (row?.recorded && record.question) {
    const insert = "INSERT INTO catalog.statement_questions VALUES ($1, $2) ON CONFLICT DO NOTHING";
    await database.query(insert, [statementId, storable(record.question)]);
  }
  return row?.recorded ?? false;
}

/** Stores the outcomes that drivers report. A statement that already has an outcome keeps it. */
export async function recordOutcomes(database: Queryable, reports: Report[]): Promise<void> {
  const rows = reports.map((report) => ({
    ...report,
    state: enumWord(StatementState, report.state),
    snapshotId: Number(report.snapshotId),
    rowCount: Number(report.rowCount),
    usage: report.usage && toJson(UsageSchema, report.usage, { alwaysEmitImplicit: true }),
  }));
  await database.query(
    `WITH fingerprints AS (
       INSERT INTO catalog.result_fingerprints
       SELECT * FROM json_to_recordset($1) AS report("statementId" uuid, fingerprint text) WHERE fingerprint <> ''
       ORDER BY 1 ON CONFLICT DO NOTHING
     ), usage AS (
       INSERT INTO catalog.statement_usage
       SELECT "statementId", figures.* FROM json_to_recordset($1) AS report("statementId" uuid, usage json),
         json_to_record(usage) AS figures("cpuMs" float8, "peakMemoryBytes" bigint, "bytesRead" bigint, "queuedMs" float8)
       WHERE usage IS NOT NULL ORDER BY 1 ON CONFLICT DO NOTHING
     ) INSERT INTO catalog.statement_outcomes
     SELECT * FROM json_to_recordset($1) AS report("statementId" uuid, state text, "snapshotId" bigint, "rowCount" bigint,
       "durationMs" integer, retries integer, cached boolean, "errorReason" text, "errorMessage" text)
     ORDER BY 1 ON CONFLICT DO NOTHING`,
    [storableJson(rows)],
  );
}

/** What a DuckLake commit can't show of its statement. Catalog reads it from the audit record to apply the commit. */
export interface Intent {
  /** Of the schema that it creates. */
  ownerId?: string;
  /** Catalog's id for that schema, if a transaction has needed it already. */
  schemaId?: number;
  /** What it fills a temporary table from. */
  sources?: TemporarySource[];
  /** The schema that it creates is this one, renamed. */
  renamedSchema?: string;
  /** The schema that it creates is a mount. */
  mount?: MountRules;
  /** It changes the lineage of the table with this `targetKey`. */
  derived?: Derivation & { key: string };
  /** The macro that it makes, with its view's SQL, or drops. Only its transaction's later commands need to know. */
  macro?: { schema: string; name: string; sql?: string };
  /** To be run once what it defines has been applied. */
  commands?: Commands;
  /** Its whole text, which the record's own has only up to a policy's expression. A tag's policy has no schema. */
  policyText?: { schemaId?: number; sql: string };
}

/** What one statement, such as GRANT, does to governance. */
export interface Commands {
  callerId: string;
  actions: PlacedAction[];
}

/** Names are in lower case. `table` is empty for a schema, and both are for the project. */
export type PlacedAction = Action & { schema: string; table: string };

export function requireShortQuestion(question: string): void {
  if (question.length > 2000) throw new LakehouseError("INVALID_REQUEST", "A question has at most 2,000 characters.");
}
