/** Says whether the sides' answers to one statement agree, or differ in a way that `differences.yaml` explains. Pure. */
import { readFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { parse } from "yaml";
import type { Answer } from "./sides.ts";

interface Difference {
  error?: string;
  zerosAfter?: string;
  reason: string;
}

const differences: Difference[] = parse(readFileSync(new URL("differences.yaml", import.meta.url), "utf8"));

export type Verdict = "agreed" | "explained" | "differed";

/** Which of two equal zeros a query picks is open, so their signs count only in an `exact` comparison. No NaN's does. */
export function rowTexts({ rows }: { rows: unknown[][] }, exact: boolean): string[] {
  const signless = exact ? /-(nan)\b/g : /-(nan|0\.0)\b/g;
  return rows.map((row) => JSON.stringify(row).replace(signless, "$1")).sort();
}

const isListed = (kind: "error" | "zerosAfter", text: string): boolean =>
  differences.some((difference) => difference[kind] && new RegExp(difference[kind]).test(text));

/** The reference's answer is the first. `after` is the change whose table the answers show. */
export function judge(answers: Answer[], exact: boolean, after = ""): Verdict {
  const errors = answers.flatMap((answer) => ("error" in answer ? answer.error : []));
  const results = answers.flatMap((answer) => ("rows" in answer ? [rowTexts(answer, exact)] : []));
  if (!results.every((rows) => isDeepStrictEqual(rows, results[0]))) {
    const onlyItsZeros = exact && judge(answers, false) === "agreed" && judge(answers.slice(1), true) === "agreed";
    return onlyItsZeros && isListed("zerosAfter", after) ? "explained" : "differed";
  }
  if (errors.length === 0) return "agreed";
  return errors.every((message) => isListed("error", message)) ? "explained" : "differed";
}
