/** Loads and jobs, narrowed by `tableAccess`, which is what their own services are told of a caller. */
import { escapeLiteral } from "@lakehouse/database";
import { oversees } from "../../core/governance/access.ts";
import { type ProjectCaller, type SystemView, textColumns } from "../../core/service/index.ts";
import { tableAccess } from "../callers/table-access.ts";

/** `fields` are those of the reported object, as Postgres defines columns. */
function reported({ context }: ProjectCaller, view: string, fields: string): string {
  return `split_part(nullif("table", ''), '.', 1) AS table_schema, nullif(substr("table", strpos("table", '.') + 1), '') AS table_name
    FROM catalog.reported_rows, jsonb_to_record(reported) AS fields(project text, target text, "table" text, ${fields})
    WHERE view = '${view}' AND project = ${escapeLiteral(context.project.name)}`;
}

const isAmong = (tables: { target: string }[]): string =>
  `target = ANY(ARRAY[${tables.map(({ target }) => escapeLiteral(target))}]::text[])`;

export const loadsView: SystemView = {
  name: "loads",
  timeColumn: "land_time",
  columns: {
    ...textColumns("load_id"),
    land_time: "TIMESTAMPTZ",
    ...textColumns("source table_schema table_name state sender file_name"),
    size_bytes: "BIGINT",
    row_count: "BIGINT",
    snapshot_id: "BIGINT",
  },
  rows(asking) {
    const fields = `land_time timestamptz, source text, state text, sender text, file_name text, size_bytes bigint,
      row_count bigint, snapshot_id bigint`;
    return `SELECT id AS load_id, land_time, nullif(source, '') AS source, state, nullif(sender, '') AS sender, file_name,
      size_bytes, row_count, snapshot_id, ${reported(asking, "loads", fields)} AND ${isAmong(tableAccess(asking))}`;
  },
};

export const jobsView: SystemView = {
  name: "jobs",
  timeColumn: "create_time",
  columns: {
    ...textColumns("job_id kind table_schema table_name state requester error_reason"),
    create_time: "TIMESTAMPTZ",
    start_time: "TIMESTAMPTZ",
    end_time: "TIMESTAMPTZ",
  },
  rows(asking) {
    const { caller } = asking;
    const fields = `kind text, state text, requester_id text, requester text, error_reason text, create_time timestamptz,
      start_time timestamptz, end_time timestamptz`;
    const writable = isAmong(tableAccess(asking).filter(({ writable }) => writable));
    return `SELECT id AS job_id, kind, state, nullif(requester, '') AS requester, error_reason, create_time, start_time,
      end_time, ${reported(asking, "jobs", fields)}
      AND (${oversees(caller)} OR requester_id = ${escapeLiteral(caller.id)} OR ${writable})`;
  },
};
