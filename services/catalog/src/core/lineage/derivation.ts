/** What one write does to its target's lineage: it is traced when the write is planned, and applied with its commit. Pure. */
import type { Shape } from "@lakehouse/ducklake";
import { type DerivationKind, type Trace, throughBoth } from "@lakehouse/engine";
import { foldName } from "@lakehouse/sql";
import {
  type Ancestor,
  type ColumnSource,
  digest,
  type Lineage,
  manyWays,
  noLineage,
  type Path,
  passage,
  type Use,
  untracedStep,
  withoutSelf,
} from "./lineage.ts";
import { normalise, sortedSet } from "./normalise.ts";
import { renamedEntries } from "./renames.ts";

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
  /** DuckLake's id for each of its `columns`, and the names that some of them have been given since. */
  columnIds?: number[];
  renamed?: [from: string, to: string][];
  /** The write adds to its rows, so whatever it chooses by them is a watermark or a match. */
  isTarget?: boolean;
  /** If it has a lineage, a snapshot at which it had the one that was read. */
  snapshotId?: number;
  /** Its lineage, if that comes from a backup or a session, and so is not among the stored ones. */
  lineage?: Lineage;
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
  /** It makes no rows: the values of its one column became columns' names. Its own reads start at this index. */
  namesFrom?: number;
  /** It makes no rows, but the target gets the names of its reads' columns. */
  onlyNames?: boolean;
}

export interface Target {
  key: string;
  /** As they are after the write. */
  columns: string[];
  lineage: Lineage;
}

/** Notes the names that a read's columns have in a later shape. Policies that are set then use those. */
export function withRenames({ byId }: Shape, read: Read): Read {
  const table = byId.get(read.tableId);
  if (table?.kind !== "table") return read;
  const now = new Map(table.columns.map(({ id, name }) => [id, foldName(name)]));
  const renamed = read.columns.flatMap(([from], index): [string, string][] => {
    const to = now.get(read.columnIds?.[index] ?? -1) ?? from;
    return to === from ? [] : [[from, to]];
  });
  return { ...read, renamed };
}

