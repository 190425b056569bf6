/** The tables that the pass sees to, as catalog lists them. */
import { type KeptTable, UpkeepService } from "@lakehouse/proto/internal";
import { createClient } from "@lakehouse/rpc";
import { named } from "@lakehouse/statements";
import type { Root } from "@lakehouse/storage";
import type { Maintenance } from "../maintenance.ts";

export type Table = Pick<
  KeptTable,
  "target" | "schema" | "table" | "dropped" | "keepClustered" | "clusteredSnapshotId"
> &
  Record<"id" | "oldest" | "keepFrom" | "fileBytes", number>;

export interface Kept {
  root: Root;
  tables: Table[];
  horizon: number;
}

export const upkeepOf = ({ catalog }: Maintenance) => createClient(UpkeepService, catalog);

/** With a `target`, only those that have that name, or had it when they were dropped. */
export async function keptTables(maintenance: Maintenance, project: string, target = ""): Promise<Kept> {
  const listed = await upkeepOf(maintenance).listKeptTables({ project, target });
  const tables = listed.tables.map((table) => ({
    ...table,
    id: Number(table.id),
    oldest: Number(table.floor),
    keepFrom: Number(table.keepFrom),
    fileBytes: Number(table.fileBytes) || maintenance.settings.LAKEHOUSE_CLUSTER_FILE_BYTES,
  }));
  return { root: maintenance.storage.root(named(listed.project)), tables, horizon: Number(listed.horizon) };
}
