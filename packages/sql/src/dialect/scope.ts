/** What the names in an expression can mean. */
import { LakehouseError } from "@lakehouse/runtime/errors";
import { foldName } from "../quote.ts";
import type { Column } from "../types.ts";
import type { Window } from "./syntax/tree.ts";
import { fromEngine, mistake, type Type, unsupported } from "./types.ts";
import type { Locale, Named, Value } from "./values.ts";

export interface Parameter {
  /** As Postgres would read it. Missing while the statement is only described. */
  text?: string | null;
  /** Unless it is left for the statement to imply. */
  type?: Type;
}

/** It has a `declared` type if its table's definition has more to say than the engine's type does. */
export type TableColumn = Column & { declared?: Type; isInPrimaryKey?: boolean };

/** All that one statement's translation works with. */
export interface Translator extends Locale {
  parameters: Parameter[];
  /** The result goes to a client of Postgres's, as text. */
  isForWire?: boolean;
  /** The wire will send its values as bytes, so how a float or a time is spelt makes no difference. */
  isBinary?: boolean;
  /** The columns of a query in DuckDB's dialect. */
  describe(sql: string): Column[];
  /** `version` is the table's `AT` clause, if it has one. */
  columnsOf(table: string[], version: string): TableColumn[];
  /** Every relation gets a name of its own, so that the engine's rules for names don't matter. */
  nextName(): string;
}

export interface Relation {
  /** What can stand before a column's name. */
  name: string;
  schema?: string;
  columns: Named[];
  /** Its name alone means its one column, as a function's does. */
  isValue?: boolean;
  /** Those of a table's whole row, which keep their names under any alias. */
  fields?: Named[];
  /** The SQL of each of its columns. */
  primaryKey?: string[];
  /** An outer join may find no row of it. With `matched`, a row that it does find has a value that isn't NULL. */
  optional?: "matched" | "any";
}

export interface Sources {
  relations: Relation[];
  /** What a name without a qualifier can mean, in the order of `*`. */
  columns: Named[];
}

export interface CommonTable {
  sql: string;
  columns: { name: string; type: Type }[];
}

export interface Scope extends Sources {
  translator: Translator;
  ctes: Map<string, CommonTable>;
  windows?: Map<string, Window>;
  /** As in DuckDB, a name that means nothing else may be an item of the select list. */
  items?: (name: string) => Value | undefined;
  outer?: Scope;
}

export const noSources: Sources = { relations: [], columns: [] };

export function within(outer: Scope, sources: Sources): Scope {
  return { translator: outer.translator, ctes: outer.ctes, ...sources, outer };
}

/** Postgres has no names in mixed case that a bare word finds. Tables that were made in DuckDB's dialect do. */
export function matching<T extends { name: string }>(candidates: T[], name: string): T[] {
  const exact = candidates.filter((each) => each.name === name);
  return exact.length > 0 ? exact : candidates.filter((each) => foldName(each.name) === foldName(name));
}

export function only<T extends { name: string }>(candidates: T[], name: string): T | undefined {
  const [found, other] = matching(candidates, name);
  if (other) throw mistake(`column reference "${name}" is ambiguous`);
  return found;
}

export function findRelation(scope: Scope | undefined, parts: string[]): Relation | undefined {
  if (!scope || parts.length === 0 || parts.length > 3) return undefined;
  const [name = "", schema] = parts.toReversed();
  const candidates = scope.relations.filter((each) => !schema || each.schema === "" || each.schema === schema);
  return only(candidates, name) ?? findRelation(scope.outer, parts);
}

function findBare(scope: Scope | undefined, name: string): Named | undefined {
  return scope && (only(scope.columns, name) ?? findBare(scope.outer, name));
}

/** Gives the column, and the parts of the name that are left, which are fields of a struct. */
export function findColumn(scope: Scope, parts: string[]): [Value, string[]] {
  for (let length = Math.min(parts.length - 1, 3); length > 0; length--) {
    const column = only(findRelation(scope, parts.slice(0, length))?.columns ?? [], parts[length] ?? "");
    if (column) return [column, parts.slice(length + 1)];
  }
  const [first = "", ...rest] = parts;
  const bare = findBare(scope, first);
  if (bare && (rest.length === 0 || bare.type.name === "other")) return [bare, rest];
  const relation = rest.length === 0 ? findRelation(scope, parts) : undefined;
  if (relation) return [relation.isValue ? (relation.columns[0] as Named) : wholeRow(relation), []];
  const item = rest.length === 0 ? scope.items?.(first) : undefined;
  if (item) return [item, []];
  const names = scope.columns.map(({ name }) => name).slice(0, 12);
  throw new LakehouseError("INVALID_STATEMENT", `column "${parts.join(".")}" does not exist`, {
    hint:
      names.length > 0
        ? `There are ${names.map((name) => `"${name}"`).join(", ")}${scope.columns.length > 12 ? " and more" : ""}.`
        : undefined,
  });
}

/** Whether the SQL has a column of this scope, or of one round it. */
export function uses(sql: string, scope: Scope | undefined): boolean {
  return !!scope && (scope.columns.some((column) => sql.includes(column.sql)) || uses(sql, scope.outer));
}

/** It is NULL where an outer join found none. */
export function wholeRow({
  columns,
  fields = columns,
  optional,
}: Pick<Relation, "columns" | "fields" | "optional">): Value {
  const row = rowOf(fields);
  if (!optional) return row;
  if (optional === "any")
    throw unsupported("This outer join's missing rows can't be told from rows of NULLs.", "Name their columns.");
  return {
    ...row,
    sql: `(CASE WHEN ${columns.map(({ sql }) => `${sql} IS NOT NULL`).join(" OR ")} THEN ${row.sql} END)`,
  };
}

export function rowOf(fields: Named[]): Value {
  return { sql: `row(${fields.map(({ sql }) => sql).join(", ")})`, type: { name: "record", engine: "" }, fields };
}

/** A value of one of the engine's types, as one of the Postgres type that carries it. */
export function carried(sql: string, engine: string): Value {
  const type = fromEngine(engine);
  return { sql: type.engine === engine || type.name === "other" ? sql : `CAST(${sql} AS ${type.engine})`, type };
}
