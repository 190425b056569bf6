/** Generates the life of a table: definitions with odd names and nested types, and writes between them. */
import { type Field, partsOf, printType, quoteName, type SqlType, scalar } from "@lakehouse/sql";

/** Gives a whole number below its argument. */
export type Chance = (below: number) => number;

export interface Move {
  sql: string;
  /** What plain DuckDB runs instead. It has no partitions, for one. */
  plain?: string[];
  /** The table's name afterwards. */
  renamedTo?: string;
}

const names = [
  ...["a", "b", "c", "A", "x y", " ", "a.b", 'q"q', '"', "it's", "back\\", "%s", "%d%", "$1", "?", "*", ";--", "{x}"],
  ...["line\nbreak", "é", "É", "名前", "😀", "1", "select", "NULL", "default", "unique", "a,b", "a=b", "../up"],
  ...["element", "key", "value", "list", "key_value", "metadata", "typed_value", "long".repeat(40)],
  ...["rowid", "row_id", "snapshot_id", "begin_snapshot", "file_row_number", "file_index", "__duckdb_field_id"],
];

const values: Record<string, string[]> = {
  BOOLEAN: ["true", "false"],
  TINYINT: ["-128", "7"],
  INTEGER: ["0", "-1", "2147483647", "1 + 1"],
  BIGINT: ["9007199254740993", "-5"],
  UINTEGER: ["4294967295", "3"],
  "DECIMAL(9,2)": ["1.25", "-0.01"],
  "DECIMAL(30,4)": ["12345678901234567890.1234", "2"],
  DOUBLE: ["0.1e0", "'inf'", "1e300"],
  VARCHAR: ["''", "'NULL'", "'it''s'", "'a\\'", "'%s'", "'é😀'", "upper('x')", "' [a, b] '", "'a' || chr(0)"],
  JSON: [`'{"a": 1}'`, "'[]'"],
  BLOB: ["'\\x00\\xFF'", "''", "'''a'"],
  UUID: ["'00000000-0000-0000-0000-000000000001'"],
  DATE: ["'2024-02-29'", "'infinity'", "'0044-03-15 (BC)'"],
  TIME: ["'23:59:59.999999'"],
  TIMESTAMP: ["'2024-01-01 01:02:03.456789'", "'-infinity'"],
  TIMESTAMP_NS: ["'2024-01-01 01:02:03.456789123'"],
  "TIMESTAMP WITH TIME ZONE": ["'2024-01-01 01:02:03+05:30'"],
  GEOMETRY: ["'POINT (1 2)'"],
  VARIANT: ["42", "'42'", "[1, 2]", "{'k': 'v'}"],
};

const wider: Record<string, string | undefined> = {
  TINYINT: "INTEGER",
  INTEGER: "BIGINT",
  UINTEGER: "BIGINT",
  BIGINT: "DECIMAL(30,4)",
  "DECIMAL(9,2)": "DECIMAL(30,4)",
};

