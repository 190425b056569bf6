/** Makes up queries. Each has one right set of rows, in whatever order the engine meets its input. */
import type { Dice } from "./dice.ts";
import { condition, expression, expressionOf, joinCondition, type Scope, type Term } from "./expressions.ts";
import { isComparable, isExactNumber, type Type, typeNamed } from "./types.ts";

/** A table, or a query in brackets. Its columns' SQL is their bare names. */
export interface Relation {
  sql: string;
  columns: Term[];
  /** About how many it has at most. */
  rows: number;
}

export interface Context {
  dice: Dice;
  tables: Relation[];
  /** How much further queries may nest. */
  depth: number;
}

export const maxJoinedRows = 20_000;
const maxSubqueryRows = 500;
const bigint = typeNamed("BIGINT");

const deeper = (context: Context): Context => ({ ...context, depth: context.depth - 1 });
const listOf = (terms: Term[]): string => terms.map(({ sql }) => sql).join(", ");

export function aliased(dice: Dice, { sql, columns, rows }: Relation): Relation {
  const alias = dice.name("r");
  const qualified = columns.map((column) => ({ ...column, sql: `${alias}.${column.sql}` }));
  return { sql: `${sql} AS ${alias}`, columns: qualified, rows };
}

export function scopeOf({ dice, tables }: Context, { columns, rows }: Relation): Scope {
  const small = tables.filter((table) => table.rows <= maxSubqueryRows);
  const takesSubqueries = small.length > 0 && rows <= 10 * maxSubqueryRows;
  return { dice, columns, depth: 2, table: takesSubqueries ? () => aliased(dice, dice.pick(small)) : undefined };
}

function select(items: Term[], rest: string, rows: number, quantifier = ""): Relation {
  const list = items.map(({ sql }, index) => `${sql} AS v${index}`).join(", ");
  const columns = items.map(({ type }, index) => ({ sql: `v${index}`, type }));
  return { sql: `(SELECT ${quantifier}${list} ${rest})`, columns, rows };
}

function source(context: Context): Relation {
  const { dice, tables, depth } = context;
  return aliased(dice, depth > 0 && dice.chance(35) ? query(deeper(context)) : dice.pick(tables));
}

