/** Decides INSERT … ON CONFLICT. Its rows are set aside, and then inserted without the conflicting ones, or merged. */
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { Edit, Key, OnConflict, Spliced, Write } from "@lakehouse/sql";
import {
  Cursor,
  defaultEdits,
  editSpliced,
  foldName,
  is,
  isKey,
  parseWrite,
  sourceBefore,
  sourceOf,
  writtenRows,
} from "@lakehouse/sql";
import { refuseFileNameOf } from "../guard/file-names.ts";
import { fullName } from "../guard/resolve.ts";
import { assemble, rewrite } from "../guard/rewrite.ts";
import { constraintNotFound, findConstraint } from "./constraint-changes.ts";
import { rulesOf } from "./constraints.ts";
import type { Request, Step, WriteDecision } from "./decision.ts";
import { traceWrite } from "./derivations.ts";
import { withLineage } from "./protection.ts";
import { suppliedColumns } from "./spelt-defaults.ts";
import { insertStaged, intoStagedRows, requireRowIds, stageInsert } from "./staging.ts";
import { engineName, existingTarget, refuseIfMaterialized, type TablePlace, targetOf } from "./targets.ts";
import { mergeOfStagedRows, mergeToTrace } from "./upsert-merge.ts";
import { verifyWrite } from "./writes.ts";

export async function decideUpsert(request: Request, write: Write, conflict: OnConflict): Promise<WriteDecision> {
  const { source, expansion, scope } = request;
  const target = existingTarget(request, write.target.parts, "table", "rows");
  const { relation } = target;
  refuseIfMaterialized(request, target);
  refuseFileNameOf(relation, write, source);
  requireRowIds(relation, "ON CONFLICT");
  const keys = arbiters(target, conflict);
  const { edits } = await rewrite(expansion, source, write.probe, scope);
  const guarded = (end: number, all: Edit[]): Spliced =>
    assemble(expansion, source, { start: 0, end }, all, is(source.tokens[0], "with"));
  await verifyWrite(expansion, guarded(source.text.length, edits));
  expansion.flags.meetsTemplateTokens ||= relation.holdsTemplateTokens;

  const table = engineName(request, target);
  const proposed = guarded(conflict.start, [...edits, intoStagedRows(write)]);
  const insert = { ...request, source: sourceBefore(source, conflict) };
  const decision = { targets: [targetOf(target)], ...rulesOf(relation) };
  const [key] = keys;
  if (!conflict.update || !key) {
    const steps = [stageInsert(relation, proposed, keys), insertStaged(table)];
    if (expansion.dependsOn.size === 0) return { ...decision, steps };
    return withLineage(request, target, { ...decision, steps }, await traceWrite(insert, target), "kept");
  }
  const upsert = { source, write, update: conflict.update, key, columns: relation.columns };
  const merge = withDefaultsSpelt(guarded(source.text.length, mergeOfStagedRows(upsert, table, edits)), target);
  const steps: Step[] = [stageInsert(relation, proposed), { kind: { case: "change", value: merge } }];
  const given = expansion.dependsOn.size > 0 ? await givenColumns(insert, target) : [];
  const traced = await traceWrite({ ...request, source: mergeToTrace(upsert, given) }, target);
  return withLineage(request, target, { ...decision, steps }, traced, "kept");
}

/** The keys whose conflicts the clause handles. Of two on the same columns, the stricter comes first. */
function arbiters(target: TablePlace, { columns, constraint, update }: OnConflict): Key[] {
  const named = findConstraint(target.relation, constraint);
  if (constraint !== undefined && !named) throw constraintNotFound(target, constraint);
  const spelling = (names: string[]): string => JSON.stringify([...new Set(names.map(foldName))].sort());
  const keys = (named ? [named] : target.relation.constraints)
    .filter(isKey)
    .filter((key) => !columns || spelling(key.columns) === spelling(columns))
    .sort((a, b) => Number(!a.nullsNotDistinct) - Number(!b.nullsNotDistinct));
  if (keys.length === 0 && (named || columns || update)) {
    throw new LakehouseError("NO_MATCHING_KEY", `"${fullName(target)}" has no key that matches ON CONFLICT.`, {
      hint: "Add a primary key or a UNIQUE constraint on exactly those columns, or use MERGE.",
    });
  }
  if (keys.length > 1 && update && !columns)
    throw new LakehouseError("SYNTAX_ERROR", "The table has several keys, so ON CONFLICT … DO UPDATE must name one.");
  return keys;
}

function withDefaultsSpelt(merge: Spliced, { relation: { columns } }: TablePlace): Spliced {
  const source = sourceOf(merge.text);
  return editSpliced(merge, defaultEdits(source, parseWrite(new Cursor(source)), { columns, spelt: [], supplied: [] }));
}

/** The columns to which the INSERT's query gives values, in its order. */
async function givenColumns(insert: Request, { relation }: TablePlace): Promise<string[]> {
  const [rows] = writtenRows(insert.source, parseWrite(new Cursor(insert.source)));
  if (rows?.columns === "by name") return suppliedColumns(insert);
  return rows ? (rows.columns ?? relation.columns.map(({ name }) => name)) : [];
}
