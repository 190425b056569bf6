/** Every type that a table stores, with the values at which engines tend to go wrong. */

export interface Type {
  name: string;
  /** Types of one family can be compared with each other. An `opaque` value can only be carried and shown. */
  family: "integer" | "decimal" | "float" | "text" | "moment" | "other" | "nested" | "opaque";
  /** SQL for each value, which is of this type. */
  values: string[];
  /** Ways to take a value apart, with `$` for it, and the name of each part's type. */
  parts: Record<string, string>;
  /** Names of the types that a column can be altered to. */
  widensTo: string[];
}

function type(name: string, family: Type["family"], values: string[], more: Partial<Type> = {}): Type {
  return { name, family, values: values.map((value) => `CAST(${value} AS ${name})`), parts: {}, widensTo: [], ...more };
}

const quoted = (...texts: string[]): string[] => texts.map((text) => `'${text}'`);

function integer(name: string, least: bigint, greatest: bigint, widensTo: string[]): Type {
  const values = [least, greatest, greatest - 1n, 0n, 1n, 2n, 3n, 9n, 10n, 100n, ...(least < 0 ? [-1n, -7n] : [])];
  return type(name, "integer", quoted(...values.map(String)), { widensTo });
}

const signed = (name: string, bits: bigint, ...widensTo: string[]): Type =>
  integer(name, -(2n ** (bits - 1n)), 2n ** (bits - 1n) - 1n, widensTo);
const unsigned = (name: string, bits: bigint, ...widensTo: string[]): Type =>
  integer(name, 0n, 2n ** bits - 1n, widensTo);

const floats = quoted("0", "-0.0", "nan", "-nan", "inf", "-inf", "1", "-1", "0.1", "2.5", "0.00001", "3e17", "9.99");
const instants = quoted(
  "1970-01-01",
  "1969-12-31 23:59:59",
  "2024-02-29 12:30:00",
  "2024-03-01",
  "2023-12-31 23:59:59",
);
const infinities = quoted("infinity", "-infinity");
const farInstants = quoted("0001-01-01", "9999-12-31 23:59:59", "0044-03-15 (BC) 11:00:00");
const texts = [
  ...quoted(
    "",
    " ",
    "a",
    "A",
    "ab",
    "abcdefghij",
    "abcdefghik",
    "10",
    "9",
    "2024-01-05",
    "NULL",
    "it''s",
    "a\\b",
    "%_",
  ),
  ...quoted("é", "ß", "😀", "\uffff", "By {AUTHOR}", "{SNAPSHOT_ID}", "{DATA_PATH}"),
  ...["'a' || chr(0)", "repeat('z', 300)", "repeat('z', 300) || 'a'", "repeat('é', 200)", "repeat('😀', 80)"],
];