/** The target's lineage after the write. `inherited` has that of each read. */
export function derive({ afresh, reads, parts }: Derivation, target: Target, inherited: Lineage[]): Lineage {
  const parents = reads.map((read, index) => ({
    read,
    lineage: withoutSelf(inherited[index] ?? noLineage, read.key),
    isOwn: !!read.isTransparent || read.key === target.key,
    isTarget: !!read.isTarget || (read.key === target.key && !afresh),
  }));
  const all = [
    afresh ? withoutRows(target.lineage) : target.lineage,
    ...parts.map((part) => {
      if (part.namesFrom !== undefined) return asNames(lineageOf(part, [], parents.slice(part.namesFrom)));
      const lineage = lineageOf(part, target.columns, parents);
      return part.onlyNames ? { ...lineage, columns: [], uses: lineage.uses.filter(isNaming) } : lineage;
    }),
  ];
  const ancestors = parents.flatMap(({ read, lineage }) => [
    ...lineage.ancestors,
    { key: read.key, schemaId: read.schemaId, names: read.names, columns: namedNow(read, read.columns) },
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
  /** Rows that come from it are as they were made there. */
  isOwn: boolean;
  isTarget: boolean;
}

function namedNow<T>({ renamed = [] }: Read, entries: [string, T][]): [string, T][] {
  return renamedEntries(
    entries,
    renamed.map(([from, to]) => ({ from, to })),
  );
}

/** One step for what a write makes of these, so that a long chain of tables has no more steps than a short one. */
function stepAfter(own: unknown, earlier: string[]): string[] {
  if (earlier.includes(manyWays)) return [manyWays];
  const step = own || earlier.length > 0 ? [digest(own, sortedSet(earlier))] : [];
  return [own, ...earlier].includes(untracedStep) ? [...step, untracedStep] : step;
}

function lineageOf({ names: given, trace: traced, updated }: Part, all: string[], parents: Parent[]): Lineage {
  const names = given ?? all;
  const trace = traced?.columns.length === names.length ? traced : untraced(names.length, parents);
  const columns = trace.columns.map(({ sources, formula, isText }, position) => {
    const found = sources.map(({ read, column, kind }) => sourcesThrough(parents[read] as Parent, column, kind));
    const asStored = (source: ColumnSource): ColumnSource =>
      source.kind === "row" && !isText ? { ...source, kind: "computed" } : source;
    const stepsOf = (isOwn: boolean): string[] => found.flatMap((each) => (each.isOwn === isOwn ? each.steps : []));
    const steps = [...stepAfter(formula, stepsOf(false)), ...stepsOf(true)];
    return {
      name: names[position] ?? "",
      sources: found.flatMap((each) => each.sources).map(asStored),
      steps,
      fingerprint: "",
    };
  });
  const uses = trace.uses.flatMap(({ read, chooses, among = [], carried }) => {
    const parent = parents[read] as Parent;
    if (chooses && parent.isTarget) return [];
    const named = carried.map(([column, positions]): Use["carried"][number] => [
      column,
      sortedSet(positions.map((position) => names[position] ?? "")),
    ]);
    // A row that is updated stays under its table's own filter, whatever is changed in it.
    const paths = usesThrough(parent, named, read !== updated);
    const origins = among.flatMap((index) => originsOf(parents[index] as Parent));
    return paths.map((path) =>
      chooses && path.names === undefined ? { ...path, chooses: origins.includes(path.ancestor) } : path,
    );
  });
  const steps = trace.uses.flatMap(({ read: index, chooses, grouping }) => {
    const { read, lineage, isOwn } = parents[index] as Parent;
    if (chooses) return [];
    return isOwn ? [...stepAfter(grouping, []), ...lineage.steps] : stepAfter([read.key, grouping], lineage.steps);
  });
  return { ...noLineage, columns, uses, steps };
}

/** Names tell of every row that the values came from, and of each column that they were computed from. */
function asNames({ columns, uses }: Lineage): Lineage {
  const naming = ({ ancestor, via, shown }: Path, names: string): Use => ({
    ancestor,
    via,
    shown,
    chooses: false,
    carried: [],
    names,
  });
  const sources = columns.flatMap((column) => column.sources).filter(({ kind }) => kind !== "count");
  return {
    ...noLineage,
    uses: [...uses.map((use) => naming(use, use.names ?? "")), ...sources.map((each) => naming(each, each.column))],
  };
}

export const isNaming = ({ names }: Use): boolean => names !== undefined;

/** Columns that are named after values keep their names. All of the uses stay then, or a release would lapse. */
function withoutRows(lineage: Lineage): Lineage {
  return lineage.uses.some(isNaming) ? { ...lineage, columns: [] } : noLineage;
}

function originsOf({ read, lineage }: Parent): string[] {
  return [read.key, ...lineage.uses.flatMap(({ ancestor, chooses }) => (chooses ? [] : ancestor))];
}

function untraced(width: number, parents: Parent[]): Trace {
  const sources = parents.flatMap(({ read: { columns } }, read) =>
    columns.map(([column]) => ({ read, column, kind: "computed" as const })),
  );
  return {
    columns: Array.from({ length: width }, () => ({ sources, formula: untracedStep, isText: false })),
    uses: parents.map((_, read) => ({ read, chooses: false, carried: [], grouping: untracedStep })),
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
function sourcesThrough({ read, lineage, isOwn }: Parent, column: string, kind: DerivationKind) {
  const { sources = [], steps = [], fingerprint = "" } = lineage.columns.find(({ name }) => name === column) ?? {};
  const passed = read.isTransparent ? [] : [passage(read.key, column, fingerprint)];
  const further = sources.map((source) => ({
    ...source,
    kind: throughBoth(kind, source.kind),
    via: sortedSet(source.via, passed),
  }));
  const names = read.isTransparent ? [] : [column, new Map(read.renamed).get(column) ?? []].flat();
  const own = names.map((name) => ({ ancestor: read.key, column: name, kind, via: [], shown: [] }));
  return { sources: [...own, ...further].map((source): ColumnSource => narrowed(source, read, column)), steps, isOwn };
}

function usesThrough({ read, lineage }: Parent, carried: Use["carried"], counts: boolean): Use[] {
  const carriersOf = new Map(carried);
  const passed = read.isTransparent ? [] : [passage(read.key, "", lineage.fingerprint)];
  const further = lineage.uses.map((use) => ({
    ...use,
    via: sortedSet(use.via, passed),
    carried: use.carried.flatMap(([column, between]): Use["carried"] => {
      const carriers = sortedSet(...between.map((name) => carriersOf.get(name) ?? []));
      return carriers.length > 0 ? [[column, carriers]] : [];
    }),
  }));
  const own =
    read.isTransparent || !counts
      ? []
      : [{ ancestor: read.key, chooses: false, carried: namedNow(read, carried), via: [], shown: [] }];
  return [...own, ...further].map((use): Use => narrowed(use, read));
}
