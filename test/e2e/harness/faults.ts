/** The engine's known faults, as `packages/engine/src/duckdb/faults/*.yaml` lists them, and how an entry is run. */
import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { JsonValue } from "@bufbuild/protobuf";
import { parse } from "yaml";
import { repository } from "./programs.ts";

/** The rows of a table that a condition picks, as a row filter, as a share's filter, or in an erasure. */
export interface Choice {
  by: "policy" | "share" | "erasure";
  table: string;
  where: string;
}

/** SQL; a table whose small files are to be merged; or a choice of rows, which gives their count as its one value. */
export type Step = string | { compact: string } | Choice;

/**
 * A statement with its rows, the number of rows that it changes, or a part of the message that refuses it. One that a
 * lake refuses only because the engine would get it wrong has its right `rows` too.
 */
export interface Check {
  sql: Step;
  rows?: JsonValue[][];
  changes?: number;
  refused?: string;
}

export interface Fault {
  /** Also the schema in which it runs, for which its SQL says `lab`. */
  name: string;
  fault: string;
  cure: string;
  given: Step[];
  checks: Check[];
  /** Why no lake of 0.1.0 can hold what is given, if none can. */
  unstored?: string;
}

/** Where an entry runs. A failure is thrown. */
export interface Ground {
  query(sql: string): Promise<{ rows: JsonValue[][]; rowsAffected: number }>;
  compact(table: string): Promise<void>;
  count(choice: Choice): Promise<number>;
  version(): Promise<number>;
}

export const faults: Fault[] = globSync(join(repository, "packages/engine/src/duckdb/faults/*.yaml"))
  .sort()
  .flatMap((file) => Object.entries<Fault>(parse(readFileSync(file, "utf8"))))
  .map(([name, entry]) => ({ given: [], ...JSON.parse(JSON.stringify(entry).replace(/\blab\./g, `${name}.`)), name }));

function run(ground: Ground, step: Step) {
  if (typeof step === "string") return ground.query(step);
  if ("compact" in step) return ground.compact(step.compact);
  return ground.count(step).then((count) => ({ rows: [[count]], rowsAffected: count }));
}

/** What a lake must make of the checks. */
export function onALake({ checks }: Fault): Check[] {
  return checks.map((check) => (check.refused ? { sql: check.sql, refused: check.refused } : check));
}

/** Most faults show in a statement that reads no table. */
export function needsSchema({ name, given, checks }: Fault): boolean {
  return JSON.stringify([given, checks]).includes(`${name}.`);
}

export async function setUp(ground: Ground, fault: Fault): Promise<void> {
  if (needsSchema(fault)) for (const step of [`CREATE SCHEMA ${fault.name}`, ...fault.given]) await run(ground, step);
}

/** The checks with what really came of each, in the same form. */
export async function outcomesOf(ground: Ground, { checks }: Fault): Promise<Check[]> {
  const outcomes: Check[] = [];
  const start = String(await ground.version());
  for (const { sql, rows, changes, refused } of checks) {
    try {
      const result = await run(ground, typeof sql === "string" ? sql.replaceAll("$start", start) : sql);
      outcomes.push({
        sql,
        rows: rows && result?.rows,
        changes: changes === undefined ? changes : result?.rowsAffected,
      });
    } catch (error) {
      const { message } = error as Error;
      outcomes.push({ sql, refused: refused && message.includes(refused) ? refused : message });
    }
  }
  return outcomes;
}