export const types: Type[] = [
  type("BOOLEAN", "other", ["true", "false"]),
  signed("TINYINT", 8n, "SMALLINT", "INTEGER", "DECIMAL(9,3)"),
  signed("SMALLINT", 16n, "INTEGER", "BIGINT", "DECIMAL(9,3)"),
  signed("INTEGER", 32n, "BIGINT", "DECIMAL(18,4)"),
  signed("BIGINT", 64n, "DECIMAL(38,10)"),
  unsigned("UTINYINT", 8n, "USMALLINT", "SMALLINT"),
  unsigned("USMALLINT", 16n, "UINTEGER", "INTEGER"),
  unsigned("UINTEGER", 32n, "UBIGINT", "BIGINT"),
  unsigned("UBIGINT", 64n, "DECIMAL(38,10)"),
  type("DECIMAL(4,1)", "decimal", quoted("0", "1", "-0.1", "2.5", "9.9", "10", "999.9", "-999.9"), {
    widensTo: ["DECIMAL(9,3)", "DECIMAL(18,4)"],
  }),
  type("DECIMAL(9,3)", "decimal", quoted("0", "1", "-0.001", "2.5", "2.549", "9.99", "999999.999"), {
    widensTo: ["DECIMAL(18,4)", "DECIMAL(38,10)"],
  }),
  type("DECIMAL(18,4)", "decimal", quoted("0", "1", "0.5", "2.5001", "9.99", "-99999999999999.9999"), {
    widensTo: ["DECIMAL(38,10)"],
  }),
  type("DECIMAL(38,10)", "decimal", quoted("0", "1", "-1e-10", "2.5", "9.99", `${"9".repeat(28)}.${"9".repeat(10)}`)),
  type("FLOAT", "float", [...floats, ...quoted("3.4028235e38", "1e-45", "16777216", "7654321", "0.33333334")]),
  type("DOUBLE", "float", [
    ...floats,
    ...quoted("1.7976931348623157e308", "5e-324", "9007199254740993", "0.30000000000000004", "1234.5678901234567"),
  ]),
  type("VARCHAR", "text", texts),
  type("BLOB", "other", quoted("", "a", "ab", "\\x00", "\\x00\\x00", "\\xFF", "\\x80a", "\\x5Cx41", "\\x7F")),
  type(
    "UUID",
    "other",
    [..."078f"].map((digit) => `'${digit.repeat(32)}'`),
  ),
  type("TIME", "other", quoted("00:00:00", "00:00:00.000001", "09:05:00", "23:59:59.999999", "24:00:00")),
  type("DATE", "moment", [...instants, ...farInstants, ...infinities, "'10000-01-01'"]),
  type("TIMESTAMP", "moment", [...instants, ...farInstants, ...infinities, "'2024-02-29 12:30:00.000001'"]),
  type("TIMESTAMPTZ", "moment", [...instants, ...farInstants, ...infinities, "'2024-02-29 23:30:00.5-05'"]),
  type("TIMESTAMP_S", "other", [...instants, ...farInstants]),
  type("TIMESTAMP_MS", "other", [...instants, ...farInstants, ...infinities, "'1969-12-31 23:59:59.999'"]),
  type("TIMESTAMP_NS", "other", [...instants, ...infinities, "'2024-02-29 12:30:00.000000001'"]),
  type("JSON", "opaque", quoted("null", "{}", '{"k": 1}', '{"k": "a", "K": 2}', "[1, 2.50]", '"{AUTHOR}"'), {
    parts: { "($ ->> 'k')": "VARCHAR" },
  }),
  type("VARIANT", "opaque", ["1", "'a'", "true", "2.5", "[1, 2]", "{k: 1}", "{K: 'a'}", "{k: {j: NULL}}"]),
  type("GEOMETRY", "opaque", quoted("POINT (1 2)", "POINT EMPTY", "LINESTRING (0 0, -3 4)", "POINT Z (1 2 3)"), {
    parts: { "st_astext($)": "VARCHAR" },
  }),
  type("INTEGER[]", "nested", ["[]", "[NULL]", "[1]", "[1, 2]", "[2, NULL, 1]", "[2147483647]"], {
    parts: { "($)[1]": "INTEGER", "len($)": "BIGINT" },
    widensTo: ["BIGINT[]"],
  }),
  type("BIGINT[]", "nested", ["[]", "[1]", "[1, 2]", "[4294967296, NULL]"], { parts: { "($)[-1]": "BIGINT" } }),
  type("VARCHAR[][]", "nested", ["[]", "[[]]", "[NULL]", "[['a'], ['{AUTHOR}', NULL]]"], {
    parts: { "($)[1][1]": "VARCHAR" },
  }),
  type(
    "STRUCT(a INTEGER, b VARCHAR)",
    "nested",
    ["(NULL, NULL)", "(1, 'a')", "(2, NULL)", "(NULL, '')", "(10, 'ab')"],
    {
      parts: { "($).a": "INTEGER", "($).b": "VARCHAR" },
      widensTo: ["STRUCT(a DECIMAL(18,4), b VARCHAR, c DOUBLE)"],
    },
  ),
  type(
    "STRUCT(a DECIMAL(18,4), b VARCHAR, c DOUBLE)",
    "nested",
    ["(NULL, NULL, NULL)", "(1, 'a', NULL)", "(9.99, 'a', 2.5)", "(0.5, NULL, 'nan')"],
    { parts: { "($).a": "DECIMAL(18,4)", "($).b": "VARCHAR", "($).c": "DOUBLE" } },
  ),
  type("MAP(VARCHAR, INTEGER)", "opaque", ["MAP {}", "MAP {'k': 1}", "MAP {'k': NULL, 'K': 2}"], {
    parts: { "($)['k']": "INTEGER" },
  }),
];

export function typeNamed(name: string): Type {
  const found = types.find((each) => each.name === name);
  if (!found) throw new Error(`There is no type ${name}.`);
  return found;
}

export const isExactNumber = ({ family }: Type): boolean => family === "integer" || family === "decimal";
export const isComparable = ({ family }: Type): boolean => family !== "opaque";
