/** Makes up tables, and what happens to them. */
import type { Dice } from "./dice.ts";
import { condition, expressionOf, joinCondition, literal, type Term } from "./expressions.ts";
import { aliased, maxJoinedRows, type Relation, scopeOf } from "./queries.ts";
import { isComparable, type Type, typeNamed, types } from "./types.ts";

/** Its first column is `id`, which no two rows of one insert share. */
export interface Table extends Relation {
  nextId: number;
  /** The columns that it has been partitioned by, which then stay as they are. */
  keys: Term[];
}

/** A statement for every side, or something that changes no row and that only a lake does. */
export type Change =
  | { sql: string; counted?: boolean }
  | { arrange: string }
  | { upkeep: "compact" | "rewrite"; table: string }
  | { upkeep: "cluster"; table: string; column: string };

export interface World {
  dice: Dice;
  schema: string;
  tables: Table[];
  /** The most rows that one insert adds. */
  batch: number;
}

const others = ({ columns }: Table): Term[] => columns.slice(1);
const unpartitioned = (table: Table): Term[] => others(table).filter((column) => !table.keys.includes(column));

/** Half the time a type that is already in use, so that tables can be joined. */
function newColumn({ dice, tables }: World): Term {
  const inUse = tables.flatMap(others).map(({ type }) => type);
  return { sql: dice.name("c"), type: dice.pick(inUse.length > 0 && dice.chance(40) ? inUse : types) };
}

export function createTable(world: World): Change {
  const { dice, schema, tables } = world;
  const id = { sql: "id", type: typeNamed("INTEGER") };
  const columns = [id, ...Array.from({ length: 5 }, () => newColumn(world))];
  const table = { sql: `${schema}.${dice.name("t")}`, columns, rows: 0, nextId: 0, keys: [] };
  tables.push(table);
  return { sql: `CREATE TABLE ${table.sql} (${columns.map(({ sql, type }) => `${sql} ${type.name}`).join(", ")})` };
}

/** Few distinct values, so that the file gets narrow bounds, dictionaries and bloom filters. */
function newRows({ dice, batch }: World, table: Table, firstId: number): string {
  const count = dice.pick([1, 3, 12, 30, batch]);
  const columnOf = (type: Type): string => {
    const values = dice.several(4, () => literal(dice, type));
    const arms = values.map((value, index) => `WHEN ${index} THEN ${value}`);
    return `CASE range // ${dice.pick([1, 2, Math.ceil(count / 2)])} % ${values.length} ${arms.join(" ")} END`;
  };
  table.nextId = Math.max(table.nextId, firstId + count);
  table.rows += count;
  const list = others(table).map(({ sql, type }) => `${columnOf(type)} AS ${sql}`);
  return `SELECT CAST(range + ${firstId} AS INTEGER) AS id, ${list.join(", ")} FROM range(${count})`;
}

export function insert(world: World, table: Table): Change {
  return { sql: `INSERT INTO ${table.sql} ${newRows(world, table, table.nextId)}`, counted: true };
}

function insertValues({ dice }: World, table: Table): Change {
  const given = others(table).filter(() => dice.chance(70));
  const values = [table.nextId++, ...given.map(({ type }) => literal(dice, type))];
  table.rows++;
  const names = ["id", ...given.map(({ sql }) => sql)];
  return { sql: `INSERT INTO ${table.sql} (${names.join(", ")}) VALUES (${values.join(", ")})`, counted: true };
}

function target({ dice, tables }: World, table: Table) {
  const relation = aliased(dice, table);
  return { ...relation, scope: scopeOf({ dice, tables, depth: 0 }, relation) };
}

function update(world: World, table: Table): Change {
  const { sql, scope } = target(world, table);
  const columns = new Set(world.dice.several(2, () => world.dice.pick(others(table))));
  const set = [...columns].map((column) => `${column.sql} = ${expressionOf(scope, column.type)}`);
  return { sql: `UPDATE ${sql} SET ${set.join(", ")} WHERE ${condition(scope)}`, counted: true };
}

function remove(world: World, table: Table): Change {
  const { sql, scope } = target(world, table);
  // Most conditions hold for all rows or for none.
  const some = world.dice.pick(["", " AND id % 2 = 0", " AND id % 3 = 1"]);
  return { sql: `DELETE FROM ${sql} WHERE ${condition(scope)}${some}`, counted: true };
}

