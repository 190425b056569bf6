/** Puts a table's constraints into a write's plan: those to enforce, and those to store. Pure. */
import type { TableShape } from "@lakehouse/ducklake";
import { ignoredNotNulls } from "@lakehouse/engine/faults";
import { type Column, type Constraint, conditionSql, parseType } from "@lakehouse/sql";
import type { Step, WriteDecision } from "./decision.ts";

type Rules = Pick<WriteDecision, "requiredColumns" | "constraints">;

/** What the executor must check of the rows that a write gives this table. */
export function rulesOf(table: { columns: Column[]; constraints?: Constraint[] }): Rules {
  return { requiredColumns: ignoredNotNulls(table.columns), constraints: enforced(table.constraints ?? []) };
}

export function enforced(constraints: Constraint[]): NonNullable<WriteDecision["constraints"]> {
  return constraints.flatMap((constraint) => {
    const { name, columns } = constraint;
    if (constraint.kind === "foreign key") return [];
    return constraint.kind === "check"
      ? { name, columns, condition: conditionSql(constraint) }
      : { name, columns, nullsNotDistinct: constraint.nullsNotDistinct };
  });
}

/**
 * Gives the write's target these constraints and no others. An earlier step must have created or altered the table.
 * The write fails unless its rows satisfy those in `verified`.
 */
export function constraintChange(constraints: Constraint[], verified: Constraint[] = []): Step {
  const value = { definitions: JSON.stringify(constraints), verified: enforced(verified) };
  return { kind: { case: "constraintChange", value } };
}

export function canBeKey(type: string): boolean {
  return parseType(type).kind === "scalar" && !/^(JSON|VARIANT|GEOMETRY)/.test(type);
}

export function primaryKeyColumns(constraints: Constraint[]): string[] {
  return constraints.find(({ kind }) => kind === "primary key")?.columns ?? [];
}

export function checksOn({ constraints }: TableShape, column: Column): Constraint[] {
  return constraints.filter(({ kind, columns }) => kind === "check" && columns.includes(column.name));
}

/** The constraints that another table can take over. `nameThere` gives nothing for a column that it lacks. */
export function movedConstraints(
  { columns, constraints }: TableShape,
  nameThere: (column: TableShape["columns"][number]) => string | undefined,
): Constraint[] {
  const names = new Map(columns.map((column) => [column.name, nameThere(column)]));
  return constraints.flatMap((constraint) => {
    const moved = constraint.columns.flatMap((name) => names.get(name) ?? []);
    return moved.length === constraint.columns.length ? { ...constraint, columns: moved } : [];
  });
}

export function foreignKeyWarnings(added: Constraint[]): string[] {
  return added.flatMap(({ kind, name }) =>
    kind === "foreign key" ? `The foreign key "${name}" is recorded, but not enforced.` : [],
  );
}
