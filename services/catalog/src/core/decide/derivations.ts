/** Traces what a write builds its rows from. */
import type { TableShape } from "@lakehouse/ducklake";
import { hasReason } from "@lakehouse/runtime/errors";
import {
  type Assignment,
  Cursor,
  edited,
  foldName,
  inlineParameters,
  isDefault,
  type Parameters,
  type Piece,
  parseWrite,
  quoteName,
  type Range,
  readSource,
  type Source,
  type WrittenRows,
  writtenRows,
} from "@lakehouse/sql";
import { targetKey } from "../governance/names.ts";
import { Expansion, type Scope } from "../guard/expansion.ts";
import { expandMacros } from "../guard/macros.ts";
import { expandRelation } from "../guard/relation.ts";
import type { Place } from "../guard/resolve.ts";
import { assemble, rewrite } from "../guard/rewrite.ts";
import { isRefusal } from "../guard/view.ts";
import { keeping } from "../lineage/copies.ts";
import { isNaming, type Part } from "../lineage/derivation.ts";
import type { Lineage } from "../lineage/lineage.ts";
import type { Asker, Request } from "./decision.ts";
import { isScratchName } from "./layers.ts";
import type { TablePlace } from "./targets.ts";

export interface Traced {
  reads: Expansion["traced"];
  parts: Part[];
}

type Tracing = Pick<Request, "context" | "source" | "parameters" | "scope" | "pivotQueries">;

export const noSources: Traced = { reads: [], parts: [] };

/** A plan can't be shown while a parameter's type is open. */
const withValues = (text: string, parameters: Parameters): Source =>
  readSource(inlineParameters(text, parameters), Number.POSITIVE_INFINITY);

/** For a query that gives all of the target's columns. */
export async function traceQuery(
  { context }: Pick<Asker, "context">,
  target: Place,
  query: string,
  scope: Scope,
  parameters: Parameters = {},
): Promise<Traced> {
  const expansion = new Expansion(context, "trace");
  const source = withValues(query, parameters);
  const whole = { start: 0, end: source.text.length };
  const { edits, outline } = await rewrite(expansion, source, [whole], scope);
  const reads = readsOf(expansion, target);
  if (reads.length === 0) return noSources;
  const { text } = assemble(expansion, source, whole, edits, outline.startsWithCtes);
  return { reads, parts: [{ trace: await traceOf(expansion, reads, text) }, ...describedNames(expansion)] };
}

/** A description reads no row, but gives columns' names, which may be values that a PIVOT has read. */
function describedNames({ describes, traced }: Expansion): Part[] {
  return describes && traced.some(({ lineage }) => lineage.uses.some(isNaming)) ? [{ onlyNames: true }] : [];
}

/** For a table that takes a query's columns without its rows. Their names may be values that a PIVOT has read. */
export async function traceNames(request: Request, target: Place, query: string): Promise<Traced> {
  const { context, scope, parameters } = request;
  const expansion = new Expansion(context, "trace");
  const source = withValues(query, parameters);
  await rewrite(expansion, source, [{ start: 0, end: source.text.length }], scope);
  const reads = readsOf(expansion, target).filter(({ lineage }) => lineage.uses.some(isNaming));
  return reads.length > 0 ? { reads, parts: [{ onlyNames: true }] } : noSources;
}

/** Adds what a statement's columns are named after: the values that its PIVOTs' lists were read from. */
export async function withColumnNames(request: Tracing, target: Place, rows: Traced): Promise<Traced> {
  const { context, scope, pivotQueries = [] } = request;
  const whole = { reads: [...rows.reads], parts: [...rows.parts] };
  for (const query of pivotQueries) {
    const { source } = await expandMacros(new Expansion(context, "trace"), readSource(query), scope);
    const { reads, parts } = await traceQuery(request, target, source.text, scope);
    whole.parts.push(...parts.map((part) => ({ ...part, names: [""], namesFrom: whole.reads.length })));
    whole.reads.push(...reads);
  }
  return whole;
}

/** Puts each way in which an INSERT, UPDATE or MERGE makes rows as a query, and traces that. */
export async function traceWrite(request: Tracing, target: TablePlace): Promise<Traced> {
  const { context, source: given, parameters, scope } = request;
  const expansion = new Expansion(context, "trace");
  const source = withValues(given.text, parameters);
  const write = parseWrite(new Cursor(source));
  const ways = writtenRows(source, write);
  const updates = ways.some(({ joined }) => joined);
  const old = updates ? await expandRelation(expansion, write.target.parts, undefined, scope) : undefined;
  const { edits } = await rewrite(expansion, source, write.probe, scope);
  const reads = readsOf(expansion, target);

  const ctes = new Cursor(source);
  ctes.skipCtes();
  const head = assemble(expansion, source, { start: 0, end: ctes.offset }, edits, ctes.index > 0).text;
  const spelling: Spelling = {
    table: target.relation,
    target: `${old?.sql} AS ${quoteName(write.alias ?? target.name)}`,
    alias: write.alias ?? target.name,
    sourceName: write.sourceName,
    textOf: (pieces) =>
      pieces.map((piece) => (typeof piece === "string" ? piece : edited(source.text, edits, piece))).join(""),
    isDefault: (value) => isDefault(source, value),
  };
  const parts = await Array.fromAsync(ways, async (way): Promise<Part> => {
    const described = way.values
      ? []
      : await orNothing(context.parser.describe(`${head} FROM ${spelling.textOf(way.source)}`));
    if (!described) return {};
    const supplied = described.map(({ name }) => name);
    const { names, sql, updated } = queryFor(way, supplied, spelling);
    const trace = await traceOf(expansion, reads, `${head} ${sql}`, updated);
    // What an update leaves alone keeps its lineage, also if the rest can't be followed.
    return trace ? { names, trace, updated } : { names: assignedBy(way, supplied, target.relation) };
  });
  // UNPIVOT can turn those names into values again.
  return withColumnNames(request, target, { reads, parts: [...parts, ...describedNames(expansion)] });
}

