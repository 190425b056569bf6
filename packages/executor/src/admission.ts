/** Finds which of the appends that share a commit satisfy their table's constraints, as if they ran one after another. */
import { explainFailure, isEngineError } from "@lakehouse/engine";
import type { Write } from "@lakehouse/proto/internal";
import { hasReason } from "@lakehouse/runtime/errors";
import { requireConstraints } from "./constraints.ts";
import type { Checkout, Engines } from "./engines.ts";
import { tableName } from "./guarded-sql.ts";
import { stagedRows } from "./staging.ts";

type Staged<Append> = [Append, rowCount: number];

/**
 * `all` are the appends whose rows are in the temporary table, in order. Afterwards it has only those of `staged`. All
 * are tried at once, and a group that fails is halved, so one bad append among many costs a few more probes.
 */
export async function admit<Append>(
  engines: Engines,
  checkout: Checkout,
  write: Write,
  all: Staged<Append>[],
): Promise<{ staged: Staged<Append>[]; refused: [Append, failure: unknown][] }> {
  const staged: Staged<Append>[] = [];
  const refused: [Append, unknown][] = [];
  if (write.constraints.length === 0 || all.length === 0) return { staged: all, refused };
  const probed = { table: tableName(checkout, write.targets[0]), holdsRows: false };

  async function tryGroup(group: Staged<Append>[]): Promise<void> {
    const start = rowCountOf(staged);
    const end = start + rowCountOf(group);
    const rows = `(FROM ${stagedRows} LIMIT ${end})`;
    try {
      // Each try has a transaction of its own, since a CHECK that raises an error ends one.
      await engines.inTransaction(checkout, (transaction) => requireConstraints(transaction, write, rows, probed));
      staged.push(...group);
    } catch (error) {
      const failure = isEngineError(error) ? explainFailure(error, checkout.settings) : error;
      if (!hasReason(failure, "UNIQUE_VIOLATED", "CHECK_VIOLATED", "INVALID_VALUE")) throw error;
      const [first, second] = group;
      if (second) {
        await tryGroup(group.slice(0, group.length >> 1));
        await tryGroup(group.slice(group.length >> 1));
      } else if (first) {
        refused.push([first[0], error]);
        await removeRows(checkout, start, end);
      }
    }
  }
  await tryGroup(all);
  return { staged, refused };
}

function rowCountOf(appends: Staged<unknown>[]): number {
  return appends.reduce((sum, [, rowCount]) => sum + rowCount, 0);
}

/** Removes the temporary table's rows from `start` up to `end`, and keeps the order of the others. */
async function removeRows({ engine, signal }: Checkout, start: number, end: number): Promise<void> {
  const others = `(FROM ${stagedRows} LIMIT ${start}) UNION ALL (FROM ${stagedRows} OFFSET ${end})`;
  await engine.query(`CREATE OR REPLACE TEMP TABLE ${stagedRows} AS ${others}`, {}, signal);
}
