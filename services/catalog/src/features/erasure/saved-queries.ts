/** Takes the literals out of the saved queries that name an erased table, whoever saved them. */
import type { Queryable } from "@lakehouse/database";
import { isAbout, withoutLiterals } from "./literals.ts";
import { namesAt, type TimedName } from "./past.ts";

type Saved = Record<"principal_id" | "id" | "sql", string> & { updated_at: Date };

export async function redactSavedQueries(database: Queryable, project: string, names: TimedName[]): Promise<void> {
  const saved = await database.query<Saved>("SELECT * FROM catalog.saved_queries WHERE project = $1", [project]);
  for (const { principal_id, id, sql, updated_at } of saved) {
    // It was never planned, so only its text tells what it reads.
    const query = { action: "", sql, tables: [] };
    if (!isAbout(query, namesAt(names, updated_at))) continue;
    await database.query(
      // Matching on the old SQL avoids overwriting a concurrent edit.
      "UPDATE catalog.saved_queries SET sql = $4 WHERE principal_id = $1 AND id = $2 AND sql = $3",
      [principal_id, id, sql, withoutLiterals(query)],
    );
  }
}
