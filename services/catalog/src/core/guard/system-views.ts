/** What the guard reads in place of a system view: a table that the plan will carry. Pure. */
import type { Snapshot } from "@lakehouse/ducklake";
import { systemTable } from "@lakehouse/plans";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { type Column, nullRow, quoteName } from "@lakehouse/sql";
import { denied } from "../governance/access.ts";
import type { Expansion, Scope } from "./expansion.ts";

/** One mention of a system view in a statement. */
export interface SystemScan {
  view: string;
  /** Those that the statement may use. It gets NULL for the others. */
  columns: Column[];
  /** The name of the CTE that stands for it. */
  cte: string;
}

export const systemSchema = "information_schema";

/**
 * Gives the name of its CTE, or undefined if there is no such view. Its rows are what the caller may know now. So it is
 * refused in all that runs for someone else, or that keeps its result: no policy or erasure would follow the rows there.
 */
export function expandSystemView(
  expansion: Expansion,
  [schema, view = "", ...rest]: string[],
  at: Snapshot | undefined,
  scope: Scope,
  named: string[] | undefined,
): string | undefined {
  const all = schema === systemSchema && rest.length === 0 ? expansion.context.systemColumns(view) : undefined;
  if (!all) return undefined;
  const name = `${systemSchema}.${view}`;
  if (!scope.isCallers || scope.inPolicy || scope.unattended) throw onlyInReads(view);
  if (scope.reader.id !== scope.subject.id) throw denied("A preview reads only tables that you own.");
  if (at) throw new LakehouseError("VERSION_NOT_FOUND", `"${name}" shows only the present, and has no history.`);
  expansion.read.add(name);
  expansion.influences.listing = true;
  if (expansion.usesNullRows) return expansion.hoist(nullRow(all));

  const used = all.filter((column) => named?.includes(column.name) ?? true);
  const columns = used.length > 0 ? used : all.slice(0, 1);
  const list = all.map(
    (each) =>
      `CAST(${columns.includes(each) ? quoteName(each.name) : "NULL"} AS ${each.type}) AS ${quoteName(each.name)}`,
  );
  const cte = expansion.hoist(
    `SELECT ${list.join(", ")} FROM ${quoteName(...systemTable(expansion.systemScans.length))}`,
  );
  expansion.systemScans.push({ view, columns, cte: cte.slice(1, -1) });
  return cte;
}

export function onlyInReads(view: string): LakehouseError {
  return new LakehouseError("STATEMENT_NOT_ALLOWED", `Only a query that you send can read "${systemSchema}.${view}".`, {
    hint: "A write, a materialized view, a policy, a share and Spark can't. A view can, and shows each reader their own rows.",
  });
}
