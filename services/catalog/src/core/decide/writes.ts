/** Decides INSERT, UPDATE, DELETE, MERGE and TRUNCATE. */

import type { TableShape } from "@lakehouse/ducklake";
import { cardinalityEdits, hasOddConstant, nearestFloatsInRows } from "@lakehouse/engine/faults";
import type { Assignment, Constraint, Edit, Range, Source, Spliced, Write } from "@lakehouse/sql";
import {
  applyEdits,
  Cursor,
  foldName,
  is,
  isKey,
  parseWrite,
  readSource,
  splice,
  tokenIndexAt,
  writtenRows,
} from "@lakehouse/sql";
import type { Expansion } from "../guard/expansion.ts";
import { refuseFileNameOf } from "../guard/file-names.ts";
import { assemble, rewrite, verify } from "../guard/rewrite.ts";
import { columnSql } from "./columns.ts";
import { rulesOf } from "./constraints.ts";
import { change, type Request, type Step, type WriteDecision } from "./decision.ts";
import { noSources, traceWrite } from "./derivations.ts";
import { withLineage } from "./protection.ts";
import { insertStaged, intoStagedRows, selectionEdits, stagedDeletion, stageInsert } from "./staging.ts";
import { engineName, existingTarget, refuseIfMaterialized, targetOf } from "./targets.ts";
import { noteWrittenColumns } from "./written-columns.ts";

/** With `returns`, an INSERT or a DELETE sets its rows aside, for RETURNING. */
export async function decideWrite(request: Request, write: Write, returns = false): Promise<WriteDecision> {
  const { source, expansion, scope } = request;
  const target = existingTarget(request, write.target.parts, "table", "rows");
  refuseIfMaterialized(request, target);
  refuseFileNameOf(target.relation, write, source);
  const { edits } = await rewrite(expansion, source, write.probe, scope);
  noteWrittenColumns(request, write, target);
  const table = engineName(request, target);
  const guarded = (all: Edit[]): Spliced =>
    assemble(expansion, source, { start: 0, end: source.text.length }, all, is(source.tokens[0], "with"));
  const appends =
    write.kind === "insert" && hasOnlyLiterals(source, write) && !hasComputedDefault(target.relation.columns);
  const shares = appends && !returns && canShare(request, target.relation);
  const floats = shares ? nearestFloatsInRows(source, write, target.relation.columns) : [];
  const named = [
    ...floats,
    ...cardinalityEdits(write, target.relation.columns),
    ...edits,
    { ...write.target, text: ` ${table} ` },
  ];
  const sql = guarded(named);
  await verifyWrite(expansion, sql);
  expansion.flags.meetsTemplateTokens ||= target.relation.holdsTemplateTokens;
  function steps(): Step[] {
    if (returns && write.kind === "insert")
      return [stageInsert(target.relation, guarded([...edits, intoStagedRows(write)])), insertStaged(table)];
    if (returns && write.kind === "delete") {
      const selection = guarded([...named, ...selectionEdits(source, write, target.relation, table)]);
      return stagedDeletion(target.relation, selection, table);
    }
    const step: Step = { kind: { case: "change", value: sql } };
    return write.joins ? countedByDifference(step, table) : [step];
  }
  const removes = write.kind === "delete" || write.kind === "truncate";
  const decision = {
    steps: steps(),
    targets: [targetOf(target)],
    plainValues: removes || appends,
    ...(!removes && rulesOf({ ...target.relation, constraints: breakable(source, write, target.relation) })),
    append: shares ? sharedAppend(request, write, target.relation, floats) : undefined,
  };
  if (write.kind === "insert" && expansion.dependsOn.size === 0) return decision;
  const empties = removes && write.expressions.length === 0 && !write.joins;
  const traced = removes ? noSources : await traceWrite(request, target);
  return withLineage(request, target, decision, traced, empties ? "deleted" : "kept");
}

export function verifyWrite(expansion: Expansion, { text }: Spliced): Promise<void> {
  const rewritten = readSource(text, Number.POSITIVE_INFINITY);
  return verify(expansion, splice(rewritten.text, parseWrite(new Cursor(rewritten)).probe).text);
}

/** An UPDATE can't make a duplicate of a key whose columns it leaves alone. */
function breakable(source: Source, write: Write, { constraints }: TableShape): Constraint[] {
  if (write.kind !== "update" || constraints.length === 0) return constraints;
  const values = writtenRows(source, write).flatMap((rows): (Assignment | Range)[] => rows.values ?? []);
  const assigned = values.flatMap((value) => ("column" in value ? foldName(value.column) : []));
  return constraints.filter((each) => !isKey(each) || each.columns.some((name) => assigned.includes(foldName(name))));
}

/** DuckLake counts a deleted row once per joined row. So count the table before and after: steps' counts add up. */
function countedByDifference(deletion: Step, table: string): Step[] {
  return [
    change(`SELECT count(*) FROM ${table}`),
    { ...deletion, uncounted: true },
    change(`SELECT -count(*) FROM ${table}`),
  ];
}

function canShare({ source, parameters }: Request, { constraints }: TableShape): boolean {
  // Appends that share a commit are checked together, so a CHECK could not tell whose each row is.
  const asksWho = (part: string | number): boolean => /current_|user/i.test(String(part));
  if (constraints.some((each) => each.kind === "check" && each.condition.some(asksWho))) return false;
  const text = source.text + JSON.stringify(parameters);
  // Appends that share a commit skip the executor's cures for engine faults, so an odd constant rules sharing out.
  return text.length < 64 * 1024 && !hasOddConstant(text);
}

function sharedAppend(
  { source }: Request,
  write: Write,
  { columns }: TableShape,
  cures: Edit[],
): WriteDecision["append"] {
  const pieces = applyEdits({ start: 0, end: source.text.length }, [intoStagedRows(write), ...cures]);
  return { columns: columns.map(columnSql).join(", "), sql: splice(source.text, pieces) };
}

/** Whether an INSERT's rows are plain constants and parameters, so that its text shows all that it writes. */
function hasOnlyLiterals(source: Source, { target }: Write): boolean {
  const rows = source.tokens.slice(tokenIndexAt(source, target.start));
  const start = rows.findIndex((token) => is(token, "values"));
  const literal = (token: Source["tokens"][number], index: number): boolean =>
    token.kind === "string"
      ? token.value.startsWith("'") && rows[start + index]?.kind !== "string"
      : ["number", "parameter"].includes(token.kind) ||
        is(token, "(", ")", ",", "-", "null", "true", "false", "date", "timestamp");
  const isWhole = !is(source.tokens[0], "with") && !rows.slice(0, start).some((token) => is(token, "select", "from"));
  return start >= 0 && isWhole && rows.slice(start + 1).every(literal);
}

function hasComputedDefault(columns: { default: string | null }[]): boolean {
  return columns.some((column) => column.default !== null && !/^'[^']*'$/.test(column.default));
}
