/** Checks the definitions of constraints, and names those that have no name, as Postgres does. */
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { Column, Constraint, ConstraintDefinition, ForeignKey } from "@lakehouse/sql";
import { foldName, isKey } from "@lakehouse/sql";
import { declaredBy } from "@lakehouse/sql/dialect";
import { mayRead } from "../governance/access.ts";
import { didYouMean } from "../governance/near-names.ts";
import { constraintsSeen } from "../guard/constraints.ts";
import { columnsFor } from "../guard/information-schema.ts";
import { fullName, type Place, placesNamed, tableNotFound } from "../guard/resolve.ts";
import { resolveCondition } from "./check-conditions.ts";
import { canBeKey } from "./constraints.ts";
import type { Request } from "./decision.ts";

/** A table as the statement leaves it, with the constraints that it had before. */
interface Table extends Place {
  columns: Column[];
  constraints: Constraint[];
}

const maxConstraints = 100;
const suffixes = { "primary key": "pkey", unique: "key", check: "check", "foreign key": "fkey" };

const invalid = (message: string, hint?: string): LakehouseError =>
  new LakehouseError("INVALID_STATEMENT", message, { hint });

/** The table's constraints, and then the new ones. */
export async function withConstraints(
  request: Request,
  table: Table,
  definitions: ConstraintDefinition[],
): Promise<Constraint[]> {
  if (table.constraints.length + definitions.length > maxConstraints)
    throw invalid(`A table can have at most ${maxConstraints} constraints.`);
  const constraints = [...table.constraints];
  const given = definitions.flatMap(({ name }) => name ?? []);
  // A foreign key may refer to its own table's primary key, so those come last.
  const isForeign = ({ kind }: ConstraintDefinition): number => Number(kind === "foreign key");
  for (const definition of definitions.toSorted((a, b) => isForeign(a) - isForeign(b))) {
    const constraint = await resolve(request, { ...table, constraints }, definition);
    const taken = constraints.map(({ name }) => name);
    const name = definition.name
      ? givenName(definition.name, constraint, constraints)
      : defaultName(table, constraint, [...taken, ...given]);
    constraints.push({ ...constraint, name: freeName(table, name, taken) });
  }
  return constraints;
}

export function freeName(table: Place, name: string, taken: string[]): string {
  if (!taken.map(foldName).includes(foldName(name))) return name;
  throw new LakehouseError("ALREADY_EXISTS", `"${fullName(table)}" already has a constraint "${name}".`);
}

/** A column that was renamed still has the CHECK that is named for its old name and its type, so the next is numbered. */
function givenName(given: string, { columns }: Constraint, others: Constraint[]): string {
  const isAnothers = (name: string): boolean =>
    others.some((other) => foldName(other.name) === foldName(name) && other.columns[0] !== columns[0]);
  let name = given;
  for (let count = 1; declaredBy(name) && isAnothers(name); count++) name = given.replace(/::[^:]+$/, `${count}$&`);
  return name;
}

function defaultName(table: Place, { kind, columns }: Constraint, taken: string[]): string {
  const namesColumns = kind === "check" ? columns.length === 1 : kind !== "primary key";
  const stem = foldName([table.name, ...(namesColumns ? columns : []), suffixes[kind]].join("_"));
  let name = stem;
  for (let count = 1; taken.map(foldName).includes(name); count++) name = `${stem}${count}`;
  return name;
}

async function resolve(request: Request, table: Table, definition: ConstraintDefinition): Promise<Constraint> {
  if (definition.kind === "check") return resolveCondition(request, table, definition.condition);
  const columns = columnsNamed(table, definition.columns);
  const named = { name: "", columns: columns.map(({ name }) => name) };
  if (definition.kind === "foreign key") {
    const { kind, onUpdate, onDelete } = definition;
    return { ...named, kind, references: resolveReference(request, table, definition), onUpdate, onDelete };
  }
  if (definition.kind === "primary key" && table.constraints.some(({ kind }) => kind === "primary key"))
    throw invalid(`"${fullName(table)}" can have only one primary key.`);
  for (const { name, type } of columns) {
    if (!canBeKey(type))
      throw new LakehouseError("UNSUPPORTED_TYPE", `Column "${name}" is ${type}, so it can't be part of a key.`);
  }
  return { ...definition, ...named };
}

function columnsNamed(table: Table, names: string[]): Column[] {
  if (new Set(names.map(foldName)).size < names.length) throw invalid("A constraint names a column twice.");
  return names.map((name) => {
    const column = table.columns.find((each) => foldName(each.name) === foldName(name));
    if (column) return column;
    const known = table.columns.map((each) => each.name);
    throw invalid(`"${fullName(table)}" has no column "${name}".`, didYouMean(name, known));
  });
}

function resolveReference(
  request: Request,
  table: Table,
  definition: Extract<ConstraintDefinition, { kind: "foreign key" }>,
): ForeignKey["references"] {
  const other = referencedTable(request, table, definition.table.parts);
  const names = definition.referenced ?? other.constraints.filter(isKey).find(({ kind }) => kind !== "unique")?.columns;
  if (!names) throw invalid(`"${fullName(other)}" has no primary key.`, "Name the columns that are referred to.");
  if (names.length !== definition.columns.length)
    throw invalid("A foreign key must refer to as many columns as it has.");
  return { schema: other.schema.name, table: other.name, columns: columnsNamed(other, names).map(({ name }) => name) };
}

/** A name without a schema is first looked for beside the table that refers to it. */
function referencedTable({ context, caller, scope, expansion }: Request, own: Table, parts: string[]): Table {
  for (const place of placesNamed(context, parts, [own.schema.name, ...scope.searchPath])) {
    if (fullName(place) === fullName(own)) return own;
    const { schema, name, relation } = place;
    if (!relation || !mayRead(caller, schema, name)) continue;
    if (relation.kind !== "table") throw invalid(`"${fullName(place)}" is a view, not a table.`);
    expansion.dependsOn.set(fullName(place), { schema: schema.name, table: name });
    const seen = [context, caller, { schema, name, relation }] as const;
    return { ...place, columns: columnsFor(...seen), constraints: constraintsSeen(...seen) };
  }
  throw tableNotFound(context, caller, parts);
}
