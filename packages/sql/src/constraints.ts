/** A table's constraints, as its shape holds them, and as SQL. */
import { quoteName } from "./quote.ts";

interface Named {
  name: string;
  columns: string[];
}

export interface Key extends Named {
  kind: "primary key" | "unique";
  /** A NULL equals a NULL. Otherwise a row with a NULL in the key is never a duplicate. */
  nullsNotDistinct?: boolean;
}

export interface CheckConstraint extends Named {
  kind: "check";
  /** SQL, in which a number stands for that one of `columns`, so that it outlasts their renaming. */
  condition: (string | number)[];
}

/** It is recorded, and never enforced. */
export interface ForeignKey extends Named {
  kind: "foreign key";
  /** The schema and the table are in lower case. */
  references: { schema: string; table: string; columns: string[] };
  /** Such as `CASCADE`. Without one it is `NO ACTION`. */
  onUpdate?: string;
  onDelete?: string;
}

export type Constraint = Key | CheckConstraint | ForeignKey;

export function isKey(constraint: Constraint): constraint is Key {
  return constraint.kind === "primary key" || constraint.kind === "unique";
}

type KeyColumns = Pick<Key, "columns" | "nullsNotDistinct">;

/** The condition under which a row can be a duplicate at all. */
export function keyPresent({ columns, nullsNotDistinct }: KeyColumns): string {
  return nullsNotDistinct ? "true" : columns.map((name) => `${quoteName(name)} IS NOT NULL`).join(" AND ");
}

/** The condition under which rows of two relations, which are given as SQL, have the same key. */
export function keyMatch({ columns, nullsNotDistinct }: KeyColumns, left: string, right: string): string {
  const equals = nullsNotDistinct ? "IS NOT DISTINCT FROM" : "=";
  return columns.map((name) => `${left}.${quoteName(name)} ${equals} ${right}.${quoteName(name)}`).join(" AND ");
}

/** What the SQL that runs calls the row that a CHECK judges. With it, no lambda's parameter can hide a column. */
export const checkedRow = "__lakehouse_row";

/** The condition as it runs, on a relation that is named `checkedRow`. */
export function conditionSql(check: CheckConstraint): string {
  return printCondition(check, (column) => quoteName(checkedRow, column));
}

/** By default it is for people to read. */
export function printCondition({ condition, columns }: CheckConstraint, print = plainName): string {
  return condition.map((part) => (typeof part === "string" ? part : print(columns[part] ?? ""))).join("");
}

/** As Postgres prints it, which is what tools parse. */
export function printConstraint(constraint: Constraint): string {
  if (constraint.kind === "check") return `CHECK (${printCondition(constraint)})`;
  const head = constraint.kind.toUpperCase();
  if (isKey(constraint))
    return `${head}${constraint.nullsNotDistinct ? " NULLS NOT DISTINCT" : ""} (${nameList(constraint.columns)})`;
  const { references, onUpdate, onDelete } = constraint;
  const referenced = `${references.schema}.${references.table}(${nameList(references.columns)})`;
  const actions = `${onUpdate ? ` ON UPDATE ${onUpdate}` : ""}${onDelete ? ` ON DELETE ${onDelete}` : ""}`;
  return `${head} (${nameList(constraint.columns)}) REFERENCES ${referenced}${actions}`;
}

export function nameList(names: string[]): string {
  return names.map(plainName).join(", ");
}

function plainName(name: string): string {
  return /^[a-z_][a-z0-9_]*$/.test(name) ? name : quoteName(name);
}
