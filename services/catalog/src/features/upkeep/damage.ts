/** Marks the tables that miss files, so that the guard refuses to read them. */
import type { Damage as Found } from "@lakehouse/proto/internal";
import type { Catalog } from "../../core/service/index.ts";
import { raiseCounter } from "../../core/store/governance-store.ts";

export async function markDamage({ database, store }: Catalog, project: string, found: Found[]): Promise<void> {
  const marks = (await store.current()).projects.get(project)?.damage;
  const isMarked = ({ tableId, missingFiles, rowsLost }: Found): boolean => {
    const mark = marks?.get(Number(tableId));
    return mark?.missingFiles === missingFiles && mark.rowsLost === Number(rowsLost);
  };
  if (marks?.size === found.length && found.every(isMarked)) return;
  await database.transaction(async (transaction) => {
    await raiseCounter(transaction);
    await transaction.query("DELETE FROM catalog.damaged_tables WHERE project = $1", [project]);
    await transaction.query(
      "INSERT INTO catalog.damaged_tables SELECT $1, * FROM unnest($2::bigint[], $3::integer[], $4::bigint[])",
      [project, ...(["tableId", "missingFiles", "rowsLost"] as const).map((key) => found.map((each) => each[key]))],
    );
  });
}
