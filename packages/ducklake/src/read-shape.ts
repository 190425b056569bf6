/** Reads a project's shape from DuckLake's tables, in a few queries however many tables there are. */
import type { Queryable } from "@lakehouse/database";
import { foldName, printType, quoteText, type SqlType, scalar } from "@lakehouse/sql";
import { readConstraints } from "./constraints.ts";
import { metadataSchema } from "./ledger.ts";
import { type ColumnShape, macroSuffix, type SchemaShape, type Shape, type TableShape } from "./shape.ts";

/** DuckLake makes `main`, with this id, in every new project. */
export const mainSchema = { id: 0, name: "main" };

interface ColumnRow {
  table_id: number;
  column_id: number;
  parent_column: number | null;
  column_name: string;
  column_type: string;
  nulls_allowed: boolean;
  default_value: string | null;
  default_value_type: string | null;
  comment: string | null;
}

interface RelationRow {
  id: number;
  schema_id: number;
  name: string;
  sql: string | null;
  comment: string | null;
  constraints: string | null;
  tokens: boolean;
}

export async function readShape(ledger: Queryable, project: string, snapshotId: number): Promise<Shape> {
  // A project at its first snapshot may not have been set up yet.
  if (snapshotId === 0) return assemble([{ ...mainSchema, comment: null }], [], [], []);
  return readShapeFrom(ledger, {
    rows: (table) => `${metadataSchema(project)}.ducklake_${table}`,
    holdsTokens: "id IN (SELECT table_id FROM ledger.token_tables WHERE project = $2 AND snapshot_id <= $1)",
    values: [snapshotId, project],
  });
}

interface ShapeSource {
  /** SQL for the rows of one of DuckLake's tables. */
  rows(table: string): string;
  /** SQL for whether the table with this `id` holds template tokens. */
  holdsTokens: string;
  /** The snapshot, and the value of `$2` in that SQL. */
  values: [number, string];
  /** For a branch: the project's shape. */
  others?: Shape;
}

export async function readShapeFrom(
  ledger: Queryable,
  { rows: all, holdsTokens, values, others }: ShapeSource,
): Promise<Shape> {
  // Postgres takes no value that a statement doesn't use.
  const live = (table: string): string => `(SELECT * FROM ${all(table)} any_time
    WHERE begin_snapshot <= $1 AND (end_snapshot > $1 OR end_snapshot IS NULL) AND $2::text IS NOT NULL)`;
  const comments = (id: string): string => `LEFT JOIN ${live("tag")} c ON c.object_id = ${id} AND c.key = 'comment'`;
  const rows = await Promise.all([
    ledger.query<Omit<SchemaShape, "relations">>(
      `SELECT schema_id AS id, schema_name AS name, c.value AS comment FROM ${live("schema")} s ${comments("schema_id")}`,
      values,
    ),
    ledger.query<RelationRow>(
      `SELECT r.*, c.value AS comment, k.value AS constraints, ${holdsTokens} AS tokens
       FROM (SELECT table_id AS id, schema_id, table_name AS name, NULL AS sql FROM ${live("table")} t
         UNION ALL SELECT view_id, schema_id, view_name, sql FROM ${live("view")} v) r ${comments("id")}
       LEFT JOIN ${live("tag")} k ON k.object_id = id AND k.key = 'constraints'`,
      values,
    ),
    ledger.query<ColumnRow>(
      `SELECT k.*, c.value AS comment FROM ${live("column")} k
       LEFT JOIN ${live("column_tag")} c ON (c.table_id, c.column_id, c.key) = (k.table_id, k.column_id, 'comment')
       ORDER BY column_order`,
      values,
    ),
    ledger.query<{ table_id: number; column_id: number; transform: string }>(
      `SELECT table_id, column_id, transform FROM ${live("partition_info")} p
       JOIN ${all("partition_column")} k USING (partition_id, table_id) ORDER BY partition_key_index`,
      values,
    ),
  ]);
  return assemble(...rows, others);
}

