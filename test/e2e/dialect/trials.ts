/** Compares one form of a function or an operator with Postgres's. */
import type { Routine } from "@lakehouse/sql/dialect";
import type { Random } from "@lakehouse/testing";
import type pg from "pg";
import { callOf, queryOf } from "./forms.ts";
import { type Outcome, outcomeOf, type Verdict, verdictOn } from "./oracle.ts";

export interface Sides {
  ours: pg.Client;
  theirs: pg.Client;
}

export interface Trial {
  sql: string;
  verdict: Verdict;
  isOrdinary: boolean;
  ours: Outcome;
  theirs: Outcome;
}

export async function compare({ ours, theirs }: Sides, sql: string, isOrdinary = true): Promise<Trial> {
  const [mine, others] = await Promise.all([outcomeOf(ours, sql), outcomeOf(theirs, sql)]);
  return {
    sql,
    isOrdinary,
    ours: mine,
    theirs: others,
    verdict: verdictOn(mine, others, /ORDER BY [^()]*$/i.test(sql)),
  };
}

/** Ordinary values as constants, then edge values as columns: all that Postgres takes at once, and some that it refuses. */
export async function* trialsOf(sides: Sides, routine: Routine, random: Random, size: number): AsyncIterable<Trial> {
  const call = callOf(routine, random);
  const row = (isOrdinary: boolean) => call.types.map((_, place) => call.argument(place, isOrdinary));
  const first = row(true);
  const alike = (isOrdinary: boolean) =>
    row(isOrdinary).map((each, place) => (call.constants.includes(place) ? first[place] : each));
  if (call.kind === "aggregate" || call.kind === "window") {
    for (const [index, length] of [4, 1, 2, 6].entries()) {
      const rows = Array.from({ length }, () => alike(index === 0));
      yield compare(sides, queryOf(call, rows), index === 0);
    }
    return;
  }
  yield compare(sides, queryOf(call, [first], true));
  yield compare(sides, queryOf(call, [row(false)], true), false);
  const [taken, refused]: string[][][] = [[], []];
  for (const each of new Map(
    Array.from({ length: size }, () => alike(false)).map((made) => [made.join(), made]),
  ).values())
    ("code" in (await outcomeOf(sides.theirs, queryOf(call, [each]))) ? refused : taken).push(each);
  for (const each of refused.slice(0, size / 20)) yield compare(sides, queryOf(call, [each]), false);

  // One row that we refuse must not hide the others.
  for (const batches = taken.length > 0 ? [taken] : []; batches.length > 0; ) {
    const rows = batches.pop() as string[][];
    const trial = await compare(sides, queryOf(call, rows), false);
    if (trial.verdict === "same" || rows.length === 1) yield trial;
    else batches.push(rows.slice(0, rows.length / 2), rows.slice(rows.length / 2));
  }
}
