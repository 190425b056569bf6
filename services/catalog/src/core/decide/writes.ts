/** Decides INSERT, UPDATE, DELETE, MERGE and TRUNCATE. */

import type { TableShape } from "@lakehouse/ducklake";
import { cardinalityEdits, hasOddConstant, ignoredNotNulls, nearestFloatsInRows } from "@lakehouse/engine/faults";
import { appendedRows } from "@lakehouse/plans";
import type { Edit, Source, Write } from "@lakehouse/sql";
import { applyEdits, Cursor, is, parseWrite, quoteName, readSource, splice, tokenIndexAt } from "@lakehouse/sql";
import { policiesOn } from "../governance/effective-policy.ts";
import { refuseFileNameOf } from "../guard/file-names.ts";
import { fullName, type Place } from "../guard/resolve.ts";
import { assemble, rewrite, verify } from "../guard/rewrite.ts";
import { columnSql } from "./columns.ts";
import { type Asker, change, type Request, type Step, type WriteDecision } from "./decision.ts";
import { engineName, existingTarget, targetOf } from "./targets.ts";

export async function decideWrite(request: Request, write: Write): Promise<WriteDecision> {
  const { source, expansion, scope } = request;
  const target = existingTarget(request, write.target.parts, "table", "rows");
  refuseFileNameOf(target.relation, write, source);
  const { edits } = await rewrite(expansion, source, write.probe, scope);
  const whole = { start: 0, end: source.text.length };
  const appends =
    write.kind === "insert" && hasOnlyLiterals(source, write) && !hasComputedDefault(target.relation.columns);
  const shares = appends && canShare(request);
  const floats = shares ? nearestFloatsInRows(source, write, target.relation.columns) : [];
  const named = [
    ...floats,
    ...cardinalityEdits(write, target.relation.columns),
    ...edits,
    { ...write.target, text: ` ${engineName(request, target)} ` },
  ];
  const sql = assemble(expansion, source, whole, named, is(source.tokens[0], "with"));

  const rewritten = readSource(sql.text, Number.POSITIVE_INFINITY);
  await verify(expansion, splice(rewritten.text, parseWrite(new Cursor(rewritten)).probe).text);
  expansion.flags.meetsTemplateTokens ||= target.relation.holdsTemplateTokens;
  const step: Step = { kind: { case: "change", value: sql } };
  const removes = write.kind === "delete" || write.kind === "truncate";
  return {
    steps: write.joins ? countedByDifference(step, engineName(request, target)) : [step],
    targets: [targetOf(target)],
    plainValues: removes || appends,
    requiredColumns: ignoredNotNulls(target.relation.columns),
    append: shares ? sharedAppend(request, write, target.relation, floats) : undefined,
    warnings: copyWarnings(request, removes ? undefined : target),
  };
}

/** DuckLake counts a deleted row once per joined row. So count the table before and after: steps' counts add up. */
function countedByDifference(deletion: Step, table: string): Step[] {
  return [
    change(`SELECT count(*) FROM ${table}`),
    { ...deletion, uncounted: true },
    change(`SELECT -count(*) FROM ${table}`),
  ];
}

function canShare({ source, parameters }: Request): boolean {
  const text = source.text + JSON.stringify(parameters);
  // Appends that share a commit skip the executor's cures for engine faults, so an odd constant rules sharing out.
  return text.length < 64 * 1024 && !hasOddConstant(text);
}

function sharedAppend(
  { source }: Request,
  { target }: Write,
  { columns }: TableShape,
  cures: Edit[],
): WriteDecision["append"] {
  const pieces = applyEdits({ start: 0, end: source.text.length }, [
    { ...target, text: ` ${quoteName(...appendedRows)} ` },
    ...cures,
  ]);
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

/** Warns if a write read filtered rows, or copied a table with a policy into a `target` without. A delete has none. */
export function copyWarnings({ context, expansion }: Asker, target: Place | undefined): string[] {
  const restricted = [...expansion.restricted].map(
    (name) => `"${name}" was filtered or masked for you, so this write saw only part of it.`,
  );
  if (!target || policiesOn(context.project, target.schema, [target.name]).length > 0) return restricted;
  const exposed = [...expansion.readWhole].map(
    (name) => `"${name}" has a policy, and was read unfiltered into "${fullName(target)}", which has none.`,
  );
  return [...restricted, ...exposed];
}
