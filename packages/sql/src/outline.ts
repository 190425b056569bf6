/** What the guard needs to know of a query's tree. Offsets are in the text that was parsed. */

export interface Outline {
  /** Every name in a FROM clause that isn't a CTE in scope. */
  relations: Relation[];
  /** `SHOW TABLES` and its kin. */
  hasListing: boolean;
  /** Scalar, aggregate and window functions, and operators. */
  functions: FunctionUse[];
  tableFunctions: FunctionUse[];
  /** Column references of three or more parts, which may start with a schema. */
  longColumns: { offset: number; parts: string[] }[];
  /** Select items that take their name from their own text, which a rewrite would change. */
  unnamedItems: UnnamedItem[];
  cteNames: string[];
  /** The query itself starts with WITH, perhaps inside brackets. */
  startsWithCtes: boolean;
  hasSubquery: boolean;
  /** A name or a constant in it is `filename`, however it was spelt. */
  mentionsFileName: boolean;
}

export interface Relation {
  offset: number;
  /** One to three. */
  parts: string[];
  aliased: boolean;
  hasAt: boolean;
  /** The names, in lower case, that may be its columns where they stand. Unset if all of its columns may be used. */
  columns?: string[];
}

export interface FunctionUse {
  /** In lower case. */
  name: string;
  /** The first of the names before it: a catalog, a schema or, as in `name.lower()`, its first argument. */
  qualifier?: string;
  /** For a table function. */
  aliased?: boolean;
  offset?: number;
}

export interface UnnamedItem {
  /** A token of the item that is outside all of its subqueries. */
  offset: number;
  name: string;
}

/** A column that a WHERE compares with a value. */
export interface Filter {
  /** In lower case. */
  column: string;
  /** The names in its FROM that it could belong to. A subquery's has no parts. */
  sources: string[][];
}

/** Bounds that every row of a table must meet to count, in milliseconds since 1970. `until` is exclusive. */
export interface TimeBounds {
  since?: number;
  until?: number;
}

/** A place where an expression takes a column. */
export interface ColumnUse {
  /** Empty if it takes columns by a star or by position. */
  parts: string[];
  /** Unset if the parser doesn't say. */
  offset?: number;
}
