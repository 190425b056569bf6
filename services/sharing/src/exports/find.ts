/** Finds a complete export. It checks storage, since the files may have been erased or left out of a restore. */
import { json } from "node:stream/consumers";
import { type Manifest, manifestKey } from "@lakehouse/plans";
import { hasReason } from "@lakehouse/runtime/errors";
import type { Root } from "@lakehouse/storage";
import type { Sharing } from "../sharing.ts";
import type { Offer } from "../versions.ts";

export interface Found extends Manifest {
  statementId: string;
}

/** Extends the export's life to at least `keepMs` from now. If a file is missing, it deletes the record instead. */
export async function findExport(
  { database, storage }: Sharing,
  { project, contentKey }: Pick<Offer, "project" | "contentKey">,
  keepMs: number,
): Promise<Found | undefined> {
  const [row] = await database.query<{ prefix: string; statement_id: string }>(
    `UPDATE sharing.exports SET keep_until = greatest(keep_until, now() + $2 * interval '1 ms')
     WHERE id = $1 AND prefix IS NOT NULL RETURNING prefix, statement_id`,
    [contentKey, keepMs],
  );
  if (!row) return undefined;
  const manifest = await readWhole(storage.root(project), row.prefix);
  if (manifest) return { ...manifest, statementId: row.statement_id };
  await database.query("DELETE FROM sharing.exports WHERE id = $1 AND prefix = $2", [contentKey, row.prefix]);
  return undefined;
}

async function readWhole(root: Root, prefix: string): Promise<Manifest | undefined> {
  const [manifest, objects] = await Promise.all([
    root
      .get(manifestKey(prefix))
      .then((body) => json(body) as Promise<Manifest>)
      .catch((error) =>
        hasReason(error, "NOT_FOUND") || error instanceof SyntaxError ? undefined : Promise.reject(error),
      ),
    Array.fromAsync(root.list(prefix)),
  ]);
  const sizes = new Map(objects.map(({ key, size }) => [key, size]));
  return manifest?.files.every(({ key, size }) => sizes.get(key) === size) ? manifest : undefined;
}
