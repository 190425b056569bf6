/** The clauses that can end a write: ON CONFLICT and RETURNING. DuckLake knows neither, so catalog plans them as steps. */
import type { Cursor } from "./cursor.ts";
import type { Source } from "./source.ts";
import type { Range } from "./tokens.ts";

/** `start` is where the clause begins. */
export interface OnConflict {
  start: number;
  /** With neither these nor a constraint, it is about every key. */
  columns?: string[];
  constraint?: string;
  /** Without it, the clause is DO NOTHING. */
  update?: { assignments: Range; values: Range[]; condition?: Range };
}

export interface Returning {
  start: number;
  list: Range;
}

/** `takeAssignments` takes those of a SET, and gives their values. */
export function parseOnConflict(cursor: Cursor, takeAssignments: () => Range[]): OnConflict | undefined {
  const start = cursor.offset;
  if (!cursor.accept("on conflict")) return undefined;
  const constraint = cursor.accept("on constraint") ? cursor.identifier() : undefined;
  const columns = constraint === undefined && cursor.sees("(") ? cursor.columnNames() : undefined;
  if (cursor.sees("where")) throw cursor.refuse("A key holds for all rows, so it is named without a WHERE.");
  if (cursor.accept("do nothing")) return { start, columns, constraint };
  cursor.expect("do update set", "do nothing");
  const first = cursor.index;
  const values = takeAssignments();
  const assignments = cursor.rangeFrom(first);
  const condition = cursor.accept("where") ? cursor.fragment("a condition", "returning") : undefined;
  return { start, columns, constraint, update: { assignments, values, condition } };
}

/** The words that would end a select list. */
const laterClauses = ["from", "where", "union", "except", "intersect", "order by", "limit", "into"];

export function parseReturning(cursor: Cursor): Returning | undefined {
  const start = cursor.offset;
  if (!cursor.accept("returning")) return undefined;
  if (cursor.sees("distinct", "all")) throw cursor.unexpected("a column or an expression");
  return { start, list: cursor.fragment("a column or an expression", ...laterClauses) };
}

/** The statement without the clause that begins at this offset, and without what follows it. */
export function sourceBefore({ text, tokens }: Source, { start }: { start: number }): Source {
  return { text: text.slice(0, start), tokens: tokens.filter((token) => token.start < start) };
}
