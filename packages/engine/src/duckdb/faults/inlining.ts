/** Turns inlining off, even if another writer has stored a limit for it, because checks don't see inlined rows. */
import { quoteName, quoteText } from "@lakehouse/sql";
import type { Engine } from "../../engine.ts";

/** DuckLake reads options once, as it attaches, and keeps a changed one in memory even if the change is rolled back. */
export async function ignoreInliningLimits(engine: Engine, project: string, metadataSchema: string): Promise<void> {
  const metadata = quoteName(`__ducklake_metadata_${project}`, metadataSchema);
  const limits = `FROM ${metadata}.ducklake_metadata WHERE key = 'data_inlining_row_limit' AND value <> '0'`;
  if ((await engine.query(`${limits} LIMIT 1`)).length === 0) return;

  const places = await engine.query(`SELECT schema_name, table_name FROM (${limits})
    LEFT JOIN ${metadata}.ducklake_table t ON scope = 'table' AND scope_id = table_id AND t.end_snapshot IS NULL
    LEFT JOIN ${metadata}.ducklake_schema s
      ON s.schema_id = if(scope = 'schema', scope_id, t.schema_id) AND s.end_snapshot IS NULL`);
  for (const [schema, table] of places) {
    const scope = Object.entries({ schema, table_name: table })
      .filter(([, name]) => name !== null)
      .map(([parameter, name]) => `, ${parameter} => ${quoteText(String(name))}`);
    await engine.query("BEGIN");
    await engine.query(
      `CALL ducklake_set_option(${quoteText(project)}, 'data_inlining_row_limit', 0${scope.join("")})`,
    );
    await engine.query("ROLLBACK");
  }
}
