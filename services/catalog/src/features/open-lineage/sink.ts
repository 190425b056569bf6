/** Sends loads, writes and refreshes to OpenLineage. It works from the log, so a slow receiver holds up nothing. */

import type { Queryable } from "@lakehouse/database";
import { counter } from "@lakehouse/runtime";
import { placeOf } from "../../core/events/audience.ts";
import type { LoggedEvent } from "../../core/events/log.ts";
import type { Sink } from "../../core/events/sinks.ts";
import { type Catalog, settingsOf } from "../../core/service/index.ts";
import { columnInputs } from "./columns.ts";
import { type Run, runEvents } from "./run-events.ts";
import { lineageSettings } from "./settings.ts";

const sent = counter("lakehouse_lineage_events_total", "OpenLineage events that were accepted or rejected.", [
  "outcome",
]);

const name = "openlineage";
const timeoutMs = 5000;
/** These statuses reject the event itself, so a retry would only block the events behind it. */
const rejections = [400, 409, 413, 422];

const commits = new Map<string, "CREATE" | "ALTER" | "DROP" | undefined>([
  ["lakehouse.table.committed", undefined],
  ["lakehouse.table.created", "CREATE"],
  ["lakehouse.table.altered", "ALTER"],
  ["lakehouse.table.dropped", "DROP"],
]);
const failures = new Map([
  ["lakehouse.drop.refused", "load"],
  ["lakehouse.materialized_view.failed", "refresh"],
]);

/** Returns undefined if no receiver is set. The first time, the cursor starts at the end of the event log. */
export async function openLineageSink(catalog: Catalog): Promise<Sink | undefined> {
  const { database, log } = catalog;
  const settings = settingsOf(catalog, lineageSettings);
  const { LAKEHOUSE_OPENLINEAGE_URL: url, LAKEHOUSE_OPENLINEAGE_API_KEY: key } = settings;
  if (!url) return undefined;
  const namespace =
    settings.LAKEHOUSE_OPENLINEAGE_NAMESPACE ?? `lakehouse://${new URL(settings.LAKEHOUSE_PUBLIC_URL).host}`;
  await database.query(
    "INSERT INTO catalog.event_cursors SELECT $1, sequence FROM catalog.event_cursors WHERE name = 'log' ON CONFLICT DO NOTHING",
    [name],
  );

  const post = async (event: object): Promise<void> => {
    const { ok, status, body } = await fetch(url, {
      method: "POST",
      headers: { "Content-Type": "application/json", ...(key && { Authorization: `Bearer ${key}` }) },
      body: JSON.stringify(event),
      redirect: "error",
      signal: AbortSignal.timeout(timeoutMs),
    });
    await body?.cancel();
    if (!ok && !rejections.includes(status)) throw new Error(`The receiver answered ${status}.`);
    if (!ok) log.warn({ status }, "OpenLineage rejected an event");
    sent.add({ outcome: ok ? "accepted" : "rejected" });
  };
  return {
    name,
    async send(event, transaction) {
      for (const run of await runsOf(transaction, event)) {
        for (const each of runEvents(namespace, run)) await post(each);
        // Keep the transaction alive: a commit can hold many statements, and Postgres ends an idle transaction.
        await transaction.query("SELECT");
      }
    },
  };
}

async function runsOf(database: Queryable, event: LoggedEvent): Promise<Run[]> {
  const { id, type, project, time: endedAt } = event;
  const { schema, table } = placeOf(event);
  const common = { project, endedAt, output: `${schema}.${table}` };
  const data = event.data as { source?: string; snapshotId: string; statementIds: string[] };
  const kind = failures.get(type);
  if (kind && table)
    return [{ ...common, id, kind, target: common.output, startedAt: endedAt, inputs: [], source: data.source }];
  if (!commits.has(type)) return [];

  const statements = await database.query<
    Pick<Run, "id" | "kind" | "target" | "startedAt" | "inputs" | "source"> & { rowCount: number | null }
  >(
    `SELECT DISTINCT ON (statement_id) statement_id AS id, split_part(action, '.', 3) AS kind, time AS "startedAt",
       coalesce(tables_written[1], $2) AS target, details->>'source' AS source, row_count AS "rowCount",
       ARRAY(SELECT DISTINCT unnest(tables_read || tables_behind) ORDER BY 1) AS inputs
     FROM catalog.audit_records LEFT JOIN catalog.statement_outcomes USING (statement_id)
     WHERE statement_id = ANY($1) ORDER BY statement_id, attempt DESC`,
    [data.statementIds, common.output],
  );
  const columns = await columnInputs(database, event.schemaId, table, data.snapshotId);
  return statements.map(({ rowCount, ...run }) => ({
    ...common,
    ...run,
    commit: { snapshotId: data.snapshotId, rowCount, change: commits.get(type), columns },
  }));
}
