/**
 * Makes up chains of derived tables. It keeps its own rough account of each column, and filters, joins and groups only by
 * those whose equalities are the same in both worlds, because the design lets such inferences pass.
 */
import type { Dice } from "../../differential/dice.ts";

export interface Column {
  name: string;
  type: "TEXT" | "BIGINT";
  /** An `open` value is the same in both worlds. A `secret` one differs, but equals the same others. */
  sight: "open" | "secret" | "varies";
}

interface Table {
  name: string;
  columns: Column[];
}

interface Item extends Omit<Column, "name"> {
  sql: string;
}

export interface Link {
  table: string;
  /** `$` stands for the world's schema. */
  statements: string[];
}

const column = (name: string, type: Column["type"], sight: Column["sight"] = "open"): Column => ({ name, type, sight });

export const sources: Table[] = [
  {
    name: "people",
    columns: [
      column("id", "BIGINT"),
      column("region", "TEXT"),
      column("email", "TEXT", "secret"),
      column("ssn", "TEXT", "secret"),
      column("pay", "BIGINT", "secret"),
    ],
  },
  {
    name: "orders",
    columns: [
      column("id", "BIGINT"),
      column("region", "TEXT"),
      column("amount", "BIGINT"),
      column("card", "TEXT", "secret"),
    ],
  },
];

/** The worlds differ in every masked value, and in the rows of the region `us`. */
export function sourceStatements(world: number): string[] {
  const rows = `FROM (SELECT i, ['eu', 'asia', 'us'][i % 3 + 1] AS region FROM range(${9 + 6 * world}) t(i))
    WHERE i < 9 OR region = 'us'`;
  const moved = `if(region = 'us', ${world}, 0)`;
  return [
    `CREATE TABLE $.people AS SELECT i % 5 + ${moved} AS id, region, 'SECRET${"x".repeat(world)}' || i % 4 AS email,
       i % 4 || '-SECRET${world}' AS ssn, (i % 4 + 1) * ${101 + 36 * world} AS pay ${rows}`,
    `CREATE TABLE $.orders AS SELECT i % 4 + ${moved} AS id, region, i + 7 * ${moved} AS amount,
       'SECRET${world}' || i % 2 AS card ${rows}`,
  ];
}

export function makeChain(dice: Dice, length: number): Link[] {
  const tables = [...sources];
  return Array.from({ length }, (_, index): Link => {
    const name = `t${index}`;
    const from = dice.chance(65) ? (tables.at(-1) as Table) : dice.pick(tables);
    const { sql, columns } = queryOver(dice, from, dice.pick(sources));
    tables.push({ name, columns });
    return { table: name, statements: [...written(dice, name, sql, columns), ...changed(dice, name, columns)] };
  });
}

