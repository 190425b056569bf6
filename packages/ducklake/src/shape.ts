/** A project's schemas, tables and views at one snapshot. Maps are keyed by name in lower case. */
import type { Constraint, PartitionKey } from "@lakehouse/sql";

export interface Shape {
  schemas: Map<string, SchemaShape>;
  /** An id stays with a table through renames, and `CREATE OR REPLACE` makes a new one. */
  byId: Map<number, RelationShape>;
}

export interface SchemaShape {
  id: number;
  name: string;
  comment: string | null;
  relations: Map<string, RelationShape>;
  /** The views that hold macros, by the macro's name. They are in no other map. */
  macros?: Map<string, ViewShape>;
}

/** Ends the name of such a view. No table's name can have it. */
export const macroSuffix = "()";

export type RelationShape = TableShape | ViewShape;

interface Named {
  id: number;
  schema: SchemaShape;
  name: string;
  comment: string | null;
}

export interface TableShape extends Named {
  kind: "table";
  columns: ColumnShape[];
  partitionKeys: PartitionKey[];
  constraints: Constraint[];
  holdsTemplateTokens: boolean;
}

export interface ViewShape extends Named {
  kind: "view";
  /** As DuckLake stores it. */
  sql: string;
}

export interface ColumnShape {
  /** Stays with a column through renames. */
  id: number;
  name: string;
  /** As DuckDB spells it. */
  type: string;
  nullable: boolean;
  /** As SQL. */
  default: string | null;
  comment: string | null;
}
