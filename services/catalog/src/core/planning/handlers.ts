import type { Seal } from "@lakehouse/plans";
import { PlanningService } from "@lakehouse/proto/internal";
import { recordOutcomes } from "../audit/records.ts";
import { isUuid } from "../governance/names.ts";
import { type Api, servePart } from "../service/index.ts";
import { planRollback, planRootCheck, planStatement } from "./planner.ts";
import { runCommands } from "./run-commands.ts";

export function planningApi(seal: Seal): Api {
  return servePart(PlanningService, { callers: ["gateway", "ingest", "maintenance", "sharing"] }, (catalog) => ({
    planStatement: (request, call) => planStatement(catalog, seal, request, call),
    runCommands: (request, call) => runCommands(catalog, request, call),
    planRootCheck: (request, call) => planRootCheck(catalog, seal, request, call),
    planRollback: async (request) => planRollback(seal, request),

    async checkStatements({ statementIds }) {
      const rows = await catalog.database.query<{ statement_id: string }>(
        `SELECT DISTINCT statement_id FROM catalog.audit_records r JOIN catalog.principals p ON p.id = r.principal_id
         WHERE statement_id = ANY($1) AND (p.disabled OR statement_id IN (
           SELECT statement_id FROM catalog.statement_cancellations WHERE statement_id = ANY($1)))`,
        [statementIds.filter(isUuid)],
      );
      return { cancelledIds: rows.map((row) => row.statement_id) };
    },

    async reportOutcomes({ reports }) {
      await recordOutcomes(catalog.database, reports);
      for (const feature of catalog.features) await feature.onOutcomes?.(catalog.database, reports);
    },
  }));
}
