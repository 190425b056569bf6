/** Keeps a lineage in step when a table or its columns get other names. Pure. */
import type { Lineage, Use } from "./lineage.ts";

/** Columns that lost their name, with the one that they have now, if any. */
export type Moves = { from: string; to?: string }[];

/** For the table's own columns. One that is gone carries nothing any more. */
export function withColumnsMoved(lineage: Lineage, moves: Moves): Lineage {
  const now = (name: string): string[] => [(moves.find(({ from }) => from === name) ?? { to: name }).to ?? []].flat();
  return {
    ...lineage,
    columns: lineage.columns.flatMap((column) => now(column.name).map((name) => ({ ...column, name }))),
    uses: lineage.uses.map((use) => ({
      ...use,
      carried: use.carried.flatMap(([column, before]): Use["carried"] => {
        const carriers = before.flatMap(now);
        return carriers.length > 0 ? [[column, carriers]] : [];
      }),
    })),
  };
}

export interface MovedAncestor {
  schemaId: number;
  /** The name that it had. */
  name: string;
  newName: string;
  columns: Moves;
}

/** The former names go on counting, because what is set on a name stays with it. */
export function withAncestorMoved(lineage: Lineage, { schemaId, name, newName, columns }: MovedAncestor): Lineage {
  const moved = lineage.ancestors.filter((ancestor) => ancestor.schemaId === schemaId && ancestor.names.includes(name));
  const isMoved = (key: string): boolean => moved.some((ancestor) => ancestor.key === key);
  const renames = columns.flatMap(({ from, to }) => (to ? [{ from, to }] : []));
  const renamed = <T>(entries: [string, T][]): [string, T][] => renamedEntries(entries, renames);
  return {
    ...lineage,
    ancestors: lineage.ancestors.map((ancestor) =>
      isMoved(ancestor.key)
        ? { ...ancestor, names: [...new Set([...ancestor.names, newName])], columns: renamed(ancestor.columns) }
        : ancestor,
    ),
    columns: lineage.columns.map((column) => ({
      ...column,
      sources: column.sources.flatMap((source) => {
        const to = isMoved(source.ancestor) && renames.find(({ from }) => from === source.column)?.to;
        return to ? [source, { ...source, column: to }] : [source];
      }),
    })),
    uses: lineage.uses.flatMap((use) => {
      if (!isMoved(use.ancestor)) return use;
      const names = renames.find(({ from }) => from === use.names)?.to;
      return [{ ...use, carried: renamed(use.carried) }, ...(names ? [{ ...use, names }] : [])];
    }),
  };
}

/** Each new name gets what its old one had, and the old one keeps that unless it is taken. */
export function renamedEntries<T>(entries: [string, T][], renames: { from: string; to: string }[]): [string, T][] {
  const before = new Map(entries);
  const others = entries.filter(([column]) => !renames.some(({ to }) => to === column));
  const added = renames.flatMap(({ from, to }): [string, T][] =>
    before.has(from) ? [[to, before.get(from) as T]] : [],
  );
  return [...others, ...added];
}
