import type { Seal } from "@lakehouse/plans/seal";
import type { PlanningService } from "@lakehouse/proto/lakehouse/internal/v1/planning_pb";
import type { Handlers } from "@lakehouse/rpc/server";
import { recordOutcomes } from "../audit/records.ts";
import type { Catalog } from "../catalog.ts";
import { loadTarget, stagingKey } from "../decide/loads.ts";
import { isUuid } from "../governance/names.ts";
import { inProject } from "../governance/requests.ts";
import { Expansion } from "../guard/expansion.ts";
import { actingFor } from "../loading/acting.ts";
import { isRaw } from "../loading/layers.ts";
import { loadFacts } from "../loading/load-work.ts";
import { isLoadColumn } from "../loading/raw-loads.ts";
import { targetKey } from "../loading/rules.ts";
import { suspectRemotes } from "../mounts/health.ts";
import { decideAndRecord, planRootCheck, planStatement } from "./planner.ts";

export function planningHandlers(catalog: Catalog, seal: Seal): Handlers<typeof PlanningService> {
  return {
    planStatement: (request, call) => planStatement(catalog, seal, request, call),
    planRootCheck: (request, call) => planRootCheck(catalog, seal, request, call),

    async prepareLoad(request, call) {
      const acting = actingFor(catalog, request.project, request);
      try {
        const { lake, caller } = await inProject(acting, call, request.project);
        const { place, kept } = loadTarget({ lake, caller, expansion: new Expansion(lake) }, request);
        const { name, bucket } = lake.project;
        const raw = isRaw(lake.project, place.schema.name);
        const columns = kept?.columns.filter((column) => !(raw && isLoadColumn(column)));
        const target = targetKey(place.schema, place.name);
        return { project: { name, bucket }, stagingKey: stagingKey(request.statementId), columns, target, raw };
      } catch (refusal) {
        // A load that passes is recorded when it is planned. This one never will be.
        return decideAndRecord(acting, { ...request, attempt: 0 }, call, loadFacts(request), () =>
          Promise.reject(refusal),
        );
      }
    },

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
      await suspectRemotes(catalog.database, reports);
      return {};
    },
  };
}
