import { HoldService, MaintenanceService } from "@lakehouse/proto/v1";
import { implement } from "@lakehouse/rpc";
import { upkeepOf } from "../compaction/tables.ts";
import { integrityJob } from "../integrity/check.ts";
import { integrityHandlers } from "../integrity/handlers.ts";
import { enqueue, whenDue } from "../jobs/index.ts";
import type { Feature, Maintenance } from "../maintenance.ts";
import { watchBusyTables } from "./busy-tables.ts";
import { holdHandlers, passHandlers } from "./handlers.ts";
import { maintainJob, tidyJob } from "./pass.ts";

export function upkeepFeature(maintenance: Maintenance): Feature {
  const everyMs = maintenance.settings.LAKEHOUSE_UPKEEP_SECONDS * 1000;
  const schedule = () =>
    whenDue(maintenance.database, "upkeep", everyMs, async (transaction) => {
      for (const { name: project } of (await upkeepOf(maintenance).listKeptProjects({})).projects) {
        await enqueue(transaction, integrityJob, { project, request: { counted: true } });
        await enqueue(transaction, tidyJob, { project, request: { queueTables: true } });
      }
    });
  const gateway = { callers: ["gateway"] };
  return {
    kinds: [maintainJob, tidyJob, integrityJob],
    tasks: [
      { what: "schedule the pass", pauseMs: Math.min(everyMs / 4, 15_000), work: schedule },
      { what: "look at busy tables", pauseMs: 5000, work: watchBusyTables(maintenance) },
    ],
    implementations: [
      implement(MaintenanceService, { ...passHandlers(maintenance), ...integrityHandlers(maintenance) }, gateway),
      implement(HoldService, holdHandlers(maintenance), gateway),
    ],
  };
}
