/** Deletes the exports that no link points at and no table in use needs, and whatever dead attempts have left. */
import { exportsFolder, writerOf } from "@lakehouse/plans";
import type { Sharing } from "../sharing.ts";

export async function sweep({ database, storage }: Sharing): Promise<void> {
  await database.query(
    `DELETE FROM sharing.exports e WHERE keep_until < now() AND (due_at < now()) IS NOT FALSE
     AND NOT EXISTS (SELECT FROM sharing.offers WHERE content_key = e.id AND used_until > now())`,
    [],
  );
  const projects = await database.query<{ name: string; bucket: string }>("SELECT * FROM sharing.roots", []);
  const sweeps = projects.map(async (project) => {
    const root = storage.root(project);
    // List before reading the rows. An export's row precedes its objects, so a new export is never deleted.
    const keys = await Array.fromAsync(root.list(exportsFolder), ({ key }) => key);
    const rows = await database.query<{ statement_id: string }>("SELECT statement_id FROM sharing.exports", []);
    const kept = new Set(rows.map((row) => row.statement_id));
    await root.delete(keys.filter((key) => !kept.has(writerOf(key))));
  });
  const failure = (await Promise.allSettled(sweeps)).find((each) => each.status === "rejected");
  if (failure) throw failure.reason;
}
