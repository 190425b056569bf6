/** Derives the versions of a read's tables from its snapshot on demand, so the read itself records nothing more. */
import { oldestVersionOf } from "@lakehouse/ducklake";
import type { Row } from "../../core/audit/search.ts";
import { readsWhole } from "../../core/governance/effective-policy.ts";
import type { Caller, Catalog } from "../../core/service/index.ts";

export function tablesReadBy(catalog: Catalog, { governance, caller }: Caller, read: Row) {
  const project = governance.projects.get(read.project);
  return Array.fromAsync(read.tables_read, async (name) => {
    const [schemaName = "", table = ""] = name.split(".");
    const schema = project?.schemas.get(schemaName);
    // As in DESCRIBE HISTORY, a restricted caller gets no version: it would reveal when hidden rows changed.
    const open = project && schema && readsWhole(caller, project, schema, table);
    return { name, version: open ? await versionAt(catalog, read, schema.id, table) : undefined };
  });
}

async function versionAt({ database, ledger }: Catalog, read: Row, schemaId: number, table: string) {
  const [found] = await database.query<{ snapshot_id: number; table_id: number; last: boolean }>(
    `SELECT snapshot_id, table_id, snapshot_id = max(snapshot_id) OVER () AS last FROM catalog.table_versions
     WHERE schema_id = $1 AND table_name = $2 AND operation <> 'compact'
     ORDER BY snapshot_id <= $3 DESC, snapshot_id DESC LIMIT 1`,
    [schemaId, table, read.snapshot_id],
  );
  if (!found || found.snapshot_id > Number(read.snapshot_id)) return undefined;
  // Below the oldest readable version the log has gaps, and the version that was read may be one of them.
  const sure = found.last || found.snapshot_id >= (await oldestVersionOf(ledger, read.project, found.table_id));
  return sure ? BigInt(found.snapshot_id) : undefined;
}
