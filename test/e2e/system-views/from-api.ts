/** Each system view's rows, put together from nothing but what the API answers a caller. */
import { type Timestamp, timestampMs } from "@bufbuild/protobuf/wkt";
import type { LakehouseClient } from "@lakehouse/client";
import * as v1 from "@lakehouse/proto/v1";

export type Row = Record<string, unknown>;

/** Reading makes records, so only those from before `cutoff` count. */
export interface Asking {
  client: LakehouseClient;
  cutoff: number;
}

const project = "lake";
const page = { project, pageSize: 1000 };

/** What the API withholds is no row. */
function unlessWithheld<T>(answer: Promise<T>): Promise<Partial<T>> {
  return answer.catch((error) =>
    ["PERMISSION_DENIED", "NOT_FOUND"].includes(error.code) ? {} : Promise.reject(error),
  );
}

const ms = (time: Timestamp | undefined) => time && timestampMs(time);
const word = (names: Record<string, number>, value: number) =>
  Object.keys(names)
    .find((name) => names[name] === value)
    ?.toLowerCase();

function named(name: string): Row {
  const [table_schema, table_name] = name.split(".");
  return { table_schema, table_name };
}

async function auditRecords({ client, cutoff }: Asking): Promise<v1.AuditRecord[]> {
  const { records = [] } = await unlessWithheld(client.audit.listAuditRecords({ pageSize: 1000 }));
  return records.filter((record) => ["", project].includes(record.project) && Number(ms(record.time)) < cutoff);
}

/** The trail has all that the history has of a statement, but for a failure's message. */
async function statements(asking: Asking): Promise<v1.Statement[]> {
  const own = (await asking.client.history.listStatements(page)).statements;
  const audited = (await auditRecords(asking)).flatMap(({ statement }) => statement ?? []);
  if (audited.length === 0) return own.filter(({ startTime }) => Number(ms(startTime)) < asking.cutoff);
  return audited.map((each) => ({
    ...each,
    errorMessage: (own.find(({ statementId }) => statementId === each.statementId) ?? each).errorMessage,
  }));
}

const headOf = ({ statementId, startTime, principal, state, label }: v1.Statement): Row => ({
  statement_id: statementId,
  start_time: ms(startTime),
  principal,
  state: word(v1.StatementState, state),
  label,
});

async function tables({ client }: Asking): Promise<{ project: string; schema: string; table: string }[]> {
  return (await client.tables.listTables(page)).tables.map(({ schema, name }) => ({ project, schema, table: name }));
}

function rulesOf(place: Row, { filter, exemptGroups }: v1.Policy | v1.TagPolicy, masks: v1.Mask[]): Row[] {
  const rules = masks.map(({ column, kind, expression }) => ({
    column_name: column,
    kind: word(v1.MaskKind, kind),
    expression,
  }));
  return [...(filter ? [{ kind: "filter", expression: filter }] : []), ...rules].map((rule) => ({
    ...place,
    ...rule,
    exempt_groups: exemptGroups,
  }));
}

async function policies(asking: Asking): Promise<Row[]> {
  const { client } = asking;
  const ofTable = (name: string, policy: v1.Policy) => rulesOf(named(name), policy, policy.masks);
  const ofTag = (policy: v1.TagPolicy) => rulesOf({ tag: policy.tag }, policy, policy.mask ? [policy.mask] : []);
  const { periods } = await unlessWithheld(client.audit.listPolicyHistory(page));
  if (periods) {
    return periods.flatMap(({ endTime, target, rule }) => {
      if (endTime) return [];
      return rule.case === "policy" ? ofTable(target, rule.value) : rule.case === "tagPolicy" ? ofTag(rule.value) : [];
    });
  }
  const { tagPolicies = [] } = await unlessWithheld(client.policies.listTagPolicies(page));
  const own = await Array.fromAsync(await tables(asking), async (place) => {
    const { policies = [] } = await unlessWithheld(client.policies.getPolicy(place));
    return policies.flatMap((policy) => ofTable(`${place.schema}.${place.table}`, policy));
  });
  return [...own.flat(), ...tagPolicies.flatMap(ofTag)];
}

async function lineage(asking: Asking): Promise<Row[]> {
  const link = (source: string, from: string, target: string, to: string, { kind, direct }: v1.LineageLink): Row => {
    const [source_schema, source_table] = source.split(".");
    return { source_schema, source_table, source_column: from, ...named(target), column_name: to, kind, direct };
  };
  const links = await Array.fromAsync(await tables(asking), async (place) => {
    const { sources, dependents } = await asking.client.tables.getLineage(place);
    const name = `${place.schema}.${place.table}`;
    return [
      ...sources.map((each) => link(each.otherTable, each.otherColumn, name, each.column, each)),
      ...dependents.map((each) => link(name, each.column, each.otherTable, each.otherColumn, each)),
    ];
  });
  return [...new Map(links.flat().map((row) => [JSON.stringify(row), row])).values()];
}

