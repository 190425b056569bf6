/** Constraints as CREATE TABLE, ALTER TABLE and CREATE UNIQUE INDEX define them. */
import type { ForeignKey, Key } from "./constraints.ts";
import type { Cursor, Name } from "./cursor.ts";
import type { Range } from "./tokens.ts";

export type ConstraintDefinition = { name?: string } & (
  | Omit<Key, "name">
  | { kind: "check"; condition: Range }
  // Without `referenced`, it is the other table's primary key.
  | (Omit<ForeignKey, "name" | "references"> & { table: Name; referenced?: string[] })
);

/** The words with which a constraint can start. All are reserved, so no column is named so without quotes. */
export const constraintWords = ["constraint", "primary key", "unique", "check", "references", "foreign key"];

/** `column` is the one in whose definition it stands, if it does. */
export function parseConstraint(cursor: Cursor, column?: string): ConstraintDefinition {
  const name = cursor.accept("constraint") ? cursor.identifier() : undefined;
  const columns = (): string[] => (column === undefined ? cursor.columnNames() : [column]);
  if (cursor.accept("primary key")) return immediate(cursor, { name, kind: "primary key", columns: columns() });
  if (cursor.accept("unique")) {
    const nullsNotDistinct = takeNullRule(cursor);
    return immediate(cursor, { name, kind: "unique", columns: columns(), nullsNotDistinct });
  }
  if (cursor.accept("check")) {
    const condition = cursor.bracketed(() => cursor.fragment("a condition"));
    return immediate(cursor, { name, kind: "check", condition });
  }
  if (column === undefined && !cursor.accept("foreign key"))
    throw cursor.unexpected("PRIMARY KEY, UNIQUE, CHECK or FOREIGN KEY");
  return { name, ...parseReference(cursor, columns()) };
}

export function takeNullRule(cursor: Cursor): true | undefined {
  cursor.accept("nulls distinct");
  return cursor.accept("nulls not distinct") || undefined;
}

function immediate(cursor: Cursor, definition: ConstraintDefinition): ConstraintDefinition {
  while (cursor.accept("not deferrable", "initially immediate"));
  if (cursor.sees("deferrable", "initially deferred", "not valid", "not enforced"))
    throw cursor.refuse("A key or a CHECK holds for all rows, at the end of every statement.");
  return definition;
}

const actions = ["no action", "restrict", "cascade", "set null", "set default"];

/** These say how a foreign key is enforced, and none is. */
const withoutEffect = [
  "match simple",
  "match full",
  "deferrable",
  "not deferrable",
  "initially deferred",
  "initially immediate",
  "not valid",
  "not enforced",
];

function parseReference(cursor: Cursor, columns: string[]): ConstraintDefinition {
  cursor.expect("references");
  const table = cursor.name();
  const referenced = cursor.sees("(") ? cursor.columnNames() : undefined;
  const rules: Pick<ForeignKey, "onUpdate" | "onDelete"> = {};
  for (;;) {
    if (cursor.accept("on update")) rules.onUpdate = takeAction(cursor);
    else if (cursor.accept("on delete")) rules.onDelete = takeAction(cursor);
    else if (!cursor.accept(...withoutEffect)) return { kind: "foreign key", columns, table, referenced, ...rules };
  }
}

function takeAction(cursor: Cursor): string | undefined {
  const action = actions.find((phrase) => cursor.sees(phrase));
  cursor.expect(...actions);
  return action === "no action" ? undefined : action?.toUpperCase();
}