function joined(context: Context, left: Relation): Relation {
  const { dice } = context;
  const right = source(context);
  if (left.rows * right.rows > maxJoinedRows) return left;
  const plain = (columns: Term[]): Scope => ({ dice, columns, depth: 1 });
  const both = [...left.columns, ...right.columns];
  const key = (): string => joinCondition(plain(left.columns), plain(right.columns));
  const more = dice.pick(["", "", "", ` AND ${key()}`, ` OR ${key()}`, ` AND ${condition(plain(both))}`]);
  const kind = dice.pick(["INNER", "INNER", "LEFT", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI"]);
  const sql = `${left.sql} ${kind} JOIN ${right.sql} ON ${key()}${more}`;
  return /SEMI|ANTI/.test(kind) ? { ...left, sql } : { sql, columns: both, rows: left.rows * right.rows };
}

/** A FROM with its WHERE. */
function filtered(context: Context): { rest: string; scope: Scope; rows: number } {
  const { dice } = context;
  let from = source(context);
  while (dice.chance(35)) from = joined(context, from);
  const scope = scopeOf(context, from);
  const where = dice.chance(75) ? ` WHERE ${condition(scope)}` : "";
  return { rest: `FROM ${from.sql}${where}`, scope, rows: from.rows };
}

function projection(context: Context, fits?: (type: Type) => boolean): Relation {
  const { dice } = context;
  const { rest, scope, rows } = filtered(context);
  const items = dice.several(4, () => expression(scope, fits));
  const distinct = items.every(({ type }) => isComparable(type)) && dice.chance(20);
  return select(items, rest, rows, distinct ? "DISTINCT " : "");
}

/** Without its OVER or FILTER. Sums of floats are left out, since their order changes them. */
function aggregate(scope: Scope): Term {
  const { dice } = scope;
  const { sql, type } = expression(scope, (each) => isComparable(each) && each.family !== "nested");
  const distinct = dice.pick(["", "DISTINCT "]);
  return dice.first<Term>(
    () => ({ sql: "count(*)", type: bigint }),
    () => ({ sql: `count(${distinct}${sql})`, type: bigint }),
    () => ({ sql: `min(${sql})`, type }),
    () => ({ sql: `max(${sql})`, type }),
    () =>
      isExactNumber(type) && {
        sql: `sum(${distinct}TRY_CAST(${sql} AS DECIMAL(30,10)))`,
        type: typeNamed("DECIMAL(38,10)"),
      },
    () => type.family === "integer" && { sql: `sum(${distinct}${sql})`, type: { ...bigint, family: "opaque" } },
  );
}

function grouping(context: Context): Relation {
  const { dice } = context;
  const { rest, scope, rows } = filtered(context);
  const plain = { ...scope, table: undefined };
  const keys = dice.chance(35) ? [] : dice.several(2, () => expression({ ...plain, depth: 0 }, isComparable));
  const aggregates = dice.several(3, () => {
    const { sql, type } = aggregate(plain);
    return { sql: dice.chance(15) ? `${sql} FILTER (${condition(plain)})` : sql, type };
  });
  const by = dice.pick([listOf(keys), listOf(keys), `ROLLUP (${listOf(keys)})`]);
  const having = dice.chance(20) ? ` HAVING count(*) > ${dice.below(4)}` : "";
  return select([...keys, ...aggregates], `${rest}${keys.length > 0 ? ` GROUP BY ${by}` : ""}${having}`, rows);
}

function sorted(dice: Dice, terms: Term[]): string {
  return terms
    .map(({ sql }) => `${sql} ${dice.pick(["ASC", "DESC"])} NULLS ${dice.pick(["FIRST", "LAST"])}`)
    .join(", ");
}

function windowed(context: Context): Relation {
  const { dice } = context;
  const input = aliased(dice, projection(deeper(context), isComparable));
  const { columns } = input;
  const scope = { dice, columns, depth: 0 };
  const partition = (): string =>
    dice.chance(75) ? `PARTITION BY ${listOf(dice.several(2, () => dice.pick(columns)))}` : "";
  const over = (order: Term[]): string =>
    `OVER (${partition()} ${order.length > 0 ? `ORDER BY ${sorted(dice, order)}` : ""})`;
  // Rows that tie in all of their columns are alike, so it doesn't matter which comes first.
  if (dice.chance(40)) {
    const limit = dice.pick(["= 1", "<= 2", "< 4", "= 2", "> 1"]);
    return select(columns, `FROM ${input.sql} QUALIFY row_number() ${over(columns)} ${limit}`, input.rows);
  }
  const windows = dice.several(2, () => {
    const { sql, type } = aggregate(scope);
    const column = dice.pick(columns);
    return dice.pick([
      { sql: `${sql} ${over([])}`, type },
      { sql: `${sql} ${over([column])}`, type },
      { sql: `${dice.pick(["rank", "dense_rank"])}() ${over([column])}`, type: bigint },
      { sql: `first_value(${column.sql}) ${over(columns)}`, type: column.type },
    ]);
  });
  return select([...columns, ...windows], `FROM ${input.sql}`, input.rows);
}

function top(context: Context): Relation {
  const { dice } = context;
  const { sql, columns } = projection(context, isComparable);
  const rows = 1 + dice.below(12);
  const offset = dice.chance(25) ? ` OFFSET ${dice.below(5)}` : "";
  return { sql: `${sql.slice(0, -1)} ORDER BY ${sorted(dice, columns)} LIMIT ${rows}${offset})`, columns, rows };
}

function setOperation(context: Context): Relation {
  const { dice } = context;
  const left = projection(deeper(context), isComparable);
  const { rest, scope, rows } = filtered(deeper(context));
  const alike = left.columns.map(({ type }) => ({ sql: expressionOf(scope, type), type }));
  const operator = `${dice.pick(["UNION", "UNION", "INTERSECT", "EXCEPT"])}${dice.pick(["", " ALL"])}`;
  return {
    sql: `(${left.sql} ${operator} ${select(alike, rest, rows).sql})`,
    columns: left.columns,
    rows: left.rows + rows,
  };
}

function withCte(context: Context): Relation {
  const { dice } = context;
  const inner = query(deeper(context));
  const common = { ...inner, sql: dice.name("w") };
  const body = query({ ...deeper(context), tables: [common, common, dice.pick(context.tables)] });
  const how = dice.pick(["", "MATERIALIZED ", "NOT MATERIALIZED "]);
  return { ...body, sql: `(WITH ${common.sql} AS ${how}${inner.sql} FROM ${body.sql})` };
}

export function query(context: Context): Relation {
  const flat = [projection, projection, grouping, top];
  return context.dice.pick(context.depth > 0 ? [...flat, windowed, setOperation, withCte] : flat)(context);
}

/** Every value as text, which both engines spell alike. */
export function shown({ sql, columns }: Relation): string {
  return `SELECT ${columns.map((column) => `CAST(${column.sql} AS VARCHAR)`).join(", ")} FROM ${sql}`;
}