function assemble(
  schemaRows: Omit<SchemaShape, "relations">[],
  relationRows: RelationRow[],
  columnRows: ColumnRow[],
  partitionRows: { table_id: number; column_id: number; transform: string }[],
  others?: Shape,
): Shape {
  const schemas = new Map(schemaRows.map((row): [number, SchemaShape] => [row.id, { ...row, relations: new Map() }]));
  const columnsOf = Map.groupBy(columnRows, (row) => row.table_id);
  const partitionsOf = Map.groupBy(partitionRows, (row) => row.table_id);
  const shape: Shape = {
    schemas: new Map([...schemas.values()].map((each) => [foldName(each.name), each])),
    byId: new Map(),
  };
  for (const { id, schema_id, name, sql, comment, tokens } of relationRows) {
    const schema = schemas.get(schema_id);
    if (!schema) continue;
    const columns = readColumns(columnsOf.get(id) ?? []);
    const partitionKeys: TableShape["partitionKeys"] = (partitionsOf.get(id) ?? []).map(({ column_id, transform }) => ({
      column: columns.find((column) => column.id === column_id)?.name ?? "",
      transform,
    }));
    const named = { id, schema, name, comment };
    const relation =
      sql === null
        ? { ...named, kind: "table" as const, columns, partitionKeys, constraints: [], holdsTemplateTokens: tokens }
        : { ...named, kind: "view" as const, sql };
    if (relation.kind === "view" && name.endsWith(macroSuffix)) {
      schema.macros = (schema.macros ?? new Map()).set(foldName(name.slice(0, -macroSuffix.length)), relation);
      continue;
    }
    schema.relations.set(foldName(name), relation);
    shape.byId.set(id, relation);
  }
  // A foreign key names another table, so all must be there first.
  for (const { id, constraints } of relationRows) {
    const table = shape.byId.get(id);
    if (constraints && table?.kind === "table") table.constraints = readConstraints(shape, constraints, others);
  }
  return shape;
}

function readColumns(rows: ColumnRow[]): ColumnShape[] {
  const childrenOf = Map.groupBy(rows, (row) => row.parent_column);
  function typeOf({ column_id, column_type }: ColumnRow): SqlType {
    const fields = (childrenOf.get(column_id) ?? []).map((child) => ({ name: child.column_name, type: typeOf(child) }));
    const [first, second] = fields;
    if (!first) return scalar(scalarNames[column_type] ?? column_type.toUpperCase());
    if (column_type === "list") return { kind: "list", element: first.type };
    return column_type === "map" && second
      ? { kind: "map", key: first.type, value: second.type }
      : { kind: "struct", fields };
  }
  return (childrenOf.get(null) ?? []).map((row) => ({
    id: row.column_id,
    name: row.column_name,
    type: printType(typeOf(row)),
    nullable: row.nulls_allowed,
    default: defaultOf(row),
    comment: row.comment,
  }));
}

function defaultOf({ default_value: value, default_value_type: type }: ColumnRow): string | null {
  if (value === null || value === "NULL") return null;
  return type === "expression" ? value : quoteText(value);
}

/** Where DuckLake's name for a type isn't DuckDB's. */
const scalarNames: Record<string, string | undefined> = {
  int8: "TINYINT",
  int16: "SMALLINT",
  int32: "INTEGER",
  int64: "BIGINT",
  int128: "HUGEINT",
  uint8: "UTINYINT",
  uint16: "USMALLINT",
  uint32: "UINTEGER",
  uint64: "UBIGINT",
  uint128: "UHUGEINT",
  float32: "FLOAT",
  float64: "DOUBLE",
  timestamp_us: "TIMESTAMP",
  timestamptz: "TIMESTAMP WITH TIME ZONE",
  timetz: "TIME WITH TIME ZONE",
};
