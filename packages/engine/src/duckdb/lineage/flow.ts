/** What is known of the rows that one operator of a plan gives. Pure, and never changed in place. */
import { hash } from "node:crypto";
import { type DerivationKind, derivationKinds } from "./trace.ts";

/** Columns that are known to be equal in every row share one of these. */
export interface Value {
  /** By `${read} ${column}`. */
  sources: ReadonlyMap<string, DerivationKind>;
  /** As `${use.id} ${column}`. The row depends only on rows of that use which have this value in that column. */
  carries: ReadonlySet<string>;
  /** What this value depends on, and the row's existence doesn't. */
  uses: Use[];
  /** It starts with `=` for a plain copy. */
  formula: string;
  /** Of a struct that the query has packed. */
  fields?: Value[];
  /** Where it is NULL, an outer join has found no row of these. */
  matches?: Use[];
}

export interface Use {
  /** One for each scan. Up to its dot, it is the same for all scans of one table. */
  id: string;
  read: number;
  chooses: boolean;
  /** For one that chooses within a branch of a union: the reads that the branch's rows come from. */
  among?: number[];
  /** It is the row that a write updates. */
  isUpdated?: boolean;
  grouping: string;
  /** A window has mixed its rows, and kept apart only those that differ in these columns. */
  only?: string[];
}

export interface Flow {
  values: Value[];
  uses: Use[];
  /** No two rows agree in all of these. */
  key?: Value[];
}

/** The plan has something that the analysis can't follow. */
export class Unsure extends Error {}

export const digest = (...parts: unknown[]): string => hash("sha256", JSON.stringify(parts), "base64url").slice(0, 16);

export const constant = (formula = ""): Value => ({ sources: new Map(), carries: new Set(), uses: [], formula });

/** Another value, which has lost what was known of its fields. */
export function changed({ sources, carries, uses, formula }: Value, changes: Partial<Value> = {}): Value {
  return { sources, carries, uses, formula, ...changes };
}

export const uncarried = (value: Value): Value => changed(value, { carries: new Set() });

export function distinctUses(...lists: Use[][]): Use[] {
  return [...new Map(lists.flat().map((use) => [JSON.stringify(use), use])).values()];
}

export const usesOf = (values: Value[]): Use[] => distinctUses(...values.map(({ uses }) => uses));

export const choosing = (uses: Use[]): Use[] => uses.map((use) => ({ ...use, chooses: true }));

export function sourcesOf(values: Pick<Value, "sources">[], turn = (kind: DerivationKind) => kind): Value["sources"] {
  const merged = new Map<string, DerivationKind>();
  for (const [source, given] of values.flatMap(({ sources }) => [...sources])) {
    const kind = turn(given);
    if (derivationKinds.indexOf(kind) >= derivationKinds.indexOf(merged.get(source) ?? kind)) merged.set(source, kind);
  }
  return merged;
}

/** How `outer` of a value comes from a source, when that value comes from it as `inner`. */
export function throughBoth(outer: DerivationKind, inner: DerivationKind): DerivationKind {
  if (inner === "count" || outer === "copy") return inner;
  if (inner === "copy") return outer;
  // Whether a computed value is NULL can tell anything.
  return outer === "row" ? inner : "computed";
}

export function derived(kind: DerivationKind, from: Value[], formula: string): Value {
  const sources = sourcesOf(from, (inner) => throughBoth(kind, inner));
  return { sources, carries: new Set(), uses: usesOf(from), formula };
}

/** A column whose rows are those of several others, or that equals each of them. */
export function merged(values: Value[], formula: string): Value {
  const carries = new Set(values.flatMap(({ carries }) => [...carries]));
  return { sources: sourcesOf(values), carries, uses: usesOf(values), formula };
}

export function replaced(flow: Flow, replacements: Map<Value, Value>): Flow {
  const replace = (value: Value): Value => replacements.get(value) ?? value;
  return { ...flow, values: flow.values.map(replace), key: flow.key?.map(replace) };
}

/** The rows that are left when some are chosen by these values. */
export function chosenBy(flow: Flow, values: Value[]): Flow {
  return { ...flow, uses: distinctUses(flow.uses, choosing(usesOf(values))) };
}

/** The rows in which the two are equal. Each is then a copy of the other. `fixed` says that one is a literal. */
export function equated(flow: Flow, left: Value, right: Value, fixed: boolean): Flow {
  const both = merged([left, right], (flow.values.includes(left) ? left : right).formula);
  // A rank that equals 1, or a table's newest time that equals its row's own, has only chosen that row.
  const onlyChose = ({ id, isUpdated }: Use, other: Value): boolean =>
    fixed || !!isUpdated || [...other.carries].some((mark) => mark.startsWith(id.slice(0, id.indexOf(".") + 1)));
  const isPlain = (plain: Value, other: Value): boolean =>
    plain.uses.length === 0 && other.uses.every((use) => use.chooses || onlyChose(use, plain));
  const value = isPlain(left, right) || isPlain(right, left) ? { ...both, uses: [] } : both;
  const replacements = new Map([left, right].map((each) => [each, value]));
  return replaced(chosenBy(flow, [both]), replacements);
}

/** Notes, for each choice that has been made, whose rows it was made among. */
export function withChoicesPlaced({ values, uses }: Flow): Flow {
  const real = distinctUses(uses, usesOf(values)).filter(({ chooses }) => !chooses);
  const among = [...new Set(real.map(({ read }) => read))];
  const placed = (all: Use[]): Use[] => all.map((use) => (use.chooses ? { among, ...use } : use));
  return { values: values.map((value) => changed(value, { uses: placed(value.uses) })), uses: placed(uses) };
}

/** Its values, made to depend on all that its rows do. It suits rows that can only be there once or not at all. */
export function attached({ values, uses }: Flow): Map<Value, Value> {
  return new Map(values.map((value) => [value, changed(value, { uses: distinctUses(value.uses, uses) })]));
}

/** The columns of the use's read that the value carries. */
export function carriedBy(value: Value, { id, only }: Use): string[] {
  const columns = [...value.carries].flatMap((mark) => (mark.startsWith(`${id} `) ? mark.slice(`${id} `.length) : []));
  return only ? columns.filter((column) => only.includes(column)) : columns;
}
