/** What one write does to its target's lineage: it is traced when the write is planned, and applied with its commit. Pure. */
import { type DerivationKind, type Trace, throughBoth } from "@lakehouse/engine";
import {
  type Ancestor,
  type ColumnSource,
  digest,
  type Lineage,
  noLineage,
  type Path,
  passage,
  type Use,
  withoutSelf,
} from "./lineage.ts";
import { normalise, sortedSet } from "./normalise.ts";

export interface Derivation {
  /** The target's earlier rows are gone, and so is their lineage. */
  afresh: boolean;
  reads: Read[];
  /** One for each way in which it makes rows. */
  parts: Part[];
}

/** A table or a view that the write reads. */
export interface Read extends Ancestor {
  /** DuckLake's id for it. */
  tableId: number;
  /** If it has a lineage, a snapshot at which it had the one that was read. */
  snapshotId?: number;
  /** Only its own ancestors count: it is the target's own past, or a table that a tool builds in and soon drops. */
  isTransparent?: boolean;
  /** The rules that narrowed it for the writer: for each of its columns, and with an empty name for its rows. */
  narrowing: { name: string; ancestor: string; column: string; marks: string[] }[];
}

export interface Part {
  /** The columns that it writes. Absent for all of them, in their order. */
  names?: string[];
  /** Without it, each of those is computed from all that was read. */
  trace?: Trace;
  /** The read that stands for the rows which it updates. */
  updated?: number;
}

export interface Target {
  key: string;
  /** As they are after the write. */
  columns: string[];
  lineage: Lineage;
}

/** The target's lineage after the write. `inherited` has that of each read. */
export function derive({ afresh, reads, parts }: Derivation, target: Target, inherited: Lineage[]): Lineage {
  const parents = reads.map((read, index) => ({ read, lineage: withoutSelf(inherited[index] ?? noLineage, read.key) }));
  const all = [afresh ? noLineage : target.lineage, ...parts.map((part) => lineageOf(part, target.columns, parents))];
  const ancestors = parents.flatMap(({ read: { key, schemaId, names, columns }, lineage }) => [
    ...lineage.ancestors,
    { key, schemaId, names, columns },
  ]);
  const whole = {
    ancestors: [...(all[0] as Lineage).ancestors, ...ancestors],
    columns: all.flatMap(({ columns }) => columns),
    uses: all.flatMap(({ uses }) => uses),
    steps: all.flatMap(({ steps }) => steps),
    fingerprint: "",
  };
  return normalise(whole, target.key);
}

interface Parent {
  read: Read;
  lineage: Lineage;
}

function lineageOf({ names: given, trace: traced, updated }: Part, all: string[], parents: Parent[]): Lineage {
  const names = given ?? all;
  const trace = traced?.columns.length === names.length ? traced : untraced(names.length, parents);
  const columns = trace.columns.map(({ sources, formula, isText }, position) => {
    const found = sources.map(({ read, column, kind }) => sourcesThrough(parents[read] as Parent, column, kind));
    const asStored = (source: ColumnSource): ColumnSource =>
      source.kind === "row" && !isText ? { ...source, kind: "computed" } : source;
    const steps = sortedSet(formula ? [formula] : [], ...found.map((each) => each.steps));
    return {
      name: names[position] ?? "",
      sources: found.flatMap((each) => each.sources).map(asStored),
      steps,
      fingerprint: "",
    };
  });
  const uses = trace.uses.flatMap(({ read, chooses, carried }) => {
    const named = carried.map(([column, positions]): Use["carried"][number] => [
      column,
      sortedSet(positions.map((position) => names[position] ?? "")),
    ]);
    // A row that is updated stays under its table's own filter, whatever is changed in it.
    return usesThrough(parents[read] as Parent, chooses, named, read !== updated);
  });
  const real = trace.uses.filter(({ chooses }) => !chooses);
  const groupings = sortedSet(real.flatMap(({ grouping }) => grouping || []));
  const earlier = real.flatMap(({ read }) => parents[read]?.lineage.steps ?? []);
  return { ...noLineage, columns, uses, steps: [...(groupings.length > 0 ? [digest(groupings)] : []), ...earlier] };
}

function untraced(width: number, parents: Parent[]): Trace {
  const sources = parents.flatMap(({ read: { columns } }, read) =>
    columns.map(([column]) => ({ read, column, kind: "computed" as const })),
  );
  return {
    columns: Array.from({ length: width }, () => ({ sources, formula: "untraced", isText: false })),
    uses: parents.map((_, read) => ({ read, chooses: false, carried: [], grouping: "untraced" })),
  };
}

/** Adds the marks of the rules that narrowed this column of the read, or with no `name` its rows. */
function narrowed<T extends Path & { column?: string }>(path: T, { narrowing }: Read, name = ""): T {
  const rules = narrowing.filter(
    (rule) => rule.name === name && rule.ancestor === path.ancestor && rule.column === (path.column ?? ""),
  );
  return { ...path, shown: sortedSet(path.shown, ...rules.map(({ marks }) => marks)) };
}

/** The read's column itself, and what that comes from. */
function sourcesThrough({ read, lineage }: Parent, column: string, kind: DerivationKind) {
  const { sources = [], steps = [], fingerprint = "" } = lineage.columns.find(({ name }) => name === column) ?? {};
  const passed = read.isTransparent ? [] : [passage(read.key, column, fingerprint)];
  const further = sources.map((source) => ({
    ...source,
    kind: throughBoth(kind, source.kind),
    via: sortedSet(source.via, passed),
  }));
  const own = read.isTransparent ? [] : [{ ancestor: read.key, column, kind, via: [], shown: [] }];
  return { sources: [...own, ...further].map((source): ColumnSource => narrowed(source, read, column)), steps };
}

function usesThrough({ read, lineage }: Parent, chooses: boolean, carried: Use["carried"], counts: boolean): Use[] {
  const carriersOf = new Map(carried);
  const passed = read.isTransparent ? [] : [passage(read.key, "", lineage.fingerprint)];
  const further = lineage.uses.map((use) => ({
    ...use,
    chooses: chooses || use.chooses,
    via: sortedSet(use.via, passed),
    carried: use.carried.flatMap(([column, between]): Use["carried"] => {
      const carriers = sortedSet(...between.map((name) => carriersOf.get(name) ?? []));
      return carriers.length > 0 ? [[column, carriers]] : [];
    }),
  }));
  const own = read.isTransparent || !counts ? [] : [{ ancestor: read.key, chooses, carried, via: [], shown: [] }];
  return [...own, ...further].map((use): Use => narrowed(use, read));
}
