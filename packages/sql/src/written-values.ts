/** Makes each value that a write gives to a column, or leaves in it, pass through a conversion. */
import { Cursor } from "./cursor.ts";
import { foldName, quoteName } from "./quote.ts";
import type { Source } from "./source.ts";
import { type Edit, insertAt } from "./splice.ts";
import type { Range } from "./tokens.ts";
import type { Write } from "./write.ts";
import { actionsOf, afterTarget, isDefault, skipTo, takeNames, takeValues } from "./write-clauses.ts";

export interface WrittenColumn {
  name: string;
  type: string;
  /** SQL. */
  default: string | null;
  /** It may repeat the SQL that it is given. */
  convert?: (value: string) => string;
}

export interface Written {
  /** All of the target's, in order. */
  columns: WrittenColumn[];
  /** The names of the columns that a write `BY NAME` is given. */
  supplied: string[];
  /** Whether a value of a list of rows can do without its conversion. */
  isExempt(value: Range, column: WrittenColumn): boolean;
}

/** The write must bind as it is. A column that an insert leaves out is not converted. */
export function conversionEdits(source: Source, write: Write, written: Written): Edit[] {
  const cursor = afterTarget(source, write);
  const target = write.alias ? quoteName(write.alias) : quoteName(...write.target.parts);
  if (write.kind === "insert") return insertEdits(cursor, written);
  if (write.kind === "merge") return actionsOf(source, write).flatMap((action) => actionEdits(action, target, written));
  if (write.kind !== "update") return [];
  skipTo(cursor, "set");
  cursor.expect("set");
  return assignmentEdits(cursor, target, written, "from", "where");
}

function insertEdits(cursor: Cursor, written: Written): Edit[] {
  if (cursor.accept("as")) cursor.identifier();
  const byName = cursor.sees("by name");
  cursor.accept("by name", "by position");
  const columns = columnsNamed(byName ? written.supplied : takeNames(cursor), written);
  if (cursor.sees("default values") || !columns.some(({ convert }) => convert)) return [];
  const rows = byName ? undefined : takeValues(new Cursor(cursor.source, cursor.index));
  if (rows) {
    const cells = rows.flatMap((row) => row.map((value, index) => ({ value, column: columns[index] })));
    return cells.flatMap(({ value, column }) =>
      column && written.isExempt(value, column) ? [] : valueEdits(cursor, value, column),
    );
  }
  const { start, end } = cursor.fragment("a query");
  const list = columns.map((column, index) => `${converted(column, `c${index}`)} AS ${quoteName(column.name)}`);
  const names = columns.map((_, index) => `c${index}`);
  return [insertAt(start, ` SELECT ${list.join(", ")} FROM (`), insertAt(end, `) AS __lakehouse_rows(${names})`)];
}

function actionEdits(cursor: Cursor, target: string, written: Written): Edit[] {
  if (!cursor.sees("update set *") && cursor.accept("update set"))
    return assignmentEdits(cursor, target, written, "when");
  if (cursor.sees("insert (", "insert values")) {
    cursor.expect("insert");
    return insertEdits(cursor, written);
  }
  if (!cursor.sees("update", "insert") || cursor.sees("insert default values")) return [];

  // The other forms take the source's columns, which come first, in their order.
  const inserts = cursor.sees("insert");
  const first = cursor.index++;
  const columns = columnsNamed(cursor.sees("by name") ? written.supplied : undefined, written);
  skipTo(cursor, "when");
  const names = columns.map(({ name }) => quoteName(name));
  const values = columns.map((column, index) => converted(column, `#${index + 1}`));
  const assignments = [...names.map((name, index) => `${name} = ${values[index]}`), ...kept(columns, target, written)];
  const text = inserts ? `INSERT (${names}) VALUES (${values.join(", ")})` : `UPDATE SET ${assignments.join(", ")}`;
  return [{ ...cursor.rangeFrom(first), text: `${text} ` }];
}

function assignmentEdits(cursor: Cursor, target: string, written: Written, ...followers: string[]): Edit[] {
  const assigned: WrittenColumn[] = [];
  let end = 0;
  const edits = cursor.list(() => {
    const several = takeNames(cursor);
    const columns = columnsNamed(several ?? cursor.name().parts, written);
    assigned.push(...columns);
    cursor.expect("=");
    const row = new Cursor(cursor.source, cursor.index);
    const whole = cursor.fragment("a value", ",", ...followers);
    end = whole.end;
    const values = (several && partsOf(row, whole)) ?? [whole];
    if (values.length !== columns.length && columns.some(({ convert }) => convert))
      throw row.refuse("Several columns can be set only from a row of as many values.", "Set each column by itself.");
    return values.flatMap((value, index) => valueEdits(cursor, value, columns[index]));
  });
  return [...edits.flat(), ...kept(assigned, target, written).map((assignment) => insertAt(end, `, ${assignment} `))];
}

/** The values of a row, if the range is one: `(a, b)` or `ROW(a, b)`, in any number of brackets. */
function partsOf(cursor: Cursor, range: Range): Range[] | undefined {
  const isRow = cursor.accept("row");
  if (!cursor.sees("(") || cursor.sees("( select", "( with", "( from")) return undefined;
  const inner = new Cursor(cursor.source, cursor.index + 1);
  const parts = cursor.row();
  const [only, second] = parts;
  if (cursor.peek(-1)?.end !== range.end || !only) return undefined;
  return isRow || second ? parts : partsOf(inner, only);
}

/** Assignments that convert the columns that an update doesn't set, since it writes those again too. */
function kept(assigned: WrittenColumn[], target: string, { columns }: Written): string[] {
  return columns.flatMap((column) =>
    column.convert && !assigned.includes(column)
      ? `${quoteName(column.name)} = ${column.convert(`${target}.${quoteName(column.name)}`)}`
      : [],
  );
}

/** The value is put in a list of one, so that it is evaluated once. */
function valueEdits({ source }: Cursor, value: Range, column: WrittenColumn | undefined): Edit[] {
  if (!column?.convert) return [];
  const before = " list_transform([CAST(";
  const after = ` AS ${column.type})], lambda __lakehouse_value: ${column.convert("__lakehouse_value")})[1] `;
  if (isDefault(source, value)) return [{ ...value, text: before + (column.default ?? "NULL") + after }];
  return [insertAt(value.start, before), insertAt(value.end, after)];
}

function converted({ type, convert }: WrittenColumn, reference: string): string {
  return convert?.(`CAST(${reference} AS ${type})`) ?? reference;
}

/** With no names, all of them. */
function columnsNamed(names: string[] | undefined, { columns }: Written): WrittenColumn[] {
  return names?.flatMap((name) => columns.filter((column) => foldName(column.name) === foldName(name))) ?? columns;
}
