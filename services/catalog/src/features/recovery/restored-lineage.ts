/** What a table from a backup is built from: all that it was then, and its original while that one's schema is there. */
import type { TableShape } from "@lakehouse/ducklake";
import { foldName } from "@lakehouse/sql";
import type { Traced } from "../../core/decide/derivations.ts";
import { targetKey } from "../../core/governance/names.ts";
import type { ProjectContext } from "../../core/guard/context.ts";
import type { Place } from "../../core/guard/resolve.ts";
import { keeping } from "../../core/lineage/copies.ts";
import type { Read } from "../../core/lineage/derivation.ts";
import { type Ancestor, type Lineage, noLineage } from "../../core/lineage/lineage.ts";
import type { Restore } from "./restores.ts";
import { originalOf, type SavedRules } from "./saved-rules.ts";

export interface Origin extends Pick<SavedRules, "schema"> {
  snapshotId: number;
  lineage: Lineage | null;
  /** False if the backup is from before lineage was recorded, or its last commits had yet to be applied. */
  isComplete: boolean;
}

export async function restoredLineage(
  context: ProjectContext,
  restore: Restore,
  place: Place,
  table: TableShape,
  origin: Origin,
): Promise<Traced> {
  const { project, past } = context;
  const name = foldName(table.name);
  const original = originalOf(project, origin);
  const schemaId = Number(origin.schema.id);
  const live = async (): Promise<Lineage | undefined> => {
    const snapshot = original && (await past.byId(origin.snapshotId));
    return snapshot ? past.lineage(original, table.id, snapshot) : original?.lineages.get(name);
  };
  const saved = (origin.isComplete ? undefined : await live()) ?? origin.lineage ?? noLineage;

  /** A dropped schema's own tables come back with it, and their rules too. Others may have been renamed since. */
  async function asToday(ancestor: Ancestor): Promise<Ancestor> {
    if (!original && !restore.new_table && ancestor.schemaId === schemaId)
      return { ...ancestor, schemaId: place.schema.id };
    const schema = project.schemasById.get(ancestor.schemaId);
    const later = schema ? await Array.fromAsync(ancestor.names, (each) => past.successors(schema, each)) : [];
    return { ...ancestor, names: [...new Set([...ancestor.names, ...later.flat()])] };
  }

  const lineage = { ...saved, ancestors: await Array.fromAsync(saved.ancestors, asToday) };
  const columns = table.columns.map((column): [string, string] => [foldName(column.name), column.type]);
  const itself = await asToday({ key: targetKey({ id: schemaId }, name), schemaId, names: [name], columns });
  const read: Read = { ...itself, tableId: 0, lineage, isTransparent: !original, narrowing: [] };
  const names = columns.map(([column]) => column);
  return { reads: [{ read, lineage }], parts: [{ trace: keeping(names, names) }] };
}
