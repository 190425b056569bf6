/** Answers SHOW CREATE with the statements that would make the object again, as far as its caller may see it. */
import { LakehouseError } from "@lakehouse/runtime/errors";
import {
  inlineRows,
  nameList,
  printConstraint,
  printPartitionKey,
  quoteName,
  quoteText,
  type Read,
  type ShownObject,
} from "@lakehouse/sql";
import { denied, findSchema, mayRead, owns, seesSchema } from "../governance/access.ts";
import type { SchemaRules } from "../governance/state.ts";
import { definitionFor } from "../guard/information-schema.ts";
import { macroOf, macroPlace } from "../guard/macro-definition.ts";
import { fullName, type Occupied, withinProject } from "../guard/resolve.ts";
import { definitionOf } from "../guard/view-definition.ts";
import { columnSql } from "./columns.ts";
import type { Request } from "./decision.ts";
import { definitionSeen, readableNow } from "./likeness.ts";

const printers: Record<ShownObject, (request: Request, parts: string[]) => string[] | Promise<string[]>> = {
  schema: ofSchema,
  macro: ofMacro,
  relation: ofRelation,
};

export async function showCreate(
  request: Request,
  { object, name }: Extract<Read, { kind: "create" }>,
): Promise<string> {
  request.expansion.influences.listing = true;
  const statements = await printers[object](request, name.parts);
  return inlineRows(
    { statement: "VARCHAR" },
    statements.map((statement) => ({ statement })),
  );
}

export function showMacros({ context, caller, expansion }: Request): string {
  expansion.influences.listing = true;
  const schemas = [...context.project.schemas.values()].filter((schema) => mayRead(caller, schema));
  const rows = schemas.flatMap(({ name: schema }) =>
    [...(context.shape.schemas.get(schema)?.macros ?? [])].map(([name, view]) => {
      const { parameters = [], isTable } = macroOf(view) ?? {};
      return { schema, name, parameters: parameters.map((each) => each.name), kind: isTable ? "table" : "scalar" };
    }),
  );
  const sorted = rows.toSorted((a, b) => (`${a.schema}.${a.name}` < `${b.schema}.${b.name}` ? -1 : 1));
  return inlineRows({ schema: "VARCHAR", name: "VARCHAR", parameters: "VARCHAR[]", kind: "VARCHAR" }, sorted);
}

const commented = (object: string, text: string | null | undefined): string[] =>
  text ? [`COMMENT ON ${object} IS ${quoteText(text)}`] : [];

async function ofSchema(request: Request, parts: string[]): Promise<string[]> {
  const { context, caller } = request;
  const given = withinProject(context, parts, 1).join(".");
  const schema = findSchema(context.project, given, (each) => seesSchema(caller, each));
  const object = `SCHEMA ${quoteName(schema.name)}`;
  const { clauses } = await context.definitionOf(caller, { schema, name: "", relation: undefined });
  return [
    `CREATE ${object}`,
    ...commented(object, context.shape.schemas.get(schema.name)?.comment),
    ...[...ruleClauses(request, schema, ""), ...clauses].map((clause) => `ALTER ${object} ${clause}`),
  ];
}

function ofMacro({ context, caller, scope }: Request, parts: string[]): string[] {
  const [name = "", ...qualifiers] = withinProject(context, parts, 2).reverse();
  const place = (qualifiers.length > 0 ? [qualifiers.join(".")] : scope.searchPath)
    .flatMap((each) => context.project.schemas.get(each) ?? [])
    .map((schema) => macroPlace(context, schema, name))
    .find(({ relation, schema }) => relation && mayRead(caller, schema));
  const macro = macroOf(place?.relation);
  if (!place || !macro)
    throw new LakehouseError("NOT_FOUND", `There is no macro "${parts.join(".")}" that you may call.`);
  const parameters = macro.parameters.map(({ name, type, default: value }) =>
    [quoteName(name), type, value && `:= ${value}`].filter(Boolean).join(" "),
  );
  const head = `CREATE MACRO ${quoteName(place.schema.name, name)}(${parameters.join(", ")})`;
  return [`${head} AS ${macro.isTable ? "TABLE " : ""}${macro.body}`];
}

async function ofRelation(request: Request, parts: string[]): Promise<string[]> {
  const { context, caller } = request;
  const place = readableNow(request, parts);
  const { relation } = place;
  const name = quoteName(place.schema.name, place.name);
  const object = `${relation.kind.toUpperCase()} ${name}`;
  const { columns, constraints, partitionKeys } = definitionSeen(request, place);
  const elements = [
    ...columns.map(columnSql),
    ...constraints.map((each) => `CONSTRAINT ${quoteName(each.name)} ${printConstraint(each)}`),
  ];
  const { create, clauses } = await context.definitionOf(caller, place);
  const clustered = relation.kind === "table" ? (await context.clustering(place, relation.columns)).columns : [];
  const alterations = [
    ...(partitionKeys.length > 0 ? [`SET PARTITIONED BY (${partitionKeys.map(printPartitionKey).join(", ")})`] : []),
    ...(clustered.length > 0 ? [`CLUSTER BY (${clustered.map((each) => quoteName(each)).join(", ")})`] : []),
    ...ruleClauses(request, place.schema, place.name),
    ...clauses,
  ];
  return [
    create ?? (relation.kind === "view" ? ofView(request, place) : `CREATE ${object} (${elements.join(", ")})`),
    ...commented(object, relation.comment),
    ...columns.flatMap((column) => commented(`COLUMN ${name}.${quoteName(column.name)}`, column.comment)),
    ...alterations.map((clause) => `ALTER ${object} ${clause}`),
  ];
}

/** One that was made in Postgres's dialect comes as its translation, like all else here, unless it is asked for in that one. */
function ofView({ context, caller, scope }: Request, place: Occupied): string {
  const definition = place.relation.kind === "view" ? definitionOf(place.relation) : undefined;
  const written = definitionFor(context, caller, place);
  if (!definition || !written)
    throw denied(
      `The SQL of "${fullName(place)}" shows only to those who may change it.`,
      "DESCRIBE gives its columns.",
    );
  const names = definition.columnNames.length > 0 ? ` (${nameList(definition.columnNames)})` : "";
  return `CREATE VIEW ${quoteName(place.schema.name, place.name)}${names} AS ${scope.dialect ? written : definition.sql}`;
}

/** Only its owner may read a policy. A dormant mask or tag has no column to be set on. */
function ruleClauses({ context, caller }: Request, schema: SchemaRules, table: string): string[] {
  if (!owns(caller, schema)) return [];
  const on = (column: string): string => (column ? `ALTER COLUMN ${quoteName(column)} ` : "");
  const policies = (schema.policies.get(table) ?? []).flatMap(({ filter, masks, exemptGroupIds }) => [
    ...(filter ? [`SET ROW FILTER (${filter}${filter.includes("--") ? "\n" : ""})`] : []),
    ...masks.flatMap(({ column, kind, expression, dormant }) =>
      dormant
        ? []
        : `${on(column)}SET MASK ${expression ? `(${expression}${expression.includes("--") ? "\n" : ""})` : kind}`,
    ),
    ...exemptGroupIds.flatMap((id) => {
      const group = context.governance.groups.get(id);
      return group ? `ADD EXEMPT GROUP ${quoteName(group.name)}` : [];
    }),
  ]);
  const tags = (schema.tags.get(table) ?? []).flatMap(({ column, tag, dormant }) =>
    dormant ? [] : `${on(column)}SET TAG ${quoteName(tag)}`,
  );
  return [...policies, ...tags];
}
