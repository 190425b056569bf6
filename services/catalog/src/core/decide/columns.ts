/** Writes the DDL for columns: from a user's definitions, which it checks, and from shapes. */

import { type ColumnShape, refuseTemplateTokens, type TableShape } from "@lakehouse/ducklake";
import { refuseReservedName, refuseUnusableColumn } from "@lakehouse/engine/faults";
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { ColumnDefinition, Range } from "@lakehouse/sql";
import {
  Cursor,
  declaredType,
  foldName,
  printPartitionKey,
  quoteName,
  quoteText,
  sourceOf,
  splice,
} from "@lakehouse/sql";
import { didYouMean } from "../governance/near-names.ts";
import { inspect, traced } from "../guard/inspect.ts";
import type { Place } from "../guard/resolve.ts";
import { canBeKey, constraintChange, movedConstraints, primaryKeyColumns } from "./constraints.ts";
import { definition, type Request, type Step } from "./decision.ts";
import { type Default, resolveDefault } from "./defaults.ts";

export type NewColumn = Pick<ColumnShape, "name" | "type"> & Partial<ColumnShape>;

type NewTable = { columns: NewColumn[] } & Partial<Pick<TableShape, "partitionKeys" | "comment" | "constraints">>;

export function findColumn(table: TableShape, name: string): ColumnShape {
  const column = table.columns.find((each) => foldName(each.name) === foldName(name));
  if (column) return column;
  const names = table.columns.map((each) => each.name);
  throw new LakehouseError("INVALID_STATEMENT", `"${table.schema.name}.${table.name}" has no column "${name}".`, {
    hint: didYouMean(name, names),
  });
}

export function checkColumnName(name: string): string {
  refuseTemplateTokens(name, "A column's name");
  refuseReservedName(name);
  return name;
}

/** The type as DuckDB spells it, if a table can hold it. */
export async function resolveType({ context, source }: Request, column: string, type: Range): Promise<string> {
  const pieces = ["SELECT CAST(NULL AS ", type, ")"];
  await inspect(context, source, pieces);
  const { text, spans } = splice(source.text, pieces);
  const [described] = await traced(source, spans, context.parser.describe(text));
  const stored = declaredType(column, described?.type ?? "");
  refuseTemplateTokens(stored, "A field's name");
  refuseUnusableColumn({ name: column, type: stored });
  return stored;
}

export async function resolveColumn(
  request: Request,
  column: ColumnDefinition,
): Promise<NewColumn & Pick<Default, "initial">> {
  const name = checkColumnName(column.path.at(-1) ?? "");
  const type = await resolveType(request, name, column.type);
  const value = column.default && (await resolveDefault(request, type, column.default));
  return { name, type, nullable: !column.notNull, default: value?.sql, initial: value?.initial };
}

/** As plain DuckDB takes it. A lake's table gets its defaults by `columnRule`. */
export function columnSql({ name, type, nullable = true, default: value }: NewColumn): string {
  return `${quoteName(name)} ${type}${nullable ? "" : " NOT NULL"}${value ? ` DEFAULT ${inBrackets(value)}` : ""}`;
}

function inBrackets(sql: string): string {
  const cursor = new Cursor(sourceOf(sql));
  if (cursor.sees("(")) cursor.bracketed(() => cursor.fragment("a value"));
  return cursor.done ? sql : `(${sql})`;
}

/**
 * Sets the default and the NOT NULL of a column of the write's target. An earlier step must have defined the column
 * anew. With `verify`, the write fails if the column holds a NULL.
 */
export function columnRule({ name, nullable = true, default: value }: NewColumn, verify = false): Step {
  return { kind: { case: "columnRule", value: { column: name, nullable, defaultSql: value ?? "", verify } } };
}

/** DuckLake refuses most changes of a default or a NOT NULL, but this one always has it write the column's definition again. */
export function redefinitionSteps(table: string, column: ColumnShape, verify?: boolean): Step[] {
  const alter = definition(`ALTER TABLE ${table} ALTER COLUMN ${quoteName(column.name)} DROP DEFAULT`);
  return [alter, columnRule(column, verify)];
}

export function commentSteps(table: string, columns: NewColumn[]): Step[] {
  return columns.flatMap(({ name, comment }) =>
    comment ? [definition(`COMMENT ON COLUMN ${table}.${quoteName(name)} IS ${quoteText(comment)}`)] : [],
  );
}

/** Steps that make the write's target an empty table, in place of any that has the name. */
export function createTableSteps(table: string, shape: NewTable): Step[] {
  const { partitionKeys = [], comment, constraints = [] } = shape;
  const key = primaryKeyColumns(constraints);
  const columns = shape.columns.map((column) => (key.includes(column.name) ? { ...column, nullable: false } : column));
  const list = columns.map((column) => columnSql({ ...column, default: null }));
  return [
    definition(`CREATE OR REPLACE TABLE ${table} (${list.join(", ")})`),
    ...columns.filter((column) => column.default).map((column) => columnRule(column)),
    ...(partitionKeys.length > 0
      ? [definition(`ALTER TABLE ${table} SET PARTITIONED BY (${partitionKeys.map(printPartitionKey)})`)]
      : []),
    ...(comment ? [definition(`COMMENT ON TABLE ${table} IS ${quoteText(comment)}`)] : []),
    ...commentSteps(table, columns),
    ...(constraints.length > 0 ? [constraintChange(constraints)] : []),
  ];
}

/**
 * A table that a load or a refresh replaces keeps its comment, its partitioning if those columns are unchanged, and each
 * constraint whose columns it still has.
 */
export function carriedOver({ relation }: Place, columns: NewColumn[]): Partial<TableShape> {
  if (relation?.kind !== "table") return {};
  const unchanged = (name: string): boolean =>
    relation.columns.some(
      (old) => old.name === name && columns.some((column) => column.name === name && column.type === old.type),
    );
  const successorOf = (old: ColumnShape): NewColumn | undefined =>
    columns.find(({ name, type }) => foldName(name) === foldName(old.name) && (type === old.type || canBeKey(type)));
  return {
    comment: relation.comment,
    constraints: movedConstraints(relation, (old) => successorOf(old)?.name),
    partitionKeys: relation.partitionKeys.every(({ column }) => unchanged(column)) ? relation.partitionKeys : [],
  };
}
