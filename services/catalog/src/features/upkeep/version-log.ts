/** Keeps the log of versions from growing for ever. */
import { storedTables } from "@lakehouse/ducklake";
import type { Catalog } from "../../core/service/index.ts";
import { expireLineages } from "../../core/store/lineages.ts";

const logDays = 30;

/**
 * Deletes old versions from the log, and returns how many. A table or view that still exists keeps its readable
 * versions; its last change of data, which shares and materialized views compare against; and the versions that named
 * it, which policies use to follow renames. An erasure's versions stay as long as their audit records, since they stop
 * an earlier file from being loaded again.
 */
export async function expireVersions({ database, ledger, store, shapes }: Catalog, project: string): Promise<number> {
  const shape = await shapes(project, (await store.current()).projects.get(project)?.shapeId ?? 0);
  const views = [...shape.byId.values()].filter(({ kind }) => kind === "view").map(({ id }) => ({ id }));
  const tables = await storedTables(ledger, project);
  await database.transaction((transaction) => expireLineages(transaction, project, tables));
  const known = [...tables, ...views];
  const [expired] = await database.query<{ count: number }>(
    `WITH logs AS (
       SELECT schema_id, table_id, max(time) AS latest, max(snapshot_id) FILTER (WHERE operation <> 'compact') AS changed
       FROM catalog.table_versions WHERE schema_id IN (SELECT id FROM catalog.schemas WHERE project = $1) GROUP BY 1, 2
     ), expired AS (
       DELETE FROM catalog.table_versions v
       USING logs LEFT JOIN json_to_recordset($2) AS known(id bigint, oldest bigint) ON known.id = logs.table_id
       WHERE (v.schema_id, v.table_id) = (logs.schema_id, logs.table_id) AND v.time < $3 AND (
         (known.id IS NULL AND logs.latest < $3)
         OR (v.snapshot_id < least(known.oldest, logs.changed) AND v.operation NOT IN ('create', 'replace', 'rename'))
         OR (v.snapshot_id < known.oldest AND v.operation = 'compact')
       ) AND NOT EXISTS (
         SELECT FROM catalog.audit_records WHERE statement_id = v.statement_ids[1] AND action = 'lakehouse.statement.erasure'
       ) RETURNING 1
     ) SELECT count(*) FROM expired`,
    [project, JSON.stringify(known), new Date(Date.now() - logDays * 86_400_000)],
  );
  await database.query(
    `DELETE FROM catalog.table_lineage l WHERE schema_id IN (SELECT id FROM catalog.schemas WHERE project = $1)
     AND NOT EXISTS (SELECT FROM catalog.table_versions v WHERE (v.schema_id, v.table_id) = (l.schema_id, l.table_id))`,
    [project],
  );
  return expired?.count ?? 0;
}
