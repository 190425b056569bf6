/** Checks what the engine itself says a write would touch against what was authorised, in case the guard misread it. */

import type { Touched } from "@lakehouse/engine/duckdb/bound-plan";
import { allowedTableFunctions } from "@lakehouse/engine/duckdb/functions";
import { isEngineError } from "@lakehouse/engine/engine-error";
import type { ObjectName, Write } from "@lakehouse/proto/lakehouse/internal/v1/plan_pb";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { inlineParameters } from "@lakehouse/sql/parameters";
import { foldName } from "@lakehouse/sql/quote";
import type { Spliced } from "@lakehouse/sql/splice";
import { runGuarded } from "./guarded-sql.ts";
import type { Transaction } from "./lakes.ts";

export async function checkBoundPlan(transaction: Transaction, write: Write, sql: Spliced): Promise<void> {
  const { engine, parameters, project, root, signal } = transaction;
  let touched: Touched;
  try {
    // DuckDB can't serialise a plan while a parameter's type is open.
    touched = await engine.ask("touched", { sql: inlineParameters(sql.text, parameters) }, signal);
  } catch (cause) {
    if (!isEngineError(cause, "Guard")) throw cause;
    // Most often the statement doesn't bind at all, and then its own error says why.
    await runGuarded(["EXPLAIN ", sql, ""], (text) => engine.query(text, parameters, signal));
    throw new LakehouseError("STATEMENT_NOT_ALLOWED", "The engine's plan for this write can't be checked.");
  }
  if (!isAuthorised(touched, project.name, write, write.stagedKey && root.url(write.stagedKey))) {
    throw new LakehouseError(
      "STATEMENT_NOT_ALLOWED",
      "The write would touch something that it was not authorised for.",
    );
  }
}

export function isAuthorised(
  { written, scanned, functions, files }: Touched,
  project: string,
  { targets, sources }: Pick<Write, "targets" | "sources">,
  stagedFile: string,
): boolean {
  const among =
    (allowed: ObjectName[]) =>
    (name: string[]): boolean => {
      const [catalog, schema, table] = name.map(foldName);
      return catalog === project && allowed.some((each) => each.schema === schema && each.table === table);
    };
  return (
    written.every(among(targets)) &&
    scanned.every(among([...targets, ...sources])) &&
    functions.every((name) => allowedTableFunctions.has(name)) &&
    files.every((file) => file === stagedFile)
  );
}
