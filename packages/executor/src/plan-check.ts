/** The plan check: a write's bound plan may touch only what catalog authorised, in case the guard misread the SQL. */

import { allowedTableFunctions, type Engine, isEngineError, type Touched } from "@lakehouse/engine";
import { appendedRows, changeTable, committedCatalog } from "@lakehouse/plans";
import type { ObjectName, Step } from "@lakehouse/proto/internal";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { foldName, inlineParameters, type Spliced } from "@lakehouse/sql";
import type { Checkout } from "./engines.ts";
import { queryGuarded } from "./guarded-sql.ts";

type Authorised = { targets: Named[]; sources: Named[]; stagedKey: string; plainValues: boolean; steps?: Step[] };
type Named = Pick<ObjectName, "schema" | "table">;

/** For each engine, the parameterised inserts that passed this check. They read no table, whatever their values. */
const checked = new WeakMap<Engine, Set<string>>();

export async function checkBoundPlan(
  checkout: Checkout,
  write: Authorised,
  sql: Spliced,
  catalog = checkout.project.name,
): Promise<void> {
  const { engine, parameters, root, signal } = checkout;
  const passed = checked.get(engine) ?? new Set<string>();
  const key = JSON.stringify([sql.text, write.targets]);
  if (write.plainValues && passed.has(key)) return;
  let touched: Touched;
  try {
    // DuckDB can't serialise a plan while a parameter's type is open.
    const bind = () => engine.ask("touched", { sql: inlineParameters(sql.text, parameters) }, signal);
    touched = await (checkout.mounted?.emptied?.(engine, bind) ?? bind());
  } catch (cause) {
    if (!isEngineError(cause, "Guard")) throw cause;
    // Most often the statement doesn't bind at all, and then its own error says why.
    await queryGuarded(checkout, ["EXPLAIN ", sql, ""]);
    throw new LakehouseError("STATEMENT_NOT_ALLOWED", "The engine's plan for this write can't be checked.");
  }
  const changes = checkout.plan.changeScans.map((_, index) => String(changeTable(index)));
  const scanned = touched.scanned.filter((name) => !changes.includes(String(name)));
  if (!isAuthorised({ ...touched, scanned }, catalog, write, write.stagedKey && root.url(write.stagedKey))) {
    throw new LakehouseError(
      "STATEMENT_NOT_ALLOWED",
      "The write would touch something that it was not authorised for.",
    );
  }
  if (touched.scanned.length > 0 || Object.keys(parameters).length === 0) return;
  checked.set(engine, (passed.size < 100 ? passed : new Set<string>()).add(key));
}

function isAuthorised(
  { written, scanned, functions, files }: Touched,
  project: string,
  { targets, sources, steps }: Authorised,
  stagedFile: string,
): boolean {
  const stages = steps?.some(({ kind }) => kind.case === "stage");
  const among = (catalogs: string[], allowed: Named[]) => (name: string[]) => {
    if (stages && appendedRows.every((part, index) => part === name[index])) return true;
    const [catalog = "", schema, table] = name.map(foldName);
    return catalogs.includes(catalog) && allowed.some((each) => each.schema === schema && each.table === table);
  };
  return (
    written.every(among([project], targets)) &&
    scanned.every(among([project, committedCatalog], [...targets, ...sources])) &&
    functions.every((name) => allowedTableFunctions.has(name)) &&
    files.every((file) => file === stagedFile)
  );
}
