/** Postgres's queries and expressions as trees. `at` is an offset in the statement's text. */

export type Expression = { at: number } & (
  | { kind: "constant"; of: "number" | "string" | "boolean" | "null"; text: string }
  | { kind: "parameter"; number: number }
  | { kind: "column"; parts: string[] }
  | { kind: "star"; parts: string[]; excluded: string[] }
  /** An operator is a call by its symbol, and so is each form that Postgres's grammar turns into one. */
  | Call
  | { kind: "cast"; operand: Expression; type: TypeName; isTry?: boolean }
  | { kind: "logic"; word: "AND" | "OR" | "NOT"; operands: Expression[] }
  | { kind: "is"; operand: Expression; test: "NULL" | "TRUE" | "FALSE"; negated: boolean }
  | { kind: "case"; operand?: Expression; branches: [when: Expression, then: Expression][]; otherwise?: Expression }
  | { kind: "in"; operand: Expression; items: Expression[] }
  | { kind: "quantified"; operator: string; all: boolean; operand: Expression; among: Expression | Query }
  | { kind: "subquery"; as: "value" | "exists" | "array"; query: Query }
  | { kind: "array" | "row"; items: Expression[] }
  | { kind: "subscript"; operand: Expression; from?: Expression; to?: Expression; isSlice: boolean }
  | { kind: "field"; operand: Expression; name: string }
  | { kind: "default" }
);

export interface Call {
  kind: "call";
  at: number;
  name: string;
  /** What stands before a macro's name. */
  qualifiers?: string[];
  args: Expression[];
  /** For arguments that were given by name. */
  names?: (string | undefined)[];
  isOperator?: boolean;
  distinct?: boolean;
  orderBy?: Ordering[];
  withinGroup?: Ordering[];
  filter?: Expression;
  over?: Window;
  /** DuckDB's IGNORE NULLS. */
  ignoresNulls?: boolean;
}

export interface TypeName {
  at: number;
  /** As `pg_type` has it, where Postgres has the type. */
  name: string;
  modifiers: string[];
  dimensions: number;
  /** As written. */
  text: string;
}

export interface Ordering {
  key: Expression;
  descending: boolean;
  nullsFirst: boolean;
}

export interface Window {
  /** The named window that it builds on. */
  base?: string;
  partitionBy: Expression[];
  orderBy: Ordering[];
  /** Keywords, and the offsets between them. */
  frame: (string | Expression)[];
}

export interface Query {
  kind: "query";
  ctes: Cte[];
  recursive: boolean;
  body: Select | SetOperation | Values | Query;
  orderBy: Ordering[] | "all";
  limit?: Expression;
  offset?: Expression;
}

export interface Cte {
  name: string;
  columns: string[];
  materialized: string;
  query: Query;
}

export interface Item {
  value: Expression;
  alias?: string;
}

/** An expression, or a word such as ROLLUP, or none, with groupings in brackets. */
export type Grouping = Expression | { kind: "grouping"; word: string; members: Grouping[] };

export interface Select {
  kind: "select";
  distinct: boolean;
  distinctOn: Expression[];
  items: Item[];
  from: From[];
  where?: Expression;
  groupBy: Grouping[] | "all";
  having?: Expression;
  windows: Map<string, Window>;
  qualify?: Expression;
  /** DuckDB's USING SAMPLE, as written. */
  sample: string;
}

export interface SetOperation {
  kind: "set";
  at: number;
  operator: string;
  left: Query["body"];
  right: Query["body"];
}

export interface Values {
  kind: "values";
  at: number;
  rows: Expression[][];
}

export interface Alias {
  name?: string;
  columns: string[];
}

export type From = { at: number } /** `past` and `sample` are DuckDB's AT and TABLESAMPLE, in its dialect. */ & (
  | { kind: "table"; parts: string[]; alias: Alias; past: (string | Expression)[]; sample: string }
  | { kind: "subquery"; query: Query; alias: Alias; lateral: boolean }
  | { kind: "function"; call: Call; alias: Alias; ordinality: boolean }
  | { kind: "join"; words: string; left: From; right: From; natural: boolean; on?: Expression; using?: string[] }
);
