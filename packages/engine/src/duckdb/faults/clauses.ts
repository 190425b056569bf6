/** Cures for clauses that go wrong whatever their types are, so the edits can be worked out from tokens alone. */

import { Cursor, type Edit, insertAt, is, type Source } from "@lakehouse/sql";
import type { TreeNode } from "../tree.ts";
import { floats } from "./casts.ts";
import type { Wrap } from "./detours.ts";
import { typeOf } from "./plan-nodes.ts";
import { partnerOf } from "./sites.ts";

/**
 * DuckDB shares one sort between windows if one has as many partition keys as the other and includes all of them. That
 * is wrong if a key repeats, which the optimiser can cause. So this adds a distinct constant to each list of keys.
 */
export function tagPartitions(source: Source): Wrap[] {
  const lists = source.tokens.flatMap((_, at) => {
    const cursor = new Cursor(source, at);
    if (!cursor.accept("partition by")) return [];
    const keys = cursor.list(() => cursor.fragment("a key", ",", "order by"));
    const range = cursor.rangeFrom(at + 2);
    return keys.length > 1 ? { range, spelling: source.text.slice(range.start, range.end) } : [];
  });
  const spellings = [...new Set(lists.map(({ spelling }) => spelling))];
  if (spellings.length < 2) return [];
  return lists.map(({ range, spelling }) => ({ ...range, template: `'window ${spellings.indexOf(spelling)}', …` }));
}

/** Whether the engine would sort whole partitions for an aggregate. It can mix them up if there are over 65,536. */
export function sortsWholePartitions(window: TreeNode): boolean {
  const { type, name, children = [], partitions, orders, start, end } = window;
  const isExactSum = ["sum", "avg"].includes(name) && !floats.includes(typeOf(children[0]) ?? "");
  const ignoresOrder = isExactSum || children.length === 0 || ["count", "min", "max"].includes(name);
  const isWhole = start === "UNBOUNDED_PRECEDING" && end === "UNBOUNDED_FOLLOWING";
  return type === "WINDOW_AGGREGATE" && !!partitions && !!orders && isWhole && !ignoresOrder;
}

/** Replaces UNBOUNDED FOLLOWING with a huge offset. The frame holds the same rows, but DuckDB computes it correctly. */
export function boundWholeFrames(source: Source): Edit[] {
  const frames = ["rows", "range", "groups"].map(
    (unit) => `${unit} between unbounded preceding and unbounded following`,
  );
  return source.tokens.flatMap((_, at) => {
    const cursor = new Cursor(source, at);
    if (!cursor.accept(...frames)) return [];
    return { ...cursor.rangeFrom(at), text: `ROWS BETWEEN UNBOUNDED PRECEDING AND ${2 ** 50} FOLLOWING` };
  });
}

const undecidedRow =
  "IN, ANY and ALL can''t compare a row with a subquery''s rows where either holds a NULL. Use EXISTS or NOT EXISTS.";

/**
 * DuckDB makes `(a, b) IN (SELECT …)` NULL as soon as it meets a NULL, even if another field rules out every match. In
 * a plain condition NULL acts as false, so that is harmless. Anywhere else, this turns the NULL into an error.
 */
export function failUndecidedRows(source: Source): Wrap[] {
  const { tokens } = source;
  return tokens.flatMap((token, close): Wrap | [] => {
    const cursor = new Cursor(source, close + 1);
    if (!is(token, ")")) return [];
    const isMembership = cursor.accept("in", "= any", "= some");
    if (!isMembership && !cursor.accept(...otherRowTests)) return [];
    if (!cursor.sees("( select", "( from", "( with", "( values")) return [];
    const open = partnerOf(tokens, close);
    const first = is(tokens[open - 1], "row") ? open - 1 : open;
    const fields = new Cursor(source, open + 1);
    if (fields.sees(")", "select") || fields.list(() => fields.fragment("a field", ",")).length < 2) return [];
    const isCall = tokens[first - 1]?.kind === "word" && !is(tokens[first - 1], ...conditionOpeners, ...valueOpeners);
    cursor.index = partnerOf(tokens, cursor.index) + 1;
    const isTested = cursor.sees("is", "isnull", "notnull") && !cursor.sees("is true");
    if (isCall || (isMembership && !isTested && isCondition(source, first))) return [];
    return { ...cursor.rangeFrom(first), template: `coalesce(…, error('${undecidedRow}'))` };
  });
}

const otherRowTests = ["not in", "= all", ...["all", "any", "some"].flatMap((word) => [`< > ${word}`, `! = ${word}`])];
const conditionOpeners = ["where", "on", "having", "qualify", "when", "and", "or"];
const valueOpeners = ["select", "distinct", "not", "then", "else", "by"];

/** Whether only brackets, AND and OR lie between this token and the clause that it is a condition of. */
function isCondition({ tokens }: Source, first: number): boolean {
  let at = first - 1;
  while (is(tokens[at], "(", "and", "or")) {
    if (is(tokens[at], "(")) at--;
    else
      while (tokens[--at] && !is(tokens[at], "(", ",", "select", ...conditionOpeners))
        at = Math.min(at, partnerOf(tokens, at));
  }
  return is(tokens[at], ...conditionOpeners);
}

/** DuckDB can't serialise a plan with `WITH ORDINALITY`. These edits give the same columns, for binding only. */
export function standInsForOrdinality(source: Source): Edit[] {
  const { tokens } = source;
  return tokens.flatMap((token, at) => {
    const cursor = new Cursor(source, at + 1);
    if (!is(token, ")") || !cursor.accept("with ordinality")) return [];
    const { start = 0 } = tokens[partnerOf(tokens, at) - 1] ?? {};
    return [insertAt(start, "(SELECT *, 1::BIGINT AS ordinality FROM "), { ...cursor.rangeFrom(at + 1), text: ")" }];
  });
}
