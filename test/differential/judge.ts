/** Says whether the sides' answers to one statement agree, or differ in a way that `differences.yaml` explains. Pure. */
import { readFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { parse } from "yaml";
import type { Answer } from "./sides.ts";

/** An error that one engine may give where the other answers. */
interface Difference {
  error: string;
  reason: string;
}

const differences: Difference[] = parse(readFileSync(new URL("differences.yaml", import.meta.url), "utf8"));

export type Verdict = "agreed" | "explained" | "differed";

/** Which of two equal zeros a query picks is open, so their signs count only in an `exact` comparison. No NaN's does. */
export function rowTexts({ rows }: { rows: unknown[][] }, exact: boolean): string[] {
  const signless = exact ? /-(nan)\b/g : /-(nan|0\.0)\b/g;
  return rows.map((row) => JSON.stringify(row).replace(signless, "$1")).sort();
}

export function judge(answers: Answer[], exact: boolean): Verdict {
  const errors = answers.flatMap((answer) => ("error" in answer ? answer.error : []));
  const results = answers.flatMap((answer) => ("rows" in answer ? [rowTexts(answer, exact)] : []));
  if (!results.every((rows) => isDeepStrictEqual(rows, results[0]))) return "differed";
  if (errors.length === 0) return "agreed";
  const isExplained = (message: string): boolean => differences.some(({ error }) => new RegExp(error).test(message));
  return errors.every(isExplained) ? "explained" : "differed";
}