function merge(world: World, table: Table): Change {
  const { dice } = world;
  const { sql, columns, scope } = target(world, table);
  const rows = newRows(world, table, dice.below(table.nextId + 1));
  const column = dice.pick(others(table)).sql;
  const when = dice.chance(50) ? ` AND ${condition({ ...scope, table: undefined })}` : "";
  const action = dice.pick([
    `WHEN MATCHED${when} THEN UPDATE SET ${column} = s.${column}`,
    `WHEN MATCHED${when} THEN UPDATE`,
    `WHEN MATCHED${when} THEN DELETE`,
    `WHEN NOT MATCHED BY SOURCE AND ${columns[0]?.sql} % 3 = 0${when} THEN DELETE`,
  ]);
  const insertion = dice.chance(70) ? " WHEN NOT MATCHED THEN INSERT" : "";
  const on = `s.id = ${columns[0]?.sql}${dice.chance(30) ? ` AND ${condition({ ...scope, table: undefined })}` : ""}`;
  return { sql: `MERGE INTO ${sql} USING (${rows}) s ON ${on} ${action}${insertion}`, counted: true };
}

function removeJoined(world: World, table: Table): Change | undefined {
  const { sql, scope } = target(world, table);
  const other = target(world, world.dice.pick(world.tables));
  if (table.rows * other.rows > maxJoinedRows) return undefined;
  const where = `${joinCondition(scope, other.scope)} AND ${scope.columns[0]?.sql} % 3 = 0`;
  return { sql: `DELETE FROM ${sql} USING ${other.sql} WHERE ${where}`, counted: true };
}

function widen({ dice }: World, table: Table): Change | undefined {
  const column = dice.pick(unpartitioned(table).filter(({ type }) => type.widensTo.length > 0));
  if (!column) return undefined;
  column.type = typeNamed(dice.pick(column.type.widensTo));
  return { sql: `ALTER TABLE ${table.sql} ALTER ${column.sql} TYPE ${column.type.name}` };
}

function addColumn(world: World, table: Table): Change {
  const column = newColumn(world);
  table.columns.push(column);
  const takesDefault = isComparable(column.type) && column.type.family !== "nested";
  const initial = takesDefault && world.dice.chance(50) ? ` DEFAULT ${world.dice.pick(column.type.values)}` : "";
  return { sql: `ALTER TABLE ${table.sql} ADD COLUMN ${column.sql} ${column.type.name}${initial}` };
}

function dropColumn({ dice }: World, table: Table): Change | undefined {
  const column = dice.pick(unpartitioned(table));
  if (!column || table.columns.length < 5) return undefined;
  table.columns = table.columns.filter((each) => each !== column);
  return { sql: `ALTER TABLE ${table.sql} DROP COLUMN ${column.sql}` };
}

function rename({ dice, schema }: World, table: Table): Change {
  const alter = `ALTER TABLE ${table.sql} RENAME`;
  if (dice.chance(30)) {
    const name = dice.name("t");
    table.sql = `${schema}.${name}`;
    return { sql: `${alter} TO ${name}` };
  }
  const column = dice.pick(others(table));
  const old = column.sql;
  column.sql = dice.name("c");
  return { sql: `${alter} COLUMN ${old} TO ${column.sql}` };
}

const isKey = ({ type }: Term): boolean => isComparable(type) && type.family !== "nested";

function partition({ dice }: World, table: Table): Change | undefined {
  const column = dice.pick(others(table).filter(isKey));
  if (!column) return undefined;
  if (table.keys.length > 0 && dice.chance(30)) return { arrange: `ALTER TABLE ${table.sql} RESET PARTITIONED BY` };
  table.keys.push(column);
  const { sql, type } = column;
  const byTime = type.family === "moment" ? [`year(${sql})`, `month(${sql})`] : [];
  const hashed = /^(INTEGER|BIGINT|VARCHAR|DATE|DECIMAL\(1?\d,\d\)|DOUBLE|BLOB)$/.test(type.name)
    ? [`bucket(3, ${sql})`]
    : [];
  const key = dice.pick([...(type.name === "BLOB" ? [] : [sql]), "bucket(2, id)", ...byTime, ...hashed]);
  return { arrange: `ALTER TABLE ${table.sql} SET PARTITIONED BY (${key})` };
}

function upkeep({ dice }: World, table: Table): Change {
  if (dice.chance(70)) return { upkeep: "compact", table: table.sql };
  const column = dice.pick(table.columns.filter(isKey)).sql;
  return dice.chance(50) ? { upkeep: "rewrite", table: table.sql } : { upkeep: "cluster", table: table.sql, column };
}

const writes = [insert, insert, insert, insertValues, update, update, remove, removeJoined, merge];
const alterations = [widen, widen, addColumn, dropColumn, rename, partition, upkeep, upkeep];

/** Changes `table` to what it will be afterwards. */
export function nextChange(world: World, table: Table): Change {
  return world.dice.first(...[...writes, ...alterations].map((change) => () => change(world, table)));
}
