/** Finds the columns that each column of a table came from, as of a commit. */
import type { Queryable } from "@lakehouse/database";
import type { Lineage } from "../../core/lineage/lineage.ts";
import type { ColumnInputs } from "./run-events.ts";

/** Only the direct sources, since a receiver joins the steps itself. */
export async function columnInputs(
  database: Queryable,
  schemaId: number | null,
  table: string,
  snapshotId: string,
): Promise<ColumnInputs[]> {
  const [row] = await database.query<{ lineage: Lineage }>(
    `SELECT lineage FROM catalog.table_lineages JOIN catalog.lineages USING (digest)
     WHERE (schema_id, table_name) = ($1, $2) AND $3::bigint <@ int8range(begin_snapshot, end_snapshot)`,
    [schemaId, table, snapshotId],
  );
  if (!row) return [];
  const { ancestors, columns } = row.lineage;
  const schemas = await database.query<{ id: number; name: string }>(
    "SELECT id, name FROM catalog.schemas WHERE id = ANY($1)",
    [ancestors.map((ancestor) => ancestor.schemaId)],
  );
  const tables = new Map(
    ancestors.map(({ key, schemaId, names }) => {
      const schema = schemas.find(({ id }) => id === schemaId);
      return [key, schema && `${schema.name}.${names.at(-1)}`];
    }),
  );
  return columns.flatMap(({ name, sources }) => {
    const inputs = sources.flatMap(({ ancestor, column, kind, via }) => {
      const source = tables.get(ancestor);
      return source && via.length === 0 ? { table: source, column, kind } : [];
    });
    return inputs.length > 0 ? { name, inputs } : [];
  });
}
