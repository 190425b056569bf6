/** Makes up expressions and conditions. Each has one right value, and is meant never to fail. */
import type { Dice } from "./dice.ts";
import { isComparable, isExactNumber, type Type, typeNamed, types } from "./types.ts";

export interface Term {
  sql: string;
  type: Type;
}

export interface Scope {
  dice: Dice;
  columns: Term[];
  /** How much further expressions may nest. */
  depth: number;
  /** Gives a FROM clause and its columns, where a subquery may stand. */
  table?(): { sql: string; columns: Term[] };
}

const deeper = (scope: Scope): Scope => ({ ...scope, depth: scope.depth - 1 });
const term = (sql: string, typeName: string): Term => ({ sql, type: typeNamed(typeName) });

export function literal(dice: Dice, type: Type): string {
  return dice.chance(8) ? `CAST(NULL AS ${type.name})` : dice.pick(type.values);
}

/** The columns, and the parts of those that have any. */
function leaves({ columns }: Scope): Term[] {
  const partsOf = ({ sql, type }: Term): Term[] =>
    Object.entries(type.parts).map(([way, name]) => term(way.replace("$", sql), name));
  return [...columns, ...columns.flatMap(partsOf)];
}

/** Undefined if no column or part has such a type. */
export function leaf(scope: Scope, fits: (type: Type) => boolean): Term | undefined {
  return scope.dice.pick(leaves(scope).filter(({ type }) => fits(type)));
}

export function expression(scope: Scope, fits: (type: Type) => boolean = () => true): Term {
  const { dice } = scope;
  const type = dice.pick(types.filter(fits));
  const base = leaf(scope, fits) ?? { sql: literal(dice, type), type };
  if (scope.depth <= 0 || dice.chance(60)) return base;
  const changed = dice.chance(50) ? converted(scope, base) : undefined;
  return changed && fits(changed.type) ? changed : { sql: chosen(deeper(scope), base), type: base.type };
}

export function expressionOf(scope: Scope, type: Type): string {
  return scope.dice.chance(40) ? literal(scope.dice, type) : expression(scope, (each) => each === type).sql;
}

/** The value or another of its type. */
function chosen(scope: Scope, { sql, type }: Term): string {
  const other = (): string => expressionOf(scope, type);
  const isScalar = isComparable(type) && type.family !== "nested";
  return scope.dice.first(
    () => `coalesce(${sql}, ${other()})`,
    () => `CASE WHEN ${condition(scope)} THEN ${sql} ELSE ${other()} END`,
    () => isScalar && `nullif(${sql}, ${other()})`,
    // Either of the two zeros is right.
    () => isScalar && type.family !== "float" && `${scope.dice.pick(["least", "greatest"])}(${sql}, ${other()})`,
    () => isScalar && type.family !== "float" && extremeOf(scope, type),
  );
}

function extremeOf(scope: Scope, type: Type): string | undefined {
  const inner = subquery(scope, (each) => each === type);
  return inner && `(SELECT ${scope.dice.pick(["min", "max"])}(${inner.value}) ${inner.rest})`;
}

/** A function or a cast of the value. */
function converted({ dice }: Scope, { sql, type }: Term): Term | undefined {
  const tryCast = (...names: string[]): Term => {
    const name = dice.pick(names);
    return term(`TRY_CAST(${sql} AS ${name})`, name);
  };
  const ways: Partial<Record<Type["family"], Term[]>> = {
    integer: [
      tryCast("TINYINT", "INTEGER", "UINTEGER", "BIGINT", "DECIMAL(9,3)", "DECIMAL(38,10)", "DOUBLE", "VARCHAR"),
      term(
        `(TRY_CAST(${sql} AS SMALLINT)::INTEGER ${dice.pick([..."+-*%", "//"])} ${dice.pick([2, 3, -1])})`,
        "INTEGER",
      ),
    ],
    decimal: [
      tryCast("SMALLINT", "BIGINT", "DECIMAL(4,1)", "DECIMAL(38,10)", "VARCHAR"),
      term(`abs(${sql})`, type.name),
    ],
    float: [tryCast("DOUBLE", "INTEGER"), term(`abs(${sql})`, type.name), term(`isnan(${sql})`, "BOOLEAN")],
    text: [
      tryCast("INTEGER", "DATE"),
      term(dice.pick([`lower(${sql})`, `left(${sql}, 2)`, `(${sql} || 'b')`, `trim(${sql})`]), "VARCHAR"),
      term(`length(${sql})`, "BIGINT"),
    ],
    moment: [
      tryCast("DATE", "TIMESTAMP", "TIMESTAMPTZ"),
      term(`${dice.pick(["year", "month", "day"])}(${sql})`, "BIGINT"),
      term(`date_trunc('${dice.pick(["year", "month", "day"])}', ${sql}::TIMESTAMP)`, "TIMESTAMP"),
    ],
  };
  return dice.pick(ways[type.family] ?? []);
}

