/** Answers `SHOW TABLES` and its kin from what the caller may see. The engine's own would list everything. */

import { Cursor, type Edit, inlineRows, is, type Source } from "@lakehouse/sql";
import { findSchema, seesSchema } from "../governance/access.ts";
import type { ProjectContext } from "./context.ts";
import { markColumns, markOn } from "./damage.ts";
import type { Expansion, Scope } from "./expansion.ts";
import { columnsFor, visibleSchemas } from "./information-schema.ts";
import { fullName, readable, withinProject } from "./resolve.ts";

/** One that this misses is still in the rewritten text, and is refused there. */
export function listingEdits(expansion: Expansion, source: Source, scope: Scope): Edit[] {
  const context = { ...expansion.context, storesListing: expansion.stores };
  return source.tokens.flatMap((token, index) => {
    if (!is(token, "show", "describe", "desc")) return [];
    const cursor = new Cursor(source, index + 1);
    const text = takeListing(cursor, context, scope);
    return text && (cursor.done || cursor.sees(")")) ? [{ ...cursor.rangeFrom(index), text }] : [];
  });
}

function takeListing(cursor: Cursor, context: ProjectContext, { reader, searchPath }: Scope): string | undefined {
  const database = context.project.name;
  if (cursor.accept("databases")) return inlineRows({ database_name: "VARCHAR" }, [{ database_name: database }]);
  if (cursor.accept("schemas")) {
    const rows = visibleSchemas(context, reader).map(({ name }) => ({
      database_name: database,
      schema_name: name,
      current: name === searchPath[0],
    }));
    return inlineRows({ database_name: "VARCHAR", schema_name: "VARCHAR", current: "BOOLEAN" }, rows);
  }
  if (cursor.accept("all tables", "all") || cursor.source.tokens.length === 1) {
    const rows = readable(context, reader).map((place) => {
      const columns = columnsFor(context, reader, place);
      const column_names = columns.map(({ name }) => name);
      const column_types = columns.map(({ type }) => type);
      const listed = { database, schema: place.schema.name, name: place.name, column_names, column_types };
      return { ...listed, temporary: false, ...markOn(context, reader, place) };
    });
    const names = { database: "VARCHAR", schema: "VARCHAR", name: "VARCHAR" };
    return withMarks({ ...names, column_names: "VARCHAR[]", column_types: "VARCHAR[]", temporary: "BOOLEAN" }, rows);
  }
  if (!cursor.accept("tables")) return undefined;
  const given = cursor.accept("from") ? withinProject(context, cursor.name().parts, 1).join(".") : undefined;
  const only =
    given === undefined ? undefined : findSchema(context.project, given, (schema) => seesSchema(reader, schema));
  // Each is named as a statement of the caller's would have to name it.
  const rows = readable(context, reader, only && [only]).map((place) => ({
    name: only || place.schema.name === searchPath[0] ? place.name : fullName(place),
    ...markOn(context, reader, place),
  }));
  return withMarks({ name: "VARCHAR" }, rows);
}

/** Tools know these listings' columns from DuckDB, so there are more only while a listed table is marked. */
const withMarks: typeof inlineRows = (columns, rows) =>
  inlineRows(rows.some(({ status }) => status) ? { ...columns, ...markColumns } : columns, rows);
