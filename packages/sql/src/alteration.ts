/** Columns as CREATE TABLE defines them, and the changes that ALTER TABLE can make. */
import type { Cursor } from "./cursor.ts";
import { quoteName } from "./quote.ts";
import type { Range } from "./tokens.ts";

export interface ColumnDefinition {
  /** A column's name, or the path to a field of a struct. */
  path: string[];
  type: Range;
  notNull: boolean;
  default?: Range;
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
  | { kind: "setType"; column: string; type: Range }
  | { kind: "setDefault"; column: string; default?: Range }
  | { kind: "setNotNull"; column: string; notNull: boolean }
  | { kind: "setPartitioning"; keys: PartitionKey[] };

const constraints = ["primary key", "unique", "check", "references", "foreign key", "constraint"];
const otherOptions = ["collate", "generated", "as", "using"];
const columnOptions = [",", "not null", "default", ...constraints, ...otherOptions];

export function parseColumnDefinition(cursor: Cursor): ColumnDefinition {
  refuseConstraints(cursor);
  const path = cursor.name().parts;
  const column: ColumnDefinition = { path, type: cursor.fragment("a type", "null", ...columnOptions), notNull: false };
  for (;;) {
    refuseConstraints(cursor);
    if (cursor.sees(...otherOptions)) throw cursor.refuse("Collations and generated columns are not supported.");
    if (cursor.accept("not null")) column.notNull = true;
    else if (cursor.accept("default")) column.default = cursor.fragment("a value", ...columnOptions);
    else if (!cursor.accept("null")) return column;
  }
}

function refuseConstraints(cursor: Cursor): void {
  if (cursor.sees(...constraints)) {
    throw cursor.refuse("NOT NULL is the only constraint that a table can have.", "Use MERGE to keep a key unique.");
  }
}

export function parseAlteration(cursor: Cursor): Alteration {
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
  const type = cursor.fragment("a type", ",", "using", "collate");
  if (cursor.sees("using")) throw cursor.refuse("A type can only be widened, so USING is not supported.");
  return { kind: "setType", column, type };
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
