/**
 * Takes INSERT, UPDATE, DELETE, MERGE and TRUNCATE apart. DuckDB gives a tree only for SELECT, so each write gets a
 * probe: a SELECT that holds all of its expressions and queries. Every token is matched here, or is in the probe or in RETURNING's list.
 */
import { Cursor, type Name } from "./cursor.ts";
import type { Piece } from "./splice.ts";
import { is, type Range } from "./tokens.ts";
import { type OnConflict, parseOnConflict, parseReturning, type Returning } from "./write-endings.ts";

export const writeVerbs = ["insert", "update", "delete", "merge"];

export interface Write {
  kind: "insert" | "update" | "delete" | "merge" | "truncate";
  target: Name;
  alias?: string;
  probe: Piece[];
  /** Its values and conditions. */
  expressions: Range[];
  /** An INSERT's VALUES or query. */
  query?: Range;
  byName?: boolean;
  /** It is a DELETE with USING. */
  joins?: boolean;
  /** A MERGE's clauses that update or delete a matched row, each up to its THEN. */
  matchedChanges?: { condition?: Range; end: number }[];
  /** What a MERGE calls its source. */
  sourceName?: string;
  /** A MERGE's actions that take the source's whole row. `nth` counts among the clauses for that kind of row. */
  wholeRows?: (Range & { matched: boolean; nth: number })[];
  /** It is a MERGE with a DELETE. */
  deletes?: boolean;
  conflict?: OnConflict;
  returning?: Returning;
}

interface Parts extends Omit<Write, "probe"> {
  from?: Piece[];
}

export function parseWrite(cursor: Cursor): Write {
  cursor.skipCtes();
  const ctes = cursor.index > 0 ? [cursor.rangeFrom(0)] : [];
  const { expressions, from, ...write } = parseBody(cursor);
  const returning = parseReturning(cursor);
  cursor.expectEnd();
  const list = expressions.flatMap((expression) => [", (", expression, ")"]);
  return {
    ...write,
    expressions,
    returning,
    probe: [...ctes, " SELECT 1", ...list, ...(from ? [" FROM ", ...from] : [])],
  };
}

function parseBody(cursor: Cursor): Parts {
  if (cursor.accept("insert")) return parseInsert(cursor);
  if (cursor.accept("update")) return parseUpdate(cursor);
  if (cursor.accept("delete")) return parseDelete(cursor);
  if (cursor.accept("merge")) return parseMerge(cursor);
  cursor.expect("truncate table", "truncate");
  return { kind: "truncate", target: cursor.name(), expressions: [] };
}

function parseInsert(cursor: Cursor): Parts {
  if (cursor.sees("or")) throw cursor.refuse("INSERT OR … is not supported.", "Use ON CONFLICT.");
  cursor.expect("into");
  const target = cursor.name();
  const alias = cursor.accept("as") ? cursor.identifier() : undefined;
  const byName = cursor.sees("by name");
  cursor.accept("by name", "by position");
  // A query in brackets never starts with a lone name.
  if (cursor.sees("(") && is(cursor.peek(2), ",", ")")) cursor.columnNames();
  const endings = ["returning", "on conflict (", "on conflict do", "on conflict on constraint"];
  const query = cursor.accept("default values") ? undefined : cursor.fragment("VALUES or a query", ...endings);
  const conflict = parseOnConflict(cursor, () => parseAssignments(cursor, "where"));
  const { values = [], condition } = conflict?.update ?? {};
  const expressions = condition ? [...values, condition] : values;
  return { kind: "insert", target, alias, expressions, query, byName, conflict, from: query && ["(", query, ")"] };
}

function parseUpdate(cursor: Cursor): Parts {
  if (cursor.sees("extensions") && !is(cursor.peek(1), ".")) throw cursor.refuse("UPDATE EXTENSIONS is not allowed.");
  const target = parseTarget(cursor, "set");
  cursor.expect("set");
  const values = parseAssignments(cursor, "from", "where");
  const from = cursor.accept("from") ? [cursor.fragment("a table", "where", "returning")] : undefined;
  return { kind: "update", ...target, expressions: [...values, ...parseWhere(cursor)], from };
}

