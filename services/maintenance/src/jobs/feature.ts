import { sendReports } from "@lakehouse/events";
import { JobService } from "@lakehouse/proto/v1";
import { implement } from "@lakehouse/rpc";
import type { Feature, Maintenance } from "../maintenance.ts";
import { drainOutbox } from "../outbox.ts";
import { jobHandlers } from "./handlers.ts";

export function jobsFeature(maintenance: Maintenance): Feature {
  const { database, catalog, settings } = maintenance;
  const expire = () =>
    database.query("DELETE FROM maintenance.jobs WHERE ended_at < now() - $1 * interval '1 day'", [
      settings.LAKEHOUSE_JOB_RETENTION_DAYS,
    ]);
  return {
    implementations: [implement(JobService, jobHandlers(maintenance), { callers: ["gateway"] })],
    tasks: [
      { what: "send events", pauseMs: 500, work: () => drainOutbox(database, catalog) },
      { what: "report jobs", pauseMs: 500, work: () => sendReports(database, catalog, "maintenance.reports", "jobs") },
      { what: "expire the records of jobs", pauseMs: 600_000, work: expire },
    ],
  };
}