/** For rows that are the target's own, as they were at a snapshot, but for new values in the `overwritten` columns. */
export function ownRows(
  { schema, name }: Place,
  table: TableShape,
  lineage: Lineage | undefined,
  snapshotId: number,
  overwritten: string[] = [],
): Traced {
  const names = table.columns.map((column) => foldName(column.name));
  const kept = names.filter((column) => !overwritten.includes(column));
  if (!lineage?.ancestors.length || kept.length === 0) return noSources;
  const read = {
    key: targetKey(schema, name),
    schemaId: schema.id,
    names: [name],
    columns: [],
    tableId: table.id,
    snapshotId,
    isTransparent: true,
    narrowing: [],
  };
  return { reads: [{ read, lineage }], parts: [{ names, trace: keeping(names, kept) }] };
}

/** A scratch table counts only if something is set on it that its neighbour, the target, may lack. */
function readsOf({ traced }: Expansion, { schema, name: target }: Place): Traced["reads"] {
  return traced.map(({ read, lineage }) => {
    const [name = ""] = read.names;
    const isBare = read.names.length === 1 && !schema.policies.has(name) && !schema.tags.has(name);
    const isTransparent = read.schemaId === schema.id && isScratchName(name) && isBare;
    // A scratch table's rows are on their way into the table that it is named after.
    const isTarget = read.schemaId === schema.id && isScratchName(target) && target.startsWith(`${name}__`);
    return { read: { ...read, ...(isTransparent && { isTransparent }), ...(isTarget && { isTarget }) }, lineage };
  });
}

function traceOf(
  { context }: Expansion,
  reads: Traced["reads"],
  sql: string,
  updated?: number,
): Promise<Part["trace"]> {
  const labels = reads.map(({ read }) => (read.isTransparent ? "" : read.key));
  return orNothing(context.parser.trace({ sql, labels, updated }));
}

/** If the statement itself is wrong, running it will say so. */
function orNothing<T>(answer: Promise<T>): Promise<T | undefined> {
  return answer.catch((error) =>
    isRefusal(error) || hasReason(error, "STATEMENT_TOO_LARGE") ? undefined : Promise.reject(error),
  );
}

interface Spelling {
  table: TableShape;
  /** The target, as a FROM clause names it. */
  target: string;
  alias: string;
  sourceName: string | undefined;
  textOf(pieces: Piece[]): string;
  isDefault(value: Range): boolean;
}

const isAssignment = (value: Assignment | Range): value is Assignment => "column" in value;

/** `supplied` has the names of the source's columns, if the values are those. */
function assignedBy({ values, columns }: WrittenRows, supplied: string[], table: TableShape): string[] {
  const assigned = values?.flatMap((value) => (isAssignment(value) ? value.column : [])) ?? [];
  const listed = columns === "by name" ? supplied : (columns ?? table.columns.map(({ name }) => name));
  return (assigned.length > 0 ? assigned : listed).map(foldName);
}

function queryFor(
  way: WrittenRows,
  supplied: string[],
  spelling: Spelling,
): { names: string[]; sql: string; updated?: number } {
  const { table, textOf } = spelling;
  const assigned = assignedBy(way, supplied, table);
  // A row of which every column is replaced by the source's has nothing of the old one.
  const joined = way.values || assigned.length < table.columns.length ? way.joined : undefined;
  const spelt = (given: Assignment | Range): string => {
    const { value, isPart } = isAssignment(given) ? given : { value: given, isPart: false };
    if (spelling.isDefault(value)) return "NULL";
    return isPart ? `concat(${textOf([value])})` : `(${textOf([value])})`;
  };
  const taken = (name: string, index: number): string =>
    joined ? quoteName(spelling.sourceName ?? "", name) : `#${index + 1}`;
  const values = way.values?.map(spelt) ?? supplied.map(taken);
  const written = new Map(assigned.map((name, index) => [name, values[index] ?? "NULL"]));

  const columns = table.columns.filter(({ name }) => joined || written.has(foldName(name)));
  const list = columns.map(({ name, type }) => {
    const value = written.get(foldName(name));
    return value ? `CAST(${value} AS ${type})` : quoteName(spelling.alias, name);
  });
  const from = joined ? spelling.target + textOf(joined) : textOf(way.source);
  // A whole row's update may have a condition on the target, which is not there then.
  const condition = way.condition && (joined || !way.joined) ? ` WHERE ${textOf([way.condition])}` : "";
  const names = columns.map(({ name }) => foldName(name));
  return { names, sql: `SELECT ${list.join(", ")} FROM ${from}${condition}`, updated: joined && 0 };
}
