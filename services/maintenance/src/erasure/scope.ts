/** What catalog says that an erasure reaches, and how its record names those tables. */
import { hash } from "node:crypto";
import { listPins } from "@lakehouse/ducklake";
import { type ErasedTable, ErasingService, type ErasureScope } from "@lakehouse/proto/internal";
import { createClient } from "@lakehouse/rpc";
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { Run } from "../jobs/index.ts";
import type { Maintenance } from "../maintenance.ts";

export interface Hold {
  name: string;
  /** Empty if it is hidden. */
  table: string;
  creator: string;
}

export const erasing = ({ catalog }: Maintenance) => createClient(ErasingService, catalog);

export function given(scope: ErasureScope | undefined): ErasureScope {
  if (!scope) throw new Error("Catalog gave no scope.");
  return scope;
}

export async function scopeNow({ maintenance, job, call }: Run, withCopies = false): Promise<ErasureScope> {
  return given((await erasing(maintenance).getScope({ id: job.id, withCopies }, call)).scope);
}

export const idsOf = (...tables: ErasedTable[]): number[] => tables.flatMap(({ tableIds }) => tableIds.map(Number));

export const nameOf = ({ schema, table }: ErasedTable): string => `${schema}.${table}`;

/** A view that the requester may not see is labelled by a hash, which keeps its steps' names unique. */
export function labelOf({ job }: Run, table: ErasedTable): string {
  return table.hidden ? `hidden view ${hash("sha256", job.id + table.target).slice(0, 8)}` : nameOf(table);
}

/** The pins that won't end by themselves. */
export async function holdsOn({ ledger }: Maintenance, project: string, tables: ErasedTable[]): Promise<Hold[]> {
  const pins = (await listPins(ledger, project, idsOf(...tables))).filter(({ expiresAt }) => !expiresAt);
  return pins.map(({ name, creator, tableId }) => {
    const table = tables.find((each) => tableId === null || idsOf(each).includes(tableId));
    return table && !table.hidden ? { name, creator, table: nameOf(table) } : { name, creator, table: "" };
  });
}

export function blockedBy(holds: Hold[]): LakehouseError {
  const list = holds.map(
    ({ name, table, creator }) => `"${name}" by ${creator}, on ${table || "a materialized view that you may not see"}`,
  );
  const opening = holds.length === 1 ? "A hold keeps" : "Holds keep";
  const message = `${opening} history that the erasure must remove: ${list.join("; ")}.`;
  return new LakehouseError("FAILED_PRECONDITION", message, { hint: "Once it is released, run the erasure again." });
}
