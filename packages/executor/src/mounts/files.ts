/** What the readers of a folder's formats have in common. */
import type { Engine } from "@lakehouse/engine/engine";
import { remoteFailed } from "@lakehouse/remotes/failure";
import { foldName } from "@lakehouse/sql/quote";
import type { Column } from "@lakehouse/sql/types";

export interface Folder {
  /** Each file's URL, by its key. */
  urls: Map<string, string>;
  /** A reading function's options for the partitions, which have their types in `columns`, or else are text. */
  hive(columns?: Column[]): string;
  /** Their names. */
  partitions: string[];
}

export interface Files {
  /** The columns as the files hold them. Partitions may be among them. */
  stored(engine: Engine, signal: AbortSignal): Promise<Column[]>;
  /** What follows FROM to read them, with the partitions. */
  from(engine: Engine, columns: Column[], signal: AbortSignal): Promise<string>;
}

const maxLayouts = 200;

export function isPartition({ partitions }: Folder, name: string): boolean {
  return partitions.some((each) => foldName(each) === foldName(name));
}

export function checkLayoutCount(count: number): void {
  if (count > maxLayouts) throw remoteFailed(`Its files are past the limit of ${maxLayouts} different layouts.`);
}

export function unionOf(queries: string[]): string {
  return `(${queries.join(" UNION ALL BY NAME ")})`;
}