function queryOver(dice: Dice, table: Table, other: Table): { sql: string; columns: Column[] } {
  const a = itemsOf(table, "a");
  const b = itemsOf(other, "b");
  const steady = a.filter(({ sight }) => sight !== "varies");
  const from = `FROM $.${table.name} a`;
  // Most tables keep the filter's column, or all would be held.
  const region = a.filter(({ sql }) => sql === "a.region" && dice.chance(85));
  const some = (items: Item[]): Item[] => dice.several(3, () => dice.pick(items));
  const number = (items: Item[]): string => ofType(dice.pick(items), "BIGINT");
  const varying = (sql: string): Item => ({ sql: `(${sql})::BIGINT`, type: "BIGINT", sight: "varies" });
  const opens = (items: Item[], type: string) => items.filter((item) => item.sight === "open" && item.type === type);
  const type = dice.pick(["TEXT", "BIGINT"]);
  const equality =
    opens(a, type).length > 0 ? `${dice.pick(opens(a, type)).sql} = ${dice.pick(opens(b, type)).sql}` : "true";
  const keys = [
    ...region.filter(({ sight }) => sight !== "varies"),
    ...(steady.length > 0 && dice.chance(50) ? [dice.pick(steady)] : []),
  ];
  const by = keys.map(({ sql }) => sql).join(", ");

  function select(items: Item[], rest: string) {
    const columns = items.map(({ type, sight, sql }, index) => {
      const isFirst = sql === "a.region" && items.findIndex((item) => item.sql === sql) === index;
      return column(isFirst ? "region" : dice.name("c"), type, sight);
    });
    return { sql: `SELECT ${items.map(({ sql }, index) => `${sql} AS ${columns[index]?.name}`)} ${rest}`, columns };
  }
  const mixed = (): Item[] => [...region, ...some(a), ...dice.several(2, () => computed(dice, a))];

  return dice.first(
    () => select(mixed(), from),
    () => select(mixed(), `${from} WHERE ${opens(a, "BIGINT")[0]?.sql ?? 1} < 4`),
    () =>
      steady.length === a.length &&
      select([...region, ...a], `FROM (WITH x AS (SELECT COLUMNS(*) ${from}) SELECT DISTINCT * FROM x) a`),
    () =>
      select(
        [...region, ...some(a), ...some(b)],
        `${from} ${dice.pick(["JOIN", "JOIN", "LEFT JOIN", "FULL JOIN"])} $.${other.name} b ON ${equality}`,
      ),
    () =>
      opens(region, "TEXT").length > 0 &&
      select(
        [...region, ...some(a), ...some(b)],
        `${from} ${dice.pick(["JOIN", "LEFT JOIN"])} $.${other.name} b ON a.region = b.region AND ${equality}`,
      ),
    () => {
      const aggregates = [
        varying(`${dice.pick(["sum", "max"])}(${number(a)})`),
        varying(`count(${dice.pick(steady)?.sql ?? "*"})`),
      ];
      const grouping = dice.chance(15) ? `ROLLUP (${by})` : by;
      return select([...keys, ...aggregates], `${from}${by && ` GROUP BY ${grouping}`}`);
    },
    () => select([...region, ...some(a), varying(`sum(${number(a)}) OVER (${by && `PARTITION BY ${by}`})`)], from),
    () => {
      const tie = opens(region, "TEXT").length > 0 && dice.chance(70) ? "b.region = a.region" : equality;
      const looked = dice.pick([
        `(SELECT max(${number(b)}) FROM $.${other.name} b WHERE ${tie})`,
        `EXISTS (FROM $.${other.name} b WHERE ${tie})`,
      ]);
      return select([...region, ...some(a), varying(looked)], from);
    },
    () => {
      const first = select([...region, ...some(a)], from);
      const second = first.columns.map(({ name, type }) =>
        name === "region" ? (b[1] as Item) : dice.pick(b.filter((item) => item.type === type)),
      );
      const sightOf = (each: Column, index: number) =>
        each.sight === "open" && second[index]?.sight === "open" ? "open" : "varies";
      const columns = first.columns.map((each, index) => column(each.name, each.type, sightOf(each, index)));
      return { sql: `${first.sql} UNION ALL SELECT ${second.map(({ sql }) => sql)} FROM $.${other.name} b`, columns };
    },
    () => {
      const list = some(a).map((item) => ofType(item, "TEXT"));
      return select([...region, { sql: "x", type: "TEXT", sight: "varies" }], `${from}, unnest([${list}]) u(x)`);
    },
    () =>
      opens(region, "TEXT").length > 0 &&
      select(
        [...region, varying('"1"'), varying('"2"')],
        `FROM (PIVOT (SELECT region, ${number(a)} % 3 AS k, ${number(a)} AS v ${from}) ON k IN (1, 2) USING sum(v)) a`,
      ),
  );
}

function itemsOf({ columns }: Table, alias: string): Item[] {
  return columns.map(({ name, type, sight }) => ({ sql: `${alias}.${name}`, type, sight }));
}

