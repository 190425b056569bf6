/** Places the detours of implicit casts: those in comparisons, and in MERGE's `*`. */

import { Cursor, type Edit, is, parseWrite, quoteName, type Source, tokenize } from "@lakehouse/sql";
import { byteOffsets } from "../errors.ts";
import type { TreeNode } from "../tree.ts";
import { castTemplate } from "./casts.ts";
import type { Bound, Wrap } from "./detours.ts";
import { readsColumn, typeOf, uncast } from "./plan-nodes.ts";
import { operandsOf } from "./scans.ts";
import { partnerOf } from "./sites.ts";
import { around } from "./templates.ts";

/** The sides of a comparison that are text, and are cast to the other side's type. */
export function comparedTexts(comparison: TreeNode): TreeNode[] {
  return operandsOf(comparison).filter(
    (side) => typeOf(side.child) === "VARCHAR" && readsColumn(side) && castTemplate(side),
  );
}

/** An implicit cast has its operand's location. For a column or a call, that is where the name starts. */
export function wrapComparedTexts(source: Source, { sql, nodes }: Bound): Wrap[] {
  const toOffset = byteOffsets(sql);
  const casts = new Map(nodes.flatMap(comparedTexts).map((cast) => [toOffset(cast.query_location), cast]));
  const bound = tokenize(sql);
  return [...casts].flatMap(([start, cast]): Wrap | [] => {
    const name = bound.find((token) => token.start === start);
    if (!name || !["word", "quoted"].includes(name.kind) || is(name, "cast", "try_cast", "case")) return [];
    const nth = bound.filter(({ value }) => value === name.value).indexOf(name);
    const first = source.tokens.flatMap(({ value }, at) => (value === name.value ? at : []))[nth];
    const template = castTemplate(cast);
    if (first === undefined || !template || is(source.tokens[first - 1], ".")) return [];
    const cursor = new Cursor(source, first);
    cursor.name();
    if (cursor.sees("(")) cursor.index = partnerOf(source.tokens, cursor.index) + 1;
    return { ...cursor.rangeFrom(first), template };
  });
}

/** Writes out each action that takes the source's whole row, if one of its columns needs a detour. */
export function spellOutWholeRows(source: Source, nodes: TreeNode[]): Edit[] {
  const merge = nodes.find(({ type }) => type === "LOGICAL_MERGE_INTO");
  if (!merge) return [];
  const { sourceName = "unnamed_subquery", wholeRows = [] } = parseWrite(new Cursor(source));
  return wholeRows.flatMap(({ start, end, matched, nth }) => {
    const key = matched ? "WHEN_MATCHED" : "WHEN_NOT_MATCHED_BY_TARGET";
    const action = merge.actions.find((each: TreeNode) => each.key === key)?.value[nth];
    const values: TreeNode[] = (action?.expressions ?? []).map(
      ({ index }: TreeNode) => merge.children[0].expressions[index],
    );
    if (!values.some(castTemplate)) return [];
    const names = values.map((_, at) => {
      const column = action.columns?.[at] ?? action.column_index_map?.internal_vector.indexOf(at) ?? at;
      return quoteName(merge.table_info.columns.columns[column].name);
    });
    const list = values.map((value) => around(castTemplate(value), quoteName(sourceName, uncast(value).alias)));
    const text = matched ? `UPDATE SET (${names}) = (${list})` : `INSERT (${names}) VALUES (${list})`;
    return { start, end, text: ` ${text} ` };
  });
}
