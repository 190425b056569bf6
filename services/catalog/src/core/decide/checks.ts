/** Validates the definitions of checks, and adds a table's checks to each write to that table. */
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { Check, Statement } from "@lakehouse/sql";
import { countFailures, describeCheck, quoteName, quoteText, readSource } from "@lakehouse/sql";
import type { ProjectContext } from "../guard/context.ts";
import { inspectConstant } from "../guard/inspect.ts";
import type { Step, Target, WriteDecision } from "./decision.ts";

type Field = "columns" | "values" | "bounds" | "predicate";

const kinds = new Map<string, { takes: Field[]; fits?(check: Check): boolean; words: string }>([
  ["not_null", { takes: ["columns"], words: "columns" }],
  ["unique", { takes: ["columns"], words: "columns" }],
  ["accepted_values", { takes: ["columns", "values"], fits: hasOneColumn, words: "one column and its values" }],
  ["range", { takes: ["columns", "bounds"], fits: hasOneColumn, words: "one column, and min, max or both" }],
  [
    "row_count",
    { takes: ["bounds"], fits: ({ min, max }) => /^\d*$/.test(min + max), words: "whole numbers as min, max or both" },
  ],
  ["predicate", { takes: ["predicate"], words: "a predicate" }],
]);

function hasOneColumn({ columns }: Check): boolean {
  return columns.length === 1;
}

/** The checks as they are stored. A predicate has passed the guard, since engines will run it as it stands. */
export async function validChecks(context: ProjectContext, given: Check[]): Promise<Check[]> {
  if (given.length > 100) throw new LakehouseError("INVALID_REQUEST", "There may be at most 100 checks.");
  const checks: Check[] = [];
  for (const check of given) {
    const { kind, columns, values, min, max, predicate, warn } = check;
    const rule = kinds.get(kind);
    if (!rule) throw new LakehouseError("INVALID_REQUEST", `A check's kind is one of ${[...kinds.keys()].join(", ")}.`);
    const has = Object.entries({ columns: columns.length, values: values.length, bounds: min + max, predicate });
    if (has.some(([field, set]) => !!set !== rule.takes.includes(field as Field)) || rule.fits?.(check) === false)
      throw new LakehouseError("INVALID_REQUEST", `A ${kind} check takes ${rule.words}, and nothing else.`);
    checks.push({ kind, columns, values, min, max, warn, predicate: predicate && (await guarded(context, predicate)) });
  }
  return checks;
}

async function guarded(context: ProjectContext, predicate: string): Promise<string> {
  const source = readSource(predicate);
  return (await inspectConstant(context, source, { start: 0, end: source.text.length }, "A check")).text;
}

/** The targets whose rows may change, and so need checking. With no `statement`, as for a load, that is all of them. */
function filled(
  context: ProjectContext,
  { targets, steps }: WriteDecision,
  statement: Statement | undefined,
): Target[] {
  if (!statement || statement.class === "write") return targets;
  const retypes = statement.kind === "alterTable" && steps.some(({ kind }) => kind?.case === "stage");
  if (retypes || ["createTableAs", "restore", "undrop"].includes(statement.kind)) return targets;
  const [from, ...to] = statement.kind === "rename" ? targets : [];
  return from && context.shape.schemas.get(from.schema)?.relations.get(from.table)?.kind === "table" ? to : [];
}

/** Adds steps that see the table as the write leaves it, and keep it from committing if a blocking check fails. */
export function withChecks(
  context: ProjectContext,
  decision: WriteDecision,
  statement: Statement | undefined,
): WriteDecision {
  const steps = decision.upkeep || decision.unchecked ? [] : checkSteps(context, decision, statement);
  // An append that shares its commit with others runs no steps.
  return steps.length === 0 ? decision : { ...decision, steps: [...decision.steps, ...steps], append: undefined };
}

function checkSteps(context: ProjectContext, decision: WriteDecision, statement: Statement | undefined): Step[] {
  return filled(context, decision, statement).flatMap(({ schema, table }) =>
    (context.project.checks.get(`${schema}.${table}`) ?? [])
      .filter(({ warn }) => !warn)
      .map((check): Step => {
        const failures = countFailures(check, quoteName(context.project.name, schema, table));
        const opening = quoteText(`"${schema}.${table}" would fail its check that ${describeCheck(check)}`);
        const rows = check.kind === "row_count" ? "''" : "', in ' || n || if(n = 1, ' row', ' rows')";
        const value = `SELECT ${opening} || ${rows} || '. Nothing was applied.' FROM (${failures}) t(n) WHERE n > 0`;
        return { kind: { case: "check", value } };
      }),
  );
}
