/** `information_schema` in DuckDB's dialect, built for each caller from what they may read. Pure. */

import { foldName, inlineRows } from "@lakehouse/sql";
import { mayWrite, seesSchema } from "../governance/access.ts";
import { actorById } from "../governance/actors.ts";
import { effectivePolicyFor } from "../governance/effective-policy.ts";
import type { Actor, SchemaRules } from "../governance/state.ts";
import type { Row } from "./built-table.ts";
import { closureOf } from "./closed.ts";
import { constraintListings } from "./constraint-listings.ts";
import { listConstraints } from "./constraints.ts";
import type { ProjectContext } from "./context.ts";
import { markColumns, markOn } from "./damage.ts";
import { hidesColumns } from "./inheritance.ts";
import { type Occupied, readable } from "./resolve.ts";
import { columnsOf, definitionOf } from "./view-definition.ts";

const text = (...names: string[]): Record<string, string> => Object.fromEntries(names.map((name) => [name, "VARCHAR"]));
const tableColumns = text("table_catalog", "table_schema", "table_name");
export const yesOrNo = (value: boolean): string => (value ? "YES" : "NO");

export const duckDbListings: Record<string, (context: ProjectContext, actor: Actor) => string> = {
  ...constraintListings(listConstraints),
  schemata: (context, actor) =>
    inlineRows(text("catalog_name", "schema_name", "schema_owner", "schema_comment"), schemaRows(context, actor)),
  tables: (context, actor) =>
    inlineRows(
      { ...tableColumns, ...text("table_type", "is_insertable_into", "table_comment"), ...markColumns },
      readable(context, actor).map((place) => tableRow(context, actor, place)),
    ),
  views: (context, actor) => inlineRows({ ...tableColumns, ...text("view_definition") }, viewRows(context, actor)),
  columns: (context, actor) =>
    inlineRows(
      {
        ...tableColumns,
        ...text("column_name"),
        ordinal_position: "INTEGER",
        ...text("column_default", "is_nullable", "data_type"),
        character_maximum_length: "INTEGER",
        numeric_precision: "INTEGER",
        numeric_scale: "INTEGER",
        ...text("column_comment"),
      },
      readable(context, actor).flatMap((place) =>
        columnsFor(context, actor, place).map((column, index) => {
          const [, precision, scale] = /^DECIMAL\((\d+),(\d+)\)$/.exec(column.type) ?? [];
          return {
            ...identify(context, place),
            column_name: column.name,
            ordinal_position: index + 1,
            column_default: column.default,
            is_nullable: yesOrNo(column.nullable ?? true),
            data_type: column.type,
            numeric_precision: precision,
            numeric_scale: scale,
            column_comment: column.comment,
          };
        }),
      ),
    ),
};

export function schemaRows(context: ProjectContext, actor: Actor): Row[] {
  return visibleSchemas(context, actor).map(({ name, ownerId }) => ({
    catalog_name: context.project.name,
    schema_name: name,
    schema_owner: actorById(context.governance, ownerId)?.name,
    schema_comment: context.shape.schemas.get(name)?.comment,
  }));
}

export function tableRow(context: ProjectContext, actor: Actor, place: Occupied): Row {
  return {
    ...identify(context, place),
    table_type: place.relation.kind === "view" ? "VIEW" : "BASE TABLE",
    is_insertable_into: yesOrNo(place.relation.kind === "table" && mayChange(context, actor, place)),
    table_comment: place.relation.comment,
    ...markOn(context, actor, place),
  };
}

export function viewRows(context: ProjectContext, actor: Actor): Row[] {
  return readable(context, actor)
    .filter(({ relation }) => relation.kind === "view")
    .map((place) => ({ ...identify(context, place), view_definition: definitionFor(context, actor, place) }));
}

export function visibleSchemas({ project }: ProjectContext, actor: Actor): SchemaRules[] {
  return [...project.schemas.values()]
    .filter((schema) => seesSchema(actor, schema))
    .sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** The columns as the actor gets them, which a mask can make nullable or text. */
export function columnsFor(context: ProjectContext, actor: Actor, place: Occupied): ReturnType<typeof columnsOf> {
  const { project } = context;
  const { schema, name, relation } = place;
  if (closureOf(project, relation) || hidesColumns(context, actor, place)) return [];
  const masks = effectivePolicyFor(actor, project, schema, [name])?.masks;
  return columnsOf(relation).map((column) => {
    const mask = masks?.get(foldName(column.name));
    // A default is the original value of the rows that took it.
    return mask
      ? { ...column, type: mask.kind === "digest" ? "VARCHAR" : column.type, nullable: true, default: null }
      : column;
  });
}

/** A view's SQL names tables that a mere reader may not know of. */
export function definitionFor(context: ProjectContext, actor: Actor, place: Occupied): string | undefined {
  const { relation } = place;
  const definition = relation.kind === "view" && mayChange(context, actor, place) ? definitionOf(relation) : undefined;
  return definition?.postgres?.sql ?? definition?.sql;
}

export function identify({ project }: ProjectContext, { schema, name }: Occupied): Record<string, string> {
  return { table_catalog: project.name, table_schema: schema.name, table_name: name };
}

export function mayChange({ project }: ProjectContext, actor: Actor, { schema, name }: Occupied): boolean {
  return mayWrite(actor, schema, name) && !effectivePolicyFor(actor, project, schema, [name]);
}