/** A value that is left out, empty or 0 stands for NULL too. */
export const fromApi: Record<string, (asking: Asking) => Promise<Row[]>> = {
  statements: async (asking) =>
    (await statements(asking)).map((each) => ({
      ...headOf(each),
      sql: each.sql,
      duration_ms: each.durationMs,
      queued_ms: each.usage?.queuedMs,
      cpu_ms: each.usage?.cpuMs,
      peak_memory_bytes: each.usage?.peakMemoryBytes,
      bytes_read: each.usage?.bytesRead,
      row_count: each.rowCount,
      cached: each.cached,
      retries: each.retries,
      snapshot_id: each.snapshotId,
      error_reason: each.errorReason,
      error_message: each.errorMessage,
      transaction_id: each.transactionId,
      trace_id: each.traceId,
    })),

  statement_tables: async (asking) =>
    (await statements(asking)).flatMap((each) => [
      ...each.tablesRead.map((name) => ({ ...headOf(each), ...named(name), access: "read" })),
      ...each.tablesWritten.map((name) => ({ ...headOf(each), ...named(name), access: "write" })),
    ]),

  statement_columns: async (asking) =>
    (await statements(asking)).flatMap((each) =>
      each.columnsUsed.flatMap(({ table, columns }) =>
        columns.map((column_name) => ({ ...headOf(each), ...named(table), column_name })),
      ),
    ),

  audit_records: async (asking) =>
    (await auditRecords(asking)).map(({ id, time, principal, action, project, target, details, statement }) => ({
      record_id: id,
      event_time: ms(time),
      principal,
      action,
      project,
      target,
      details,
      statement_id: statement?.statementId,
    })),

  grants: async ({ client }) =>
    (await client.projects.listGrants(page)).grants.map(({ schema, table, privilege, grantee }) => ({
      table_schema: schema,
      table_name: table,
      privilege: word(v1.Privilege, privilege),
      grantee,
    })),

  policies,

  tags: async ({ client }) =>
    (await client.policies.listTags(page)).tags.map(({ schema, table, column, tag, dormant }) => ({
      table_schema: schema,
      table_name: table,
      column_name: column,
      tag,
      dormant,
    })),

  column_lineage: lineage,

  async table_storage(asking) {
    const rows = await Array.fromAsync(new Set((await tables(asking)).map(({ schema }) => schema)), async (schema) =>
      (await asking.client.tables.listTableSizes({ ...page, schema })).sizes.map(({ table, rowCount, sizeBytes }) => ({
        table_schema: schema,
        table_name: table,
        row_count: rowCount,
        size_bytes: sizeBytes,
      })),
    );
    return rows.flat();
  },

  loads: async ({ client }) =>
    (await client.loads.listLoads(page)).loads.map((load) => ({
      load_id: load.id,
      land_time: ms(load.landTime),
      source: load.source,
      ...named(load.table),
      state: word(v1.LoadState, load.state),
      sender: load.sender,
      file_name: load.fileName,
      size_bytes: load.sizeBytes,
      row_count: load.rowCount,
      snapshot_id: load.snapshotId,
    })),

  jobs: async ({ client }) =>
    (await client.jobs.listJobs(page)).jobs.map((job) => ({
      job_id: job.id,
      kind: job.kind,
      ...named(job.table),
      state: word(v1.JobState, job.state),
      requester: job.requester,
      error_reason: job.error?.reason,
      create_time: ms(job.createTime),
      start_time: ms(job.startTime),
      end_time: ms(job.endTime),
    })),

  async sessions({ client }) {
    const { sessions: all } = await unlessWithheld(client.sessions.listSessions({ all: true }));
    const sessions = all ?? (await client.sessions.listSessions({})).sessions;
    return sessions
      .filter((session) => session.project === project)
      .map((session) => ({
        session_id: session.id,
        principal: session.principal,
        protocol: word(v1.SessionProtocol, session.protocol),
        peer: session.peer,
        create_time: ms(session.createTime),
        idle_since: ms(session.idleSince),
        transaction_state: word(v1.TransactionState, session.transaction),
        holds_locks: session.holdsLocks,
      }));
  },
};
