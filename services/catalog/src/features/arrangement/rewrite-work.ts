/** Plans the rewrite of a table's files. It runs as Lakehouse, not a user, since no row is exposed or changed. */
import type { RewriteWork } from "@lakehouse/proto/internal";
import { rewriteStep, uncutFiles } from "../../core/decide/rewrite-step.ts";
import { targetOf } from "../../core/decide/targets.ts";
import { fullName } from "../../core/guard/resolve.ts";
import { authenticateMaintenance } from "../../core/identity/impersonation.ts";
import type { WorkKind } from "../../core/service/index.ts";
import { tableOfTarget } from "./tables.ts";

export const rewriteWork: WorkKind<RewriteWork> = ({ target }) => ({
  known: { action: "lakehouse.statement.rewrite", sql: "-- Rewrite a table's files", details: {} },
  authenticate: authenticateMaintenance,
  unlimited: true,
  prepare: (_, facts) => ({
    async decide({ context, expansion }) {
      const place = tableOfTarget(context, target);
      const { relation } = place;
      const clustering = await context.clustering(place, relation.columns);
      facts.sql = `-- Rewrite the files of ${JSON.stringify(fullName(place))}`;
      facts.details = { clusteredBy: clustering.columns };
      expansion.flags.meetsTemplateTokens = relation.holdsTemplateTokens;
      const step = rewriteStep(place, relation, clustering, { replacedTableId: BigInt(relation.id) });
      return { steps: [step], targets: [targetOf(place)], upkeep: true, ...uncutFiles };
    },
  }),
});
