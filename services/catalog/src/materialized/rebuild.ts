/** The steps that replace the rows of a view's table, in one commit. Pure. */
import { isDeepStrictEqual } from "node:util";
import type { TableShape } from "@lakehouse/ducklake/shape";
import type { Column } from "@lakehouse/sql/types";
import { createTableSteps } from "../decide/columns.ts";
import { type Asker, change, type Step } from "../decide/decision.ts";
import { carriedOver } from "../decide/loads.ts";
import { engineName } from "../decide/targets.ts";
import type { GuardedView } from "./query.ts";

/** While its columns stay the same, the table is emptied and not replaced: DDL makes every engine reload the catalog. */
export function rebuildSteps(asker: Asker, { place, query, columns }: GuardedView): Step[] {
  const table = engineName(asker, place);
  const old = place.relation?.kind === "table" ? place.relation : undefined;
  const outline = (each: Column[] = []) => each.map(({ name, type }) => [name, type]);
  const empty = isDeepStrictEqual(outline(old?.columns), outline(columns))
    ? [change(`DELETE FROM ${table}`, true)]
    : createTableSteps(table, { ...carriedOver(place, columns), columns: withComments(columns, old) });
  const before = `INSERT INTO ${table} FROM (`;
  const spans = query.spans.map((span) => ({ ...span, offset: span.offset + before.length }));
  return [...empty, { kind: { case: "change", value: { text: `${before}${query.text})`, spans } } }];
}

function withComments(columns: Column[], old: TableShape | undefined) {
  return columns.map((column) => ({
    ...column,
    comment: old?.columns.find(({ name }) => name === column.name)?.comment,
  }));
}