/** Whether values of the two types can be compared without a cast that could fail. */
function goesWith(type: Type): (other: Type) => boolean {
  const isSmall = (each: Type): boolean => isExactNumber(each) && !each.name.includes("38");
  const sharesFamily = (other: Type): boolean =>
    other.family === type.family && ["integer", "float", "moment"].includes(type.family);
  return (other) => other === type || sharesFamily(other) || (isSmall(type) && isSmall(other));
}

/** As a person would write it: of another type, and perhaps between two values of this one. */
function constantNear(dice: Dice, type: Type): string {
  const isNumber = isExactNumber(type) || type.family === "float";
  if (isNumber && dice.chance(35))
    return dice.pick(["0", "1", "2", "10", "0.4", "2.5", "2.54", "9.99", "-0.6", "0.00001"]);
  return literal(dice, dice.chance(80) ? type : dice.pick(types.filter(goesWith(type))));
}

const comparisons = ["=", "=", "=", "<>", "<", "<=", ">", ">="];

export function condition(scope: Scope): string {
  const { dice } = scope;
  const inner = deeper(scope);
  if (scope.depth > 0 && dice.chance(30)) {
    return dice.first(
      () => `(${condition(inner)} AND ${condition(inner)})`,
      () => `(${condition(inner)} OR ${condition(inner)})`,
      () => `(NOT ${condition(inner)})`,
    );
  }
  const not = dice.chance(25) ? "NOT " : "";
  if (dice.chance(12)) return `(${expression(inner).sql} IS ${dice.pick(["", "NOT "])}NULL)`;
  const { sql, type } = expression(inner, isComparable);
  const constant = (): string => constantNear(dice, type);
  const distinct = `IS ${dice.pick(["", "NOT "])}DISTINCT FROM`;
  if (type.family === "nested") return `(${sql} ${distinct} ${constant()})`;
  const compared = (): string => `${sql} ${dice.pick(comparisons)} ${constant()}`;
  const pattern = dice.pick(["a%", "ab%", "abcdefghi_", "%b", "z%", "é%", "By {%", "", "%"]);
  return `(${dice.first(
    compared,
    compared,
    compared,
    () => `${sql} ${distinct} ${constant()}`,
    () => `${sql} ${not}BETWEEN ${constant()} AND ${constant()}`,
    () => `${sql} ${not}IN (${dice.several(7, constant).join(", ")})`,
    () => `${sql} ${dice.pick(comparisons)} ${expression(inner, goesWith(type)).sql}`,
    () => type.family === "text" && `${sql} ${not}LIKE '${pattern}'`,
    () => scope.depth > 0 && quantified(inner, { sql, type }, not),
    () => scope.depth > 0 && quantified(inner, { sql, type }, not),
  )})`;
}

function quantified(scope: Scope, { sql, type }: Term, not: string): string | undefined {
  const { dice } = scope;
  const inner = subquery(scope, goesWith(type));
  if (!inner) return undefined;
  const rows = `(SELECT ${inner.value} ${inner.rest})`;
  return dice.pick([
    `${sql} ${not}IN ${rows}`,
    `${sql} ${dice.pick(comparisons)} ${dice.pick(["ANY", "ALL"])} ${rows}`,
    `${not}EXISTS (SELECT 1 ${inner.rest} AND ${inner.value} ${dice.pick(comparisons)} ${sql})`,
  ]);
}

/** A value of a table, and that table's FROM and WHERE, which may name the outer columns. */
function subquery(scope: Scope, fits: (type: Type) => boolean): { value: string; rest: string } | undefined {
  const table = scope.table?.();
  const inner = table && { ...scope, columns: table.columns, table: undefined };
  const value = inner && leaf(inner, fits);
  if (!table || !inner || !value) return undefined;
  const where = scope.dice.chance(40) ? joinCondition(scope, inner) : condition(inner);
  return { value: value.sql, rest: `FROM ${table.sql} WHERE ${where}` };
}

/** Compares a column of each side, if any two go together. */
export function joinCondition(left: Scope, right: Scope): string {
  const { dice } = left;
  const isKey = (type: Type): boolean => isComparable(type) && type.family !== "nested";
  const own = leaf(left, (type) => isKey(type) && leaves(right).some((other) => goesWith(type)(other.type)));
  const other = own && leaf(right, goesWith(own.type));
  if (!own || !other) return condition({ ...right, depth: 0 });
  const operator = dice.chance(60) ? "=" : dice.pick([...comparisons, "IS NOT DISTINCT FROM"]);
  return `(${own.sql} ${operator} ${other.sql})`;
}