export function createMoves(chance: Chance) {
  const oneOf = <T>(choices: T[]): T => choices[chance(choices.length)] as T;
  const some = <T>(most: number, make: () => T): T[] => Array.from({ length: 1 + chance(most) }, make);

  function fields(most: number, depth: number): Field[] {
    const made = some(most, () => ({ name: oneOf(names), type: type(depth) }));
    return [...new Map(made.map((field) => [field.name.toLowerCase(), field])).values()];
  }

  function type(depth: number): SqlType {
    const kind = depth < 3 ? chance(7 + 2 * depth) : 9;
    if (kind < 2) return { kind: "struct", fields: fields(2, depth + 1) };
    if (kind === 2) return { kind: "list", element: type(depth + 1) };
    if (kind === 3) return { kind: "map", key: scalar(oneOf(["VARCHAR", "INTEGER"])), value: type(depth + 1) };
    return scalar(oneOf(Object.keys(values).filter((name) => depth === 0 || name !== "VARIANT")));
  }

  function value(of: SqlType, mayBeNull = true): string {
    if (mayBeNull && chance(7) === 0) return "NULL";
    if (of.kind === "scalar") return `CAST(${oneOf(values[of.text] ?? ["1"])} AS ${of.text})`;
    if (of.kind === "list") return `[${some(2, () => value(of.element))}]`;
    if (of.kind === "map") return `MAP {${value(of.key, false)}: ${value(of.value)}}`;
    return `struct_pack(${of.fields.map((field) => `${quoteName(field.name)} := ${value(field.type)}`)})`;
  }

  /** Plain DuckDB would keep a typed NULL as a default, and a lake takes it for none. */
  function typed(of: SqlType): string {
    const made = value(of);
    return made === "NULL" ? made : `CAST(${made} AS ${printType(of)})`;
  }

  const orDefault = (of: SqlType): string => (chance(4) === 0 ? "DEFAULT" : typed(of));

  function defined({ name, type: of }: Field): string {
    const given = chance(2) === 0 ? typed(of) : "NULL";
    return `${quoteName(name)} ${printType(of)}${given === "NULL" ? "" : ` DEFAULT ${given}`}`;
  }

  /** Every column, and all that is in it. */
  function paths(within: Field[]): { path: string[]; type: SqlType }[] {
    return within.flatMap(({ name, type: of }) => [
      { path: [name], type: of },
      ...paths(partsOf(of)).map((inner) => ({ ...inner, path: [name, ...inner.path] })),
    ]);
  }

  function widened(of: SqlType): SqlType {
    if (of.kind === "scalar") return scalar(wider[of.text] ?? of.text);
    if (of.kind === "list") return { ...of, element: widened(of.element) };
    if (of.kind === "map") return { ...of, value: widened(of.value) };
    const kept = of.fields.map((field) => ({ ...field, type: widened(field.type) }));
    return { ...of, fields: chance(2) === 0 ? kept : [...kept, { name: `new${kept.length}`, type: type(2) }] };
  }

  function create(table: string): Move {
    const columns = fields(4, 0).map((field) => `${defined(field)}${chance(5) === 0 ? " NOT NULL" : ""}`);
    return { sql: `CREATE TABLE ${table} (${columns.join(", ")})` };
  }

  function write(table: string, columns: Field[]): Move {
    const given = [...new Set(some(columns.length + 1, () => oneOf(columns)))];
    const list = given.map(({ name }) => quoteName(name)).join(", ");
    const row = (): string => `(${given.map((column) => orDefault(column.type))})`;
    const query = `SELECT ${given.map((column) => `${typed(column.type)} AS ${quoteName(column.name)}`)}`;
    const { name, type: of } = oneOf(columns);
    const merge = `MERGE INTO ${table} USING (${query}) ON false WHEN NOT MATCHED THEN INSERT`;
    const writes = [
      () => `INSERT INTO ${table} (${list}) VALUES ${some(3, row)}`,
      () => `INSERT INTO ${table} VALUES (${columns.map((column) => orDefault(column.type))})`,
      () => `INSERT INTO ${table} (${list}) ${query}`,
      () => `INSERT INTO ${table} BY NAME ${query}`,
      () => `INSERT INTO ${table} DEFAULT VALUES`,
      () => `${merge} BY NAME`,
      () => `${merge} (${list}) VALUES ${row()}`,
      () => `UPDATE ${table} SET ${quoteName(name)} = ${orDefault(of)} WHERE ${quoteName(name)} IS NULL`,
      () => `DELETE FROM ${table} WHERE ${quoteName(name)} IS NULL`,
    ];
    return { sql: oneOf(writes)() };
  }

  /** Plain DuckDB loses or fails on some nested defaults of a new column, so there it is filled by itself. */
  function addColumn(table: string, { name, type: of }: Field, notNull: boolean): Move {
    const column = quoteName(name);
    const add = `ALTER TABLE ${table} ADD COLUMN ${column} ${printType(of)}`;
    const given = chance(3) === 0 ? undefined : typed(of);
    const alterColumn = `ALTER TABLE ${table} ALTER ${column}`;
    const fill = given ? [`${alterColumn} SET DEFAULT ${given}`, `UPDATE ${table} SET ${column} = ${given}`] : [];
    return {
      sql: `${add}${given ? ` DEFAULT ${given}` : ""}${notNull ? " NOT NULL" : ""}`,
      plain: [add, ...fill, ...(notNull ? [`${alterColumn} SET NOT NULL`] : [])],
    };
  }

  function alter(table: string, columns: Field[]): Move {
    const change = (clause: string): Move => ({ sql: `ALTER TABLE ${table} ${clause}` });
    const column = oneOf(columns);
    const name = quoteName(column.name);
    const all = paths(columns);
    const anywhere = quoteName(...oneOf(all).path);
    const structs = all.filter((each) => each.type.kind === "struct");
    const parent = oneOf(structs.length > 0 ? structs : all);
    const added = { name: oneOf(names), type: type(0) };
    const moves: (() => Move)[] = [
      () => addColumn(table, added, false),
      () => addColumn(table, added, true),
      () => change(`ADD COLUMN ${quoteName(...parent.path)}.${defined({ ...added, type: type(2) })}`),
      () => change(`DROP COLUMN ${anywhere}`),
      () => change(`RENAME COLUMN ${anywhere} TO ${quoteName(oneOf(names))}`),
      () => change(`ALTER ${name} TYPE ${printType(widened(column.type))}`),
      () => change(`ALTER ${name} ${chance(4) === 0 ? "DROP DEFAULT" : `SET DEFAULT ${typed(column.type)}`}`),
      () => change(`ALTER ${name} ${chance(3) === 0 ? "DROP" : "SET"} NOT NULL`),
      () => ({
        ...change(
          oneOf([`SET PARTITIONED BY (${name})`, `SET PARTITIONED BY (bucket(2, ${name}))`, "RESET PARTITIONED BY"]),
        ),
        plain: [],
      }),
      () => ({ sql: `COMMENT ON COLUMN ${table}.${name} IS ${oneOf(["NULL", "'it''s'", "'%s\\'", "''"])}` }),
      () => ({ ...change(`RENAME TO ${table.split(".")[1]}_`), renamedTo: `${table}_` }),
    ];
    return oneOf(moves)();
  }

  return {
    create,
    next: (table: string, columns: Field[]): Move => (chance(5) < 2 ? write : alter)(table, columns),
  };
}
