/** Columns as CREATE TABLE defines them, and the changes that ALTER TABLE can make. */
import { type ConstraintDefinition, constraintWords, parseConstraint } from "./constraint-definition.ts";
import type { Cursor, Name } from "./cursor.ts";
import { quoteName } from "./quote.ts";
import { is, type Range } from "./tokens.ts";

export interface ColumnDefinition {
  /** A column's name, or the path to a field of a struct. */
  path: string[];
  type: Range;
  notNull: boolean;
  default?: Range;
  constraints: ConstraintDefinition[];
}

export interface PartitionKey {
  column: string;
  /** `identity`, `year`, `month`, `day`, `hour` or `bucket(N)`, as DuckLake stores it. */
  transform: string;
}

export type Alteration =
  | { kind: "addColumn"; column: ColumnDefinition; existingOk: boolean }
  | { kind: "dropColumn"; path: string[]; missingOk: boolean }
  | { kind: "renameColumn"; path: string[]; newName: string }
  | { kind: "setType"; column: string; type: Range; constraints: ConstraintDefinition[]; using?: Range }
  | { kind: "setDefault"; column: string; default?: Range }
  | { kind: "setNotNull"; column: string; notNull: boolean }
  | { kind: "addConstraint"; constraint: ConstraintDefinition; existingOk: boolean }
  | { kind: "dropConstraint"; name: string; missingOk: boolean }
  | { kind: "renameConstraint"; name: string; newName: string }
  | { kind: "setPartitioning"; keys: PartitionKey[] };

/** The table whose columns come before those that CREATE TABLE defines itself, and what else it gives. */
export interface Likeness {
  table: Name;
  including: string[];
}

const likenessOptions = ["defaults", "constraints", "indexes", "comments"];

/** Outside brackets it takes all. Inside, as in Postgres, it takes only the columns and what it names. */
export function parseLikeness(cursor: Cursor): Likeness {
  const isBracketed = is(cursor.peek(-1), "(");
  cursor.expect("like");
  const table = cursor.name();
  let including = isBracketed ? [] : [...likenessOptions, "partitioning"];
  while (cursor.sees("including", "excluding")) {
    const includes = cursor.sees("including");
    cursor.index++;
    const named = likenessOptions.filter((option) => cursor.sees(option, "all"));
    cursor.expect("all", ...likenessOptions, "compression", "generated", "identity", "statistics", "storage");
    including = includes ? [...including, ...named] : including.filter((option) => !named.includes(option));
  }
  return { table, including };
}

const otherOptions = ["collate", "generated", "as", "using"];
const columnOptions = [",", "not null", "default", ...constraintWords, ...otherOptions];

export function parseColumnDefinition(cursor: Cursor): ColumnDefinition {
  const path = cursor.name().parts;
  const type = cursor.fragment("a type", "null", ...columnOptions);
  const column: ColumnDefinition = { path, type, notNull: false, constraints: [] };
  for (;;) {
    // NOT NULL is no constraint of its own here, so a name for it is passed over.
    if (cursor.sees("constraint") && is(cursor.peek(2), "not")) cursor.index += 2;
    if (cursor.sees(...otherOptions)) throw cursor.refuse("Collations and generated columns are not supported.");
    if (cursor.accept("not null")) column.notNull = true;
    else if (cursor.accept("default")) column.default = cursor.fragment("a value", ...columnOptions);
    else if (cursor.sees(...constraintWords)) column.constraints.push(parseConstraint(cursor, path.at(-1)));
    else if (!cursor.accept("null")) return column;
  }
}

/** What stands in the brackets of a CREATE TABLE. */
export function parseTableElements(cursor: Cursor): {
  columns: ColumnDefinition[];
  constraints: ConstraintDefinition[];
  like?: Likeness;
} {
  const like = cursor.sees("like") ? parseLikeness(cursor) : undefined;
  const parseElement = (): ConstraintDefinition | ColumnDefinition => {
    if (cursor.sees("like")) throw cursor.refuse("LIKE comes first, and only once.");
    return cursor.sees(...constraintWords) ? parseConstraint(cursor) : parseColumnDefinition(cursor);
  };
  const elements = like && !cursor.accept(",") ? [] : cursor.list(parseElement);
  return {
    like,
    columns: elements.filter((element) => "path" in element),
    constraints: elements.flatMap((element) => ("path" in element ? element.constraints : element)),
  };
}

