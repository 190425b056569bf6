/** Decides how the rows of a view's table are replaced, in one commit. */

import { isDeepStrictEqual } from "node:util";
import type { Queryable } from "@lakehouse/database";
import { metadataSchema, type TableShape } from "@lakehouse/ducklake";
import type { Column, Spliced } from "@lakehouse/sql";
import { carriedOver, createTableSteps } from "../../core/decide/columns.ts";
import { rulesOf } from "../../core/decide/constraints.ts";
import { type Asker, change, type Step, type WriteDecision } from "../../core/decide/decision.ts";
import { withLineage } from "../../core/decide/protection.ts";
import { rewriteStep, uncutFiles } from "../../core/decide/rewrite-step.ts";
import { engineName, targetOf } from "../../core/decide/targets.ts";
import type { Clustering } from "../../core/store/clustering.ts";
import type { GuardedView } from "./query.ts";

/** DuckLake's DELETE holds about 50 bytes for each row of a file, outside the engine's memory limit. */
const maxDeletedRowsInFile = 5_000_000;

export async function decideRebuild(
  ledger: Queryable,
  asker: Asker,
  { place, query, columns, trace }: GuardedView,
  clustering: Clustering,
): Promise<WriteDecision> {
  const table = engineName(asker, place);
  const old = place.relation?.kind === "table" ? place.relation : undefined;
  const outline = (each: Column[]) => each.map(({ name, type }) => [name, type]);
  const fits = old && isDeepStrictEqual(outline(old.columns), outline(columns));
  const shape = fits ? old : { ...carriedOver(place, columns), columns: withComments(columns, old) };
  // Prefer DELETE to replacing the table, because DDL makes every engine reload the catalog.
  const empties = fits && !(await hasHugeFile(ledger, asker.context.project.name, old));
  const empty = empties ? [change(`DELETE FROM ${table}`, true)] : createTableSteps(table, shape);
  const written = { targets: [targetOf(place)], ...rulesOf(shape) };
  const decision =
    clustering.columns.length === 0
      ? { steps: [...empty, insert(table, query)], ...written }
      : { steps: [...empty, rewriteStep(place, shape, clustering, { query })], ...written, ...uncutFiles };
  return withLineage(asker, place, decision, await trace(), empties ? "deleted" : "replaced");
}

function insert(table: string, query: Spliced): Step {
  const before = `INSERT INTO ${table} FROM (`;
  const spans = query.spans.map((span) => ({ ...span, offset: span.offset + before.length }));
  return { kind: { case: "change", value: { text: `${before}${query.text})`, spans } } };
}

function withComments(columns: Column[], old: TableShape | undefined) {
  return columns.map((column) => ({
    ...column,
    comment: old?.columns.find(({ name }) => name === column.name)?.comment,
  }));
}

async function hasHugeFile(ledger: Queryable, project: string, { id }: TableShape): Promise<boolean> {
  const text = `SELECT FROM ${metadataSchema(project)}.ducklake_data_file
    WHERE table_id = $1 AND end_snapshot IS NULL AND record_count > $2 LIMIT 1`;
  return (await ledger.query(text, [id, maxDeletedRowsInFile])).length > 0;
}