function parseDelete(cursor: Cursor): Parts {
  cursor.expect("from");
  const target = parseTarget(cursor, "using", "where", "returning");
  const from = cursor.accept("using") ? [cursor.fragment("a table", "where", "returning")] : undefined;
  return { kind: "delete", ...target, expressions: parseWhere(cursor), from, joins: !!from };
}

/** The three kinds of row that a MERGE meets. */
const mergedRows = ["when matched", "when not matched by source", "when not matched"];

function parseMerge(cursor: Cursor): Parts {
  cursor.expect("into");
  const target = parseTarget(cursor, "using");
  cursor.expect("using");
  // The source with its ON or USING reads as the right side of a join.
  const sourceName = nameOfSource(new Cursor(cursor.source, cursor.index));
  const from = ["(SELECT 1) JOIN ", cursor.fragment("a source", "when")];
  const wholeRows: Write["wholeRows"] = [];
  const clauses: string[] = [];
  const expressions: Range[] = [];
  const matchedChanges: Write["matchedChanges"] = [];
  const exhausted = new Set<string>();
  let deletes = false;
  do {
    const rows = mergedRows.find((phrase) => cursor.sees(phrase)) ?? "";
    if (exhausted.has(rows)) {
      const hint = "Put the clause without a condition last.";
      throw cursor.refuse("This WHEN can never be reached, since an earlier one takes all of its rows.", hint);
    }
    cursor.expect("when matched", "when not matched");
    cursor.accept("by source", "by target");
    const condition = cursor.accept("and") ? cursor.fragment("a condition", "then") : undefined;
    if (condition) expressions.push(condition);
    else exhausted.add(rows);
    const end = cursor.offset;
    cursor.expect("then");
    if (rows === "when matched" && cursor.sees("update", "delete")) matchedChanges.push({ condition, end });
    deletes ||= cursor.sees("delete");
    const first = cursor.index;
    const takesValues = cursor.sees("update", "insert") && !cursor.sees("insert default");
    const values = parseMergeAction(cursor);
    const nth = clauses.filter((earlier) => earlier === rows).length;
    if (takesValues && values.length === 0)
      wholeRows.push({ ...cursor.rangeFrom(first), matched: rows === "when matched", nth });
    expressions.push(...values);
    clauses.push(rows);
  } while (cursor.sees("when"));
  return { kind: "merge", ...target, expressions, from, matchedChanges, sourceName, wholeRows, deletes };
}

/** Its alias, before any list of columns, or else the last part of its name. */
function nameOfSource(cursor: Cursor): string | undefined {
  let name: string | undefined;
  while (!cursor.done && !cursor.sees("on", "using", "when")) {
    if (cursor.sees("(")) cursor.bracketed(() => cursor.sees(")") || cursor.fragment("a source"));
    else name = cursor.source.tokens[cursor.index++]?.value;
  }
  return name;
}

function parseMergeAction(cursor: Cursor): Range[] {
  if (cursor.accept("delete", "do nothing", "update set *", "insert default values")) return [];
  if (cursor.accept("update set")) return parseAssignments(cursor, "when");
  if (cursor.accept("error")) {
    return cursor.done || cursor.sees("when", "returning") ? [] : [cursor.fragment("a message", "when", "returning")];
  }
  const inserts = cursor.sees("insert");
  cursor.expect("update", "insert");
  cursor.accept("by name", "by position");
  if (!inserts || cursor.accept("*")) return [];
  if (cursor.sees("(")) cursor.columnNames();
  if (!cursor.accept("values")) return [];
  return cursor.row();
}

function parseTarget(cursor: Cursor, ...followers: string[]): Pick<Write, "target" | "alias"> {
  const target = cursor.name();
  const aliased = cursor.accept("as") || !(cursor.done || cursor.sees(...followers));
  return { target, alias: aliased ? cursor.identifier() : undefined };
}

function parseAssignments(cursor: Cursor, ...followers: string[]): Range[] {
  return cursor.list(() => {
    if (cursor.sees("(")) cursor.columnNames();
    else cursor.name();
    cursor.expect("=");
    return cursor.fragment("a value", ",", "returning", ...followers);
  });
}

function parseWhere(cursor: Cursor): Range[] {
  return cursor.accept("where") ? [cursor.fragment("a condition", "returning")] : [];
}
