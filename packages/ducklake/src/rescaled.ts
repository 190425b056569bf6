import type { Queryable } from "@lakehouse/database";
import { metadataSchema } from "./ledger.ts";

/** Whether a table that has had one of these names has a column or a field that has gained decimal places. */
export async function anyRescaled(ledger: Queryable, project: string, tableNames: string[]): Promise<boolean> {
  const lake = metadataSchema(project);
  const rescaled = await ledger.query(
    `SELECT FROM ${lake}.ducklake_column
     WHERE table_id IN (SELECT table_id FROM ${lake}.ducklake_table WHERE table_name = ANY($1))
     GROUP BY table_id, column_id
     HAVING count(DISTINCT coalesce(substring(column_type FROM '^decimal.*,\\s*(\\d+)'), '0')) > 1`,
    [tableNames],
  );
  return rescaled.length > 0;
}
