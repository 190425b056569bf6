/** Turns a search of the trail into SQL that an index answers newest first. Pure. */
import { type Timestamp, timestampDate } from "@bufbuild/protobuf/wkt";
import { StatementState } from "@lakehouse/proto/v1";
import { enumWord } from "@lakehouse/rpc";

/** Each field that is set narrows the search. */
export interface Search {
  /** Only this principal's statements, and only by what they may know of them. */
  historyOf?: string;
  statementId?: string;
  traceId?: string;
  /** Leaves out replays, and reads that were only described. */
  delivered?: boolean;
  /** Only reads whose result was downloaded as a file. */
  downloads?: boolean;
  principal?: string;
  action?: string;
  project?: string;
  table?: string;
  text?: string;
  state?: StatementState;
  since?: Timestamp;
  until?: Timestamp;
  /** Bounds on ids, both exclusive. */
  before?: number;
  after?: number;
  ids?: number[];
}

/** `#` stands for the value. A condition without a value is left out. */
type Condition = [sql: string, value: unknown];

export const currentState = `CASE WHEN statement_id IS NOT NULL THEN coalesce(state, CASE WHEN due_at < now() THEN 'lost' ELSE 'running' END) END`;

/**
 * Each record with all that is known of it. An auditor gets the `audited_` columns: with what lies behind views, and
 * without a failure's message, which can quote a row. Nor do they get that of a refusal whose text stops where a policy's
 * begins, which it may quote.
 */
export const lastAttempts = `SELECT *, ${currentState} AS current_state,
    tables_read || ARRAY(SELECT name FROM unnest(tables_behind) AS name WHERE name <> ALL(tables_read)) AS audited_tables,
    columns_named || columns_behind AS audited_columns,
    CASE WHEN state = 'refused' AND sql NOT LIKE '% (…)' THEN error_message END AS audited_message,
    (SELECT gzip FROM catalog.large_texts WHERE id = text_id) AS gzip,
    CASE WHEN details ? 'transactionId' AND tables_written <> '{}' THEN state = 'succeeded' AND action = 'lakehouse.statement.commit'
      OR EXISTS (SELECT FROM catalog.transaction_writes w JOIN catalog.statement_outcomes o ON o.statement_id = commit_id
        WHERE w.statement_id = r.statement_id AND o.state = 'succeeded') END AS committed
  FROM catalog.audit_records r LEFT JOIN catalog.statement_outcomes USING (statement_id)
    LEFT JOIN catalog.statement_questions USING (statement_id) LEFT JOIN catalog.result_fingerprints USING (statement_id)
    LEFT JOIN catalog.statement_usage USING (statement_id)
  WHERE NOT EXISTS (SELECT FROM catalog.audit_records later WHERE later.statement_id = r.statement_id AND later.attempt > r.attempt)`;

/** Postgres can't look inside a large text, so a search for text also gives every record that has one. */
export function searchQuery(search: Search, limit: number): [text: string, values: unknown[]] {
  const values: unknown[] = [limit];
  function and(conditions: Condition[]): string {
    const given = conditions.filter(([, value]) => value);
    return given.map(([sql, value]) => ` AND ${sql.replaceAll("#", `$${values.push(value)}`)}`).join("");
  }
  const bounds = (id: string): Condition[] => [
    [`${id} < #`, search.before],
    [`${id} > #`, search.after],
  ];
  const keys = keysOf(search).filter(([, , value]) => value);
  const keyConditions = keys.map(([key, wanted, value]): Condition => [`${key} = ANY(ARRAY[${wanted}])`, value]);
  const records = lastAttempts + and([...keyConditions, ...conditionsOf(search)]);
  const list = listFor(search);
  if (!list) {
    // Given `key = value`, Postgres would walk back through all ids to a key that is common but long unused. It doesn't
    // see that a list of one fixes the key, so only that key's index gives it this order.
    const order = keys[0] ? `${keys[0][0]} DESC, id DESC` : "id DESC";
    return [`${records}${and(bounds("id"))} ORDER BY ${order} LIMIT $1`, values];
  }

  // The inner LIMIT keeps Postgres from joining in any other way than by looking up each listed record.
  const listed = and([...list.conditions, ["listed.principal_id = #", search.historyOf], ...bounds("record_id")]);
  const text = `SELECT found.* FROM ${list.table} listed, LATERAL (${records} AND id = record_id LIMIT 1) found
    WHERE true${listed} ORDER BY record_id DESC LIMIT $1`;
  return [text, values];
}

/** The expressions that are indexed together with the id, the most telling first. */
function keysOf({ traceId, historyOf, principal, project, action = "" }: Search): [key: string, ...Condition][] {
  // An action has three parts, and the first is always the same.
  const parts = action.replace(/\.+$/, "").split(".");
  return [
    ["split_part(traceparent, '-', 2)", "lower(#)", traceId],
    ["r.principal_id", "#::uuid", historyOf],
    ["left(principal, 100)", "left(lower(#), 100)", principal],
    ["action", "#::text", parts.length > 2 && parts.join(".")],
    ["split_part(action, '.', 2)", "#::text", parts.length === 2 && parts[1]],
    ["left(project, 100)", "left(lower(#), 100)", project],
  ];
}

function conditionsOf(search: Search): Condition[] {
  const known = search.historyOf ? "" : " || tables_behind || target";
  return [
    ["(statement_id IS NOT NULL) = #", search.historyOf !== undefined],
    ["statement_id = #", search.statementId],
    ["NOT details ?| #", search.delivered && ["replayOf", "describeOnly"]],
    ["details ? 'download' AND #", search.downloads],
    ["principal = lower(#)", search.principal],
    ["starts_with(action || '.', rtrim(#, '.') || '.')", search.action],
    ["project = lower(#)", search.project],
    [`lower(#) = ANY(tables_read || tables_written${known})`, search.table],
    ["(text_id IS NOT NULL OR strpos(lower(concat(sql, ' ', question)), lower(#)) > 0)", search.text],
    [`${currentState} = #`, enumWord(StatementState, search.state)],
    // The period also comes as bounds on ids. If Postgres could estimate both, it would expect few rows, and sort them all.
    ["time - #::timestamptz >= '0'", search.since && timestampDate(search.since)],
    ["time - #::timestamptz < '0'", search.until && timestampDate(search.until)],
    ["id = ANY(#)", search.ids],
  ];
}

/** The shortest list that holds all that the search can find, unless the records' own indexes serve it. */
function listFor(search: Search): { table: string; conditions: Condition[] } | undefined {
  if (search.statementId || search.traceId || search.ids) return undefined;
  const state = enumWord(StatementState, search.state);
  if (state === "running" || state === "lost") return { table: "catalog.open_records", conditions: [] };
  const table = "catalog.audit_terms";
  if (search.table) return { table, conditions: [["term = catalog.table_term(lower(#))", search.table]] };
  return state && state !== "succeeded" ? { table, conditions: [["term = #", state]] } : undefined;
}
