/** How far materialized views are behind the tables that they read, as far as those tables' versions tell. */
import type { Queryable, QueryGauge } from "@lakehouse/database";
import { gauge } from "@lakehouse/runtime";
import { firstChangeAfter, viewRows } from "./records.ts";
import { overdueSeconds, type Scheduled } from "./schedule.ts";

interface Stale extends Scheduled {
  target: string;
  stale_since: Date;
  now: Date;
}

function readStale(database: Queryable, project: string | null): Promise<Stale[]> {
  return database.query<Stale>(
    `SELECT target, refresh, cron, stale_since, now() FROM (${viewRows}) v, LATERAL (
       SELECT CASE WHEN fresh_snapshot_id IS NULL THEN coalesce(defined_at, created_at)
         ELSE ${firstChangeAfter("fresh_snapshot_id")} END AS stale_since) lag
     WHERE project = coalesce($1, project) AND stale_since IS NOT NULL`,
    [project],
  );
}

/** For the target of each view whose rows are not what its SQL would give now, the time of the first change that they lack. */
export type Staleness = Map<string, Date>;

export async function staleViews(database: Queryable, project: string): Promise<Staleness> {
  return new Map((await readStale(database, project)).map((view) => [view.target, view.stale_since]));
}

function worstBySchedule(name: string, help: string, secondsOf: (view: Stale) => number): QueryGauge {
  const { follow } = gauge(name, help);
  return (database, shutdown) => {
    const read = async () =>
      [...Map.groupBy(await readStale(database, null), ({ refresh }) => refresh)].map(([schedule, views]) => ({
        labels: { schedule },
        value: Math.max(...views.map(secondsOf)),
      }));
    shutdown.add(name, follow(read));
  };
}

export const lagGauges = [
  worstBySchedule(
    "lakehouse_materialized_view_lag_seconds",
    "The age of the oldest change that a materialized view lacks.",
    ({ stale_since, now }) => (Number(now) - Number(stale_since)) / 1000,
  ),
  worstBySchedule(
    "lakehouse_materialized_view_overdue_seconds",
    "The longest time since a materialized view's schedule should have brought in a change that it lacks.",
    (view) => overdueSeconds(view, view.stale_since, view.now),
  ),
];
