/** What a transaction has done to the project, all in all. */
import type { Queryable } from "@lakehouse/database";
import { quoteName } from "@lakehouse/sql";
import { listedChanges } from "../table-versions.ts";
import { firstBranchId, rowsOf, temporarySchema } from "./layout.ts";

/** A schema, a table or a view that a branch has, or has had. */
export interface BranchObject {
  id: number;
  kind: "schema" | "table" | "view";
  /** Null if it has been dropped. A schema's has one part. */
  name: string[] | null;
  /** The transaction gave it that name. */
  isNamed: boolean;
  isTemporary: boolean;
}

export function branchObjects(ledger: Queryable, branchId: string): Promise<BranchObject[]> {
  const own = (table: string): string => `(SELECT * FROM ${rowsOf(table)} WHERE branch = $1)`;
  return ledger.query(
    `SELECT DISTINCT ON (id) id, kind, NOT o.copied AS "isNamed", schema_id = ${temporarySchema.id} AS "isTemporary",
       CASE WHEN o.end_snapshot IS NULL THEN array_remove(ARRAY[schema_name, name], NULL)::text[] END AS name
     FROM (
       SELECT schema_id AS id, 'schema' AS kind, schema_id, NULL AS name, end_snapshot, copied FROM ${own("schema")} s
       UNION ALL SELECT table_id, 'table', schema_id, table_name, end_snapshot, copied FROM ${own("table")} t
       UNION ALL SELECT view_id, 'view', schema_id, view_name, end_snapshot, copied FROM ${own("view")} v
     ) o JOIN ${own("schema")} s USING (schema_id) ORDER BY id, o.end_snapshot DESC NULLS FIRST`,
    [branchId],
  );
}

/**
 * The list of changes for one commit, as DuckLake spells it and checks other commits against it. `written` has the lists
 * of the branch's own commits, and `idOf` gives an object's id in the project. Pure.
 */
export function netChanges(objects: BranchObject[], written: string[], idOf: (id: number) => number): string[] {
  const inLake = objects.filter(({ isTemporary }) => !isTemporary);
  const live = new Set(inLake.flatMap(({ id, name }) => (name ? id : [])));
  const defined = inLake.flatMap(({ id, kind, name, isNamed }) => {
    if (!name) return id < firstBranchId ? `dropped_${kind}:${id}` : [];
    return isNamed ? `created_${kind}:${quoteName(...name)}` : [];
  });
  const changed = written
    .flatMap(listedChanges)
    .flatMap(([id, change]) => (live.has(id) ? `${change}:${idOf(id)}` : []));
  return [...new Set([...defined, ...changed])];
}
