/** Writes the DDL for columns: from a user's definitions, which it checks, and from shapes. */
import type { ColumnShape, TableShape } from "@lakehouse/ducklake/shape";
import { refuseTemplateTokens } from "@lakehouse/ducklake/template-tokens";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { type ColumnDefinition, printPartitionKey } from "@lakehouse/sql/alteration";
import { foldName, quoteName, quoteText } from "@lakehouse/sql/quote";
import { splice } from "@lakehouse/sql/splice";
import { declaredType } from "@lakehouse/sql/stored-types";
import type { Range } from "@lakehouse/sql/tokens";
import { didYouMean } from "../governance/near-names.ts";
import { inspect, inspectConstant, traced } from "../guard/inspect.ts";
import { definition, type Request, type Step } from "./decision.ts";

export type NewColumn = Pick<ColumnShape, "name" | "type"> & Partial<ColumnShape>;

/** Words that DuckDB parses as columns and then finds to be functions. */
const niladic = /\b(current_\w+|localtime(stamp)?|session_user|user)\b/i;

export function findColumn(table: TableShape, name: string): ColumnShape {
  const column = table.columns.find((each) => foldName(each.name) === foldName(name));
  if (column) return column;
  throw new LakehouseError("INVALID_STATEMENT", `"${table.schema.name}.${table.name}" has no column "${name}".`, {
    hint: didYouMean(
      name,
      table.columns.map((each) => each.name),
    ),
  });
}

export function checkColumnName(name: string): string {
  refuseTemplateTokens(name, "A column's name");
  if (/^_ducklake_/i.test(name))
    throw new LakehouseError("INVALID_NAME", 'Column names that start with "_ducklake_" are reserved.');
  return name;
}

/** The type as DuckDB spells it, if a table can hold it. */
export async function resolveType({ lake, source }: Request, column: string, type: Range): Promise<string> {
  const pieces = ["SELECT CAST(NULL AS ", type, ")"];
  await inspect(lake, source, pieces);
  const { text, spans } = splice(source.text, pieces);
  const [described] = await traced(source, spans, lake.parser.describe(text));
  const stored = declaredType(column, described?.type ?? "");
  refuseTemplateTokens(stored, "A field's name");
  return stored;
}

/** A constant becomes a plain literal, which is all that DuckLake takes for a new column. */
export async function resolveDefault({ lake, source }: Request, type: string, value: Range): Promise<string> {
  const { text, outline } = await inspectConstant(lake, source, value, "A default");
  const computed = await traced(source, [], lake.parser.evaluate(`CAST((${text}) AS ${type})`));
  refuseTemplateTokens(`${text} ${computed}`, "A default");
  if (outline.functions.length > 0 || niladic.test(text.replace(/'[^']*'/g, ""))) return `(${text})`;
  // DuckLake reads the literal 'NULL' back as no value.
  return computed === null ? "NULL" : computed === "NULL" ? "('NU' || 'LL')" : quoteText(computed);
}

export async function resolveColumn(request: Request, column: ColumnDefinition): Promise<NewColumn> {
  const name = checkColumnName(column.path.at(-1) ?? "");
  const type = await resolveType(request, name, column.type);
  return {
    name,
    type,
    nullable: !column.notNull,
    default: column.default && (await resolveDefault(request, type, column.default)),
  };
}

export function columnSql({ name, type, nullable = true, default: value }: NewColumn): string {
  return `${quoteName(name)} ${type}${nullable ? "" : " NOT NULL"}${value ? ` DEFAULT ${value}` : ""}`;
}

export function commentSteps(table: string, columns: NewColumn[]): Step[] {
  return columns.flatMap(({ name, comment }) =>
    comment ? [definition(`COMMENT ON COLUMN ${table}.${quoteName(name)} IS ${quoteText(comment)}`)] : [],
  );
}

/** Steps that make an empty table, in place of any that has the name. */
export function createTableSteps(
  table: string,
  {
    columns,
    partitionKeys = [],
    comment,
  }: { columns: NewColumn[] } & Partial<Pick<TableShape, "partitionKeys" | "comment">>,
): Step[] {
  return [
    definition(`CREATE OR REPLACE TABLE ${table} (${columns.map(columnSql).join(", ")})`),
    ...(partitionKeys.length > 0
      ? [definition(`ALTER TABLE ${table} SET PARTITIONED BY (${partitionKeys.map(printPartitionKey)})`)]
      : []),
    ...(comment ? [definition(`COMMENT ON TABLE ${table} IS ${quoteText(comment)}`)] : []),
    ...commentSteps(table, columns),
  ];
}