function parseConstraintChange(cursor: Cursor): Alteration | undefined {
  if (cursor.sees(...constraintWords.map((word) => `add ${word}`))) {
    cursor.expect("add");
    return { kind: "addConstraint", constraint: parseConstraint(cursor), existingOk: false };
  }
  if (cursor.accept("drop constraint")) {
    const missingOk = cursor.accept("if exists");
    const name = cursor.identifier();
    cursor.accept("cascade", "restrict");
    return { kind: "dropConstraint", name, missingOk };
  }
  if (!cursor.accept("rename constraint")) return undefined;
  const name = cursor.identifier();
  cursor.expect("to");
  return { kind: "renameConstraint", name, newName: cursor.identifier() };
}

export function parseAlteration(cursor: Cursor): Alteration {
  const ofConstraint = parseConstraintChange(cursor);
  if (ofConstraint) return ofConstraint;
  if (cursor.accept("add column", "add")) {
    const existingOk = cursor.accept("if not exists");
    return { kind: "addColumn", existingOk, column: parseColumnDefinition(cursor) };
  }
  if (cursor.accept("drop column", "drop")) {
    const missingOk = cursor.accept("if exists");
    const path = cursor.name().parts;
    cursor.accept("cascade", "restrict");
    return { kind: "dropColumn", path, missingOk };
  }
  if (cursor.accept("rename column", "rename")) {
    const path = cursor.name().parts;
    cursor.expect("to");
    return { kind: "renameColumn", path, newName: cursor.identifier() };
  }
  if (cursor.accept("alter column", "alter")) return parseColumnChange(cursor, cursor.identifier());
  if (cursor.accept("reset partitioned by")) return { kind: "setPartitioning", keys: [] };
  if (!cursor.accept("set partitioned by")) throw cursor.unexpected("ADD, DROP, RENAME, ALTER or SET PARTITIONED BY");
  return { kind: "setPartitioning", keys: cursor.bracketed(() => cursor.list(() => parsePartitionKey(cursor))) };
}

function parseColumnChange(cursor: Cursor, column: string): Alteration {
  if (cursor.accept("set default")) return { kind: "setDefault", column, default: cursor.fragment("a value", ",") };
  if (cursor.accept("drop default")) return { kind: "setDefault", column };
  if (cursor.accept("set not null")) return { kind: "setNotNull", column, notNull: true };
  if (cursor.accept("drop not null")) return { kind: "setNotNull", column, notNull: false };
  cursor.expect("type", "set data type");
  const type = cursor.fragment("a type", ",", "using", "collate", "constraint");
  // Postgres's dialect upholds a length by a CHECK, which comes with the type.
  const constraints = cursor.sees("constraint") ? [parseConstraint(cursor, column)] : [];
  const using = cursor.accept("using") ? cursor.fragment("an expression", ",") : undefined;
  return { kind: "setType", column, type, constraints, using };
}

function parsePartitionKey(cursor: Cursor): PartitionKey {
  const transform = ["year", "month", "day", "hour", "bucket"].find((name) => cursor.sees(`${name} (`));
  if (!transform) return { column: cursor.identifier(), transform: "identity" };
  cursor.index++;
  return cursor.bracketed(() => {
    if (transform !== "bucket") return { column: cursor.identifier(), transform };
    const buckets = cursor.peek()?.value ?? "";
    if (!/^\d{1,9}$/.test(buckets)) throw cursor.unexpected("a number of buckets");
    cursor.index++;
    cursor.expect(",");
    return { column: cursor.identifier(), transform: `bucket(${buckets})` };
  });
}

export function printPartitionKey({ column, transform }: PartitionKey): string {
  const buckets = /^bucket\((\d+)\)$/.exec(transform)?.[1];
  if (buckets) return `bucket(${buckets}, ${quoteName(column)})`;
  return transform === "identity" ? quoteName(column) : `${transform}(${quoteName(column)})`;
}
