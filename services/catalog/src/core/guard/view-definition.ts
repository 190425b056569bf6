/**
 * How a view is stored. DuckLake would keep a view as DuckDB prints it, with constants changed and names replaced
 * inside strings. So its view holds our definition as one opaque constant, which commits and is backed up with it.
 */

import type { RelationShape, ViewShape } from "@lakehouse/ducklake";
import type { Column } from "@lakehouse/sql";
import type { ColumnsSeen, Type } from "@lakehouse/sql/dialect";
import type { StoredDataset } from "./dataset.ts";
import type { StoredMacro } from "./macro-definition.ts";

export interface ViewDefinition {
  /** As its author wrote it or, with `postgres`, as that was translated then. */
  sql: string;
  /** For one in Postgres's dialect. It is translated again at each use, since its tables' types can change. */
  postgres?: { sql: string; timeZone: string; types: Record<string, Type>; columnsSeen?: ColumnsSeen };
  /** Where its unqualified names are looked for. */
  searchPath: string[];
  /** The names that it gives its first columns. */
  columnNames: string[];
  /** As they were when it was made. */
  columns: Column[];
  /** As `schema.table`, when it was made. For the history of who could read what. */
  reads: string[];
  /** Who made it. For a member of the group that owned its schema, that group. */
  authorId: string;
  /** A mount's view has this in place of SQL. */
  dataset?: StoredDataset;
  /** And a macro's has this. */
  macro?: StoredMacro;
}

const format = "lakehouse_view_v1";
const definitions = new WeakMap<ViewShape, ViewDefinition | undefined>();

export function storedViewSql(definition: ViewDefinition): string {
  return `SELECT '${Buffer.from(JSON.stringify(definition)).toString("base64")}' AS ${format}`;
}

/** Undefined for a view that was made outside Lakehouse. */
export function definitionOf(view: ViewShape): ViewDefinition | undefined {
  if (!definitions.has(view)) {
    const [, encoded] = new RegExp(`^SELECT '([\\w+/=]+)' AS ${format}$`).exec(view.sql) ?? [];
    definitions.set(view, encoded ? decode(encoded) : undefined);
  }
  return definitions.get(view);
}

/** Another writer's view may look like ours, and must not fail the listings that it is in. */
function decode(encoded: string): ViewDefinition | undefined {
  try {
    const definition = JSON.parse(Buffer.from(encoded, "base64").toString());
    return Array.isArray(definition.columns) && Array.isArray(definition.reads) ? definition : undefined;
  } catch {
    return undefined;
  }
}

export function columnsOf(
  relation: RelationShape,
): (Column & { id?: number; nullable?: boolean; default?: string | null; comment?: string | null })[] {
  return relation.kind === "table" ? relation.columns : (definitionOf(relation)?.columns ?? []);
}