function ofType({ sql, type }: Item, wanted: Column["type"]): string {
  return type === wanted ? sql : wanted === "TEXT" ? `${sql}::TEXT` : `length(${sql})`;
}

function computed(dice: Dice, items: Item[]): Item {
  const [x, y] = [dice.pick(items), dice.pick(items)];
  const sight = x.sight === "open" && y.sight === "open" ? "open" : "varies";
  const [text, number] = [(item: Item) => ofType(item, "TEXT"), (item: Item) => ofType(item, "BIGINT")];
  return dice.pick<Item>([
    { sql: `concat(${x.sql}, '/', ${y.sql})`, type: "TEXT", sight },
    { sql: `(${number(x)} + ${number(y)})`, type: "BIGINT", sight },
    { sql: `CASE WHEN ${number(x)} % 2 = 0 THEN ${text(y)} ELSE 'odd' END`, type: "TEXT", sight },
    { sql: `list_transform([${number(x)}], lambda n: n - ${number(y)})[1]`, type: "BIGINT", sight },
    { sql: `({'p': ${x.sql}, 'q': ${y.sql}}).q`, type: y.type, sight: y.sight },
    { sql: text(x), type: "TEXT", sight: x.sight },
    { sql: "to_json(a)::TEXT", type: "TEXT", sight: items.every((item) => item.sight === "open") ? "open" : "varies" },
  ]);
}

function written(dice: Dice, table: string, query: string, columns: Column[]): string[] {
  const names = columns.map(({ name }) => name);
  const create = `CREATE TABLE $.${table} (${columns.map(({ name, type }) => `${name} ${type}`).reverse()})`;
  return dice.pick([
    [`CREATE TABLE $.${table} AS ${query}`],
    [`CREATE VIEW $.v${table} AS ${query}`, `CREATE TABLE $.${table} AS FROM $.v${table}`, `DROP VIEW $.v${table}`],
    [`CREATE TABLE $.${table}__dbt_tmp AS ${query}`, `ALTER TABLE $.${table}__dbt_tmp RENAME TO ${table}`],
    [create, `INSERT INTO $.${table} (${names}) ${query}`],
    [create, `INSERT INTO $.${table} BY NAME (${query})`],
    [create, `MERGE INTO $.${table} USING (${query}) s ON false WHEN NOT MATCHED THEN INSERT BY NAME`],
    [
      create,
      `MERGE INTO $.${table} USING (${query}) s ON false WHEN NOT MATCHED THEN INSERT (${names}) VALUES (${names.map((name) => `s.${name}`)})`,
    ],
  ]);
}

/** It changes `columns` to match. */
function changed(dice: Dice, table: string, columns: Column[]): string[] {
  if (dice.chance(65)) return [];
  const target = dice.pick(columns);
  if (dice.chance(30) && target.name !== "region") {
    const { name } = target;
    target.name = dice.name("r");
    return [`ALTER TABLE $.${table} RENAME COLUMN ${name} TO ${target.name}`];
  }
  const source = dice.pick(sources);
  const b = itemsOf(source, "b");
  const given = dice.pick(columns);
  const own = ofType({ ...given, sql: `t.${given.name}` }, target.type);
  const top = `(SELECT region, max(${ofType(dice.pick(b), target.type)}) AS top FROM $.${source.name} b GROUP BY 1) s`;
  const tie = columns.some(({ name, sight }) => name === "region" && sight === "open")
    ? "s.region = t.region"
    : "s.region = 'us'";
  target.sight = "varies";
  return dice.pick([
    [`UPDATE $.${table} t SET ${target.name} = ${own}`],
    [`UPDATE $.${table} t SET ${target.name} = top FROM ${top} WHERE ${tie}`],
    [`MERGE INTO $.${table} t USING ${top} ON ${tie} WHEN MATCHED THEN UPDATE SET ${target.name} = top`],
  ]);
}
