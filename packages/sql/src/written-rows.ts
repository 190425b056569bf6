/** Takes a write apart into the ways in which it makes rows, so that each can be put as a query. */
import { Cursor } from "./cursor.ts";
import type { Source } from "./source.ts";
import type { Piece } from "./splice.ts";
import type { Range } from "./tokens.ts";
import type { Write } from "./write.ts";
import { afterTarget, mergeSource, skipTo, takeNames } from "./write-clauses.ts";

export interface Assignment {
  column: string;
  value: Range;
  /** The value is a whole row, of which the column takes a part. */
  isPart?: boolean;
}

export interface WrittenRows {
  /** What gives the values: a FROM clause, or one query in brackets. Empty if nothing but the target does. */
  source: Piece[];
  /** Set if rows of the target are changed: the rest of a FROM clause that starts with the target. */
  joined?: Piece[];
  condition?: Range;
  /** Without it, the values are the source's columns. */
  values?: Assignment[] | Range[];
  /** The columns that take values by position. By default the table's own. */
  columns?: string[] | "by name";
}

export function writtenRows(source: Source, write: Write): WrittenRows[] {
  const cursor = afterTarget(source, write);
  if (write.kind === "insert" && write.query) {
    if (cursor.accept("as")) cursor.identifier();
    return [{ columns: takeOrder(cursor), source: ["(", write.query, ")"] }];
  }
  if (write.kind === "update") {
    skipTo(cursor, "set");
    cursor.expect("set");
    const values = takeAssignments(cursor, "from", "where");
    const from = cursor.accept("from") ? [cursor.fragment("a table", "where")] : [];
    const condition = cursor.accept("where") ? cursor.fragment("a condition") : undefined;
    return [{ source: from, joined: from.flatMap((range) => [", ", range]), condition, values }];
  }
  return write.kind === "merge" ? mergedRows(cursor) : [];
}

function mergedRows(cursor: Cursor): WrittenRows[] {
  const { rows, withCondition } = mergeSource(cursor);
  const written: WrittenRows[] = [];
  while (cursor.accept("when")) {
    const join = cursor.sees("not matched by source") ? " ANTI JOIN " : " JOIN ";
    skipTo(cursor, "and", "then");
    const condition = cursor.accept("and") ? cursor.fragment("a condition", "then") : undefined;
    cursor.expect("then");
    if (cursor.accept("update")) {
      const assigns = !cursor.sees("set *") && cursor.accept("set");
      const given = assigns ? { values: takeAssignments(cursor, "when") } : { columns: takeOrder(cursor) };
      written.push({ source: [rows], joined: [join, withCondition], condition, ...given });
    } else if (!cursor.sees("insert default") && cursor.accept("insert")) {
      const columns = takeOrder(cursor);
      written.push({ source: [rows], condition, columns, values: cursor.accept("values") ? cursor.row() : undefined });
    }
    skipTo(cursor, "when");
  }
  return written;
}

function takeOrder(cursor: Cursor): WrittenRows["columns"] {
  if (cursor.accept("by name")) return "by name";
  cursor.accept("by position");
  return takeNames(cursor);
}

function takeAssignments(cursor: Cursor, ...followers: string[]): Assignment[] {
  const assign = (): Assignment[] => {
    const several = takeNames(cursor);
    const columns = several ?? cursor.name().parts.slice(-1);
    cursor.expect("=");
    const ahead = new Cursor(cursor.source, cursor.index);
    const value = cursor.fragment("a value", ",", ...followers);
    const row = columns.length > 1 && ahead.sees("(") && !ahead.sees("( select", "( from", "( with") && ahead.row();
    const parts = row && ahead.index === cursor.index && row.length === columns.length ? row : undefined;
    return columns.map((column, index) => ({
      column,
      value: parts?.[index] ?? value,
      isPart: !parts && columns.length > 1,
    }));
  };
  return cursor.list(assign).flat();
}
