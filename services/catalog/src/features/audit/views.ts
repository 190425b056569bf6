/** The history and the audit trail as system views. An overseer gets the trail's view of everyone's, and others their own. */
import { escapeLiteral } from "@lakehouse/database";
import type { TimeBounds } from "@lakehouse/sql";
import { idsWithin } from "../../core/audit/search.ts";
import { lastAttempts } from "../../core/audit/search-query.ts";
import { oversees } from "../../core/governance/access.ts";
import { readsPolicyText } from "../../core/governance/keepers.ts";
import { type Catalog, type ProjectCaller, type SystemView, textColumns } from "../../core/service/index.ts";

/** A FROM clause with the period's records, and a few around it. */
async function records({ database }: Catalog, { since, until }: TimeBounds, condition: string): Promise<string> {
  const dateOf = (ms: number | undefined) => (ms === undefined ? undefined : new Date(ms));
  const ids = await idsWithin(database, dateOf(since), dateOf(until));
  const within = ids ? `id BETWEEN ${ids.least} AND ${ids.greatest}` : "false";
  return `(${lastAttempts} AND ${within} AND ${condition}) AS records`;
}

function statements({ context, caller }: ProjectCaller, catalog: Catalog, period: TimeBounds): Promise<string> {
  const whose = oversees(caller) ? "true" : `principal_id = ${escapeLiteral(caller.id)}`;
  return records(
    catalog,
    period,
    `statement_id IS NOT NULL AND project = ${escapeLiteral(context.project.name)} AND ${whose}`,
  );
}

const head = "statement_id, time AS start_time, principal, current_state AS state, details ->> 'label' AS label";
const headColumns = {
  ...textColumns("statement_id"),
  start_time: "TIMESTAMPTZ",
  ...textColumns("principal state label"),
};
/** A schema's name holds no dot, and a definition may name only a schema. */
const table = `split_part(name, '.', 1) AS table_schema,
  nullif(substr(name, length(split_part(name, '.', 1)) + 2), '') AS table_name`;

export const statementsView: SystemView = {
  name: "statements",
  timeColumn: "start_time",
  columns: {
    ...headColumns,
    sql: "VARCHAR",
    sql_truncated: "BOOLEAN",
    duration_ms: "INTEGER",
    queued_ms: "DOUBLE",
    cpu_ms: "DOUBLE",
    peak_memory_bytes: "BIGINT",
    bytes_read: "BIGINT",
    row_count: "BIGINT",
    cached: "BOOLEAN",
    retries: "INTEGER",
    snapshot_id: "BIGINT",
    ...textColumns("error_reason error_message transaction_id trace_id"),
  },
  async rows(asking, catalog, period) {
    const { caller } = asking;
    const usage = ["queued_ms", "cpu_ms", "peak_memory_bytes", "bytes_read"].map(
      (name) => `CASE WHEN ${oversees(caller)} OR restricted IS NOT TRUE THEN ${name} END AS ${name}`,
    );
    const schemas = [...asking.context.project.schemasById.values()].filter((each) => readsPolicyText(caller, each));
    const isShown = `(intent #>> '{policyText,schemaId}')::bigint = ANY('{${schemas.map(({ id }) => id)}}')`;
    const sql = `CASE WHEN ${isShown} THEN intent #>> '{policyText,sql}' ELSE sql END`;
    const message = `CASE WHEN principal_id = ${escapeLiteral(caller.id)} THEN error_message ELSE audited_message END`;
    return `SELECT ${head}, ${sql} AS sql, text_id IS NOT NULL AS sql_truncated, duration_ms, ${usage}, row_count, cached, retries,
        snapshot_id, nullif(error_reason, '') AS error_reason, nullif(${message}, '') AS error_message,
        details ->> 'transactionId' AS transaction_id, split_part(traceparent, '-', 2) AS trace_id
      FROM ${await statements(asking, catalog, period)}`;
  },
};

export const statementTablesView: SystemView = {
  name: "statement_tables",
  timeColumn: "start_time",
  columns: { ...headColumns, ...textColumns("table_schema table_name access") },
  rows: async (asking, catalog, period) =>
    `SELECT ${head}, ${table}, access FROM ${await statements(asking, catalog, period)}, LATERAL (
       SELECT unnest(${oversees(asking.caller) ? "audited_tables" : "tables_read"}), 'read'
       UNION ALL SELECT unnest(tables_written), 'write'
     ) AS used(name, access)`,
};

export const statementColumnsView: SystemView = {
  name: "statement_columns",
  timeColumn: "start_time",
  columns: { ...headColumns, ...textColumns("table_schema table_name column_name") },
  rows: async (asking, catalog, period) =>
    `SELECT ${head}, ${table}, column_name FROM ${await statements(asking, catalog, period)},
       jsonb_each(${oversees(asking.caller) ? "audited_columns" : "columns_named"}) AS used(name, names),
       jsonb_array_elements_text(names) AS column_name`,
};

/** What is about no project, such as a sign-in, shows in each. */
export const auditRecordsView: SystemView = {
  name: "audit_records",
  timeColumn: "event_time",
  columns: {
    record_id: "BIGINT",
    event_time: "TIMESTAMPTZ",
    ...textColumns("principal action project target"),
    details: "JSON",
    statement_id: "VARCHAR",
  },
  async rows({ context, caller }, catalog, period) {
    if (!oversees(caller)) return [];
    return `SELECT id AS record_id, time AS event_time, nullif(principal, '') AS principal, action,
        nullif(project, '') AS project, nullif(target, '') AS target, details, statement_id
      FROM ${await records(catalog, period, `project IN ('', ${escapeLiteral(context.project.name)})`)}`;
  },
};
