/**
 * Takes a snapshot of both databases at one instant. Snapshots taken in turn could disagree: governance could have
 * applied commits that DuckLake lacks, or DuckLake could hold a commit whose audit record is missing.
 */
import { type Database, type Queryable, type Session, sqlStateOf } from "@lakehouse/database";
import { persist } from "@lakehouse/runtime";
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { DatabaseName } from "./format.ts";
import { transactionSettings } from "./postgres/rows.ts";

export type Databases<T = Database> = Record<DatabaseName, T>;

export interface Cut extends Databases<Queryable>, Disposable {
  time: Date;
}

const isBusy = (error: unknown): boolean => sqlStateOf(error) === "55P03";

/** Blocks commits for two round trips, plus up to a second while it waits for a commit that is under way. */
export async function takeCut(databases: Databases): Promise<Cut> {
  using sessions = new DisposableStack();
  const open = async (database: Database): Promise<Session> =>
    sessions.adopt(await database.session(), (session) => session.release(true));
  const control = await open(databases.control);
  const ducklake = await open(databases.ducklake);
  for (const session of [control, ducklake])
    await session.query(`BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; ${transactionSettings}`);

  const pause = () =>
    databases.ducklake.transaction(async (gate) => {
      // Every commit inserts into `ledger.commits`, so this lock pauses them all.
      await gate.query("SET LOCAL lock_timeout = '1s'; LOCK TABLE ledger.commits IN SHARE MODE");
      // A transaction's first query fixes what it sees.
      const [now] = await control.query<{ time: Date }>("SELECT clock_timestamp() AS time");
      await ducklake.query("SELECT");
      return now?.time as Date;
    });
  const time = await persist(60_000, isBusy, pause).catch((cause) => {
    throw isBusy(cause) ? new LakehouseError("UNAVAILABLE", "A commit has been stuck for a minute.", { cause }) : cause;
  });
  const held = sessions.move();
  return { control, ducklake, time, [Symbol.dispose]: () => held.dispose() };
}
