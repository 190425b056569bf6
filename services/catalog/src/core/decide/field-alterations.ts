/** Writes the clause of an ALTER TABLE that is about a field of a struct, or nothing where the table is already so. */
import type { ColumnShape, TableShape } from "@lakehouse/ducklake";
import { refuseUnusableColumn } from "@lakehouse/engine/faults";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { type Alteration, parseType, quoteName, typeAt } from "@lakehouse/sql";
import { checkColumnName, findColumn, resolveColumn } from "./columns.ts";
import { checksOn } from "./constraints.ts";
import type { Request } from "./decision.ts";

type Of<Kind> = Extract<Alteration, { kind: Kind }>;

const invalid = (message: string, hint?: string) => new LakehouseError("INVALID_STATEMENT", message, { hint });

export async function addField(
  request: Request,
  table: TableShape,
  { column: given, existingOk }: Of<"addColumn">,
): Promise<string | undefined> {
  const parent = given.path.slice(0, -1);
  if (existingOk && hasField(table, given.path)) return undefined;
  const whole = parseType(structAt(table, parent).column.type);
  const { name, type, nullable, default: value, initial } = await resolveColumn(request, given);
  const enclosing = parent.flatMap((_, depth) => typeAt(whole, parent.slice(1, depth + 1)) ?? []);
  refuseUnusableColumn({ name, type }, enclosing);
  if (!nullable) throw invalid("Only a whole column can be NOT NULL.");
  if (given.constraints.length > 0) throw invalid("Only a whole column can have a constraint in its definition.");
  if (value && !initial)
    throw invalid("A new field's default must be one plain value.", "Add the field, and then fill it with UPDATE.");
  return `ADD COLUMN ${quoteName(...parent, name)} ${type}${initial ? ` DEFAULT ${initial}` : ""}`;
}

export function dropField(table: TableShape, { path, missingOk }: Of<"dropColumn">): string | undefined {
  if (missingOk && !hasField(table, path)) return undefined;
  if (siblingsOf(table, path) === 0) {
    const struct = path.slice(0, -1).join(".");
    throw invalid(
      `"${path.at(-1)}" is the only field of "${struct}", and a struct must have one.`,
      "Add another field first, or drop the whole column.",
    );
  }
  return `DROP COLUMN ${quoteName(...path)}`;
}

export function renameField(table: TableShape, { path, newName }: Of<"renameColumn">): string {
  siblingsOf(table, path);
  return `RENAME COLUMN ${quoteName(...path)} TO ${quoteName(checkColumnName(newName))}`;
}

function hasField({ columns }: TableShape, path: string[]): boolean {
  const fields = columns.map(({ name, type }) => ({ name, type: parseType(type) }));
  return typeAt({ kind: "struct", fields }, path) !== undefined;
}

function structAt(table: TableShape, [name = "", ...fields]: string[]): { column: ColumnShape; size: number } {
  const column = findColumn(table, name);
  const type = typeAt(parseType(column.type), fields);
  if (type?.kind === "struct") return { column, size: type.fields.length };
  throw invalid(`"${[name, ...fields].join(".")}" is not a struct.`, `Column "${column.name}" is ${column.type}.`);
}

/** How many other fields its struct has. It fails unless the field is there, and may lose its name. */
function siblingsOf(table: TableShape, path: string[]): number {
  const { column, size } = structAt(table, path.slice(0, -1));
  if (!hasField(table, path))
    throw invalid(`There is no field "${path.join(".")}".`, `Column "${column.name}" is ${column.type}.`);
  if (column.default !== null) {
    throw invalid(
      `Column "${column.name}" has a default, which names its fields.`,
      "Drop the default first, and set it again afterwards.",
    );
  }
  const [check] = checksOn(table, column);
  if (check) {
    throw invalid(
      `Column "${column.name}" has the constraint "${check.name}", which may name its fields.`,
      "Drop the constraint first, and add it again afterwards.",
    );
  }
  return size - 1;
}
