/** Which tables have work due, from a few queries for the whole project. */
import { holedFiles, inlinedRows, mergeableFiles } from "@lakehouse/ducklake";
import { hasDrifted, readFiles } from "../arrangement/files.ts";
import { rewriteThreshold, tierBounds } from "../compaction/rounds.ts";
import type { Table } from "../compaction/tables.ts";
import type { Maintenance } from "../maintenance.ts";

export const mayExpire = ({ keepFrom, oldest }: Table): boolean => keepFrom > oldest;

/** For each table that needs compacting: about how many files that would save, which may be none. */
export async function compactionDue({ ledger }: Maintenance, project: string, all: Table[]) {
  const due = new Map<Table, number>();
  const live = all.filter(({ dropped }) => !dropped);
  if (live.length === 0) return due;
  const ids = live.map(({ id }) => id);
  const bounded = live.map(({ id, fileBytes }) => ({ id, bounds: tierBounds(fileBytes) }));
  const inlined = await inlinedRows(ledger, project, ids);
  const holed = Map.groupBy(await holedFiles(ledger, project, ids), ({ tableId }) => tableId);
  const small = Map.groupBy(await mergeableFiles(ledger, project, bounded), ({ tableId }) => tableId);
  for (const table of live) {
    const [files = [], tiers = []] = table.keepClustered ? [] : [holed.get(table.id), small.get(table.id)];
    const rewritten = rewriteThreshold(files, table.fileBytes) === undefined ? 0 : files.length;
    const saved = tiers.reduce((sum, { files, groups }) => sum + files - groups, rewritten);
    if (saved > 0 || inlined.has(table.id)) due.set(table, saved);
    const clustered = table.keepClustered && (await readFiles(ledger, { ...table, project }));
    if (clustered && hasDrifted(clustered)) due.set(table, clustered.unclustered);
  }
  return due;
}
