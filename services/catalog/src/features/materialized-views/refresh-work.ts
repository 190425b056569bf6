/** Plans a refresh. Maintenance names only the view: its definition says who acts, and what runs. */

import type { RefreshWork } from "@lakehouse/proto/internal";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { nothingToDo } from "../../core/decide/decision.ts";
import { refuseIfNarrowed } from "../../core/decide/protection.ts";
import { denied } from "../../core/governance/access.ts";
import { authenticateMaintenance, impersonateById } from "../../core/identity/impersonation.ts";
import type { WorkKind } from "../../core/service/index.ts";
import { freshnessOf } from "./freshness.ts";
import { type RefreshDetails, savePlannedRefresh } from "./planned-refreshes.ts";
import { guardView } from "./query.ts";
import { decideRebuild } from "./rebuild.ts";
import { readViews, type ViewRecord, type Views } from "./records.ts";

export const refreshWork: WorkKind<RefreshWork> = ({ target, force }, { project, statementId }, catalog) => {
  let views: Views;
  let view: ViewRecord;
  return {
    known: { action: "lakehouse.statement.refresh", sql: "", details: {} },
    unlimited: true,

    async authenticate(governance, call) {
      await authenticateMaintenance(governance, call);
      views = await readViews(catalog.database, project);
      const found = views.get(target);
      if (!found) throw new LakehouseError("NOT_FOUND", "The materialized view has been removed.");
      view = found;
      if (view.stopped) {
        throw denied(
          "The materialized view was handed over, and its new owner may see rows or values that its author didn't.",
          "Check who reads its table, then set its SQL again.",
        );
      }
      // If the planner's governance is older than this, inserting its audit record fails, and it plans again.
      const owner = impersonateById(await catalog.store.current(), view.owner_id);
      if (owner) return owner;
      throw denied("The owner of the materialized view is disabled or gone.", "Hand it over, or set its SQL again.");
    },

    prepare: (_, facts) => ({
      async decide(asker) {
        const { id: snapshotId } = await catalog.newestSnapshot(project);
        await catalog.commits.apply(project);
        // Filled in as the decision goes, so that a refusal is saved with all that was known by then.
        const details: RefreshDetails = { view: `${view.schema}.${view.table}`, snapshotId };
        Object.assign(facts, { sql: view.sql, details, defaultSchema: view.schema });
        try {
          const guarded = await guardView(asker, views, view);
          if (!view.accepts_narrowed) refuseIfNarrowed(asker.expansion, "this materialized view");
          const { builtFrom, current } = await freshnessOf(catalog.database, asker, view, guarded);
          Object.assign(details, { reads: guarded.reads, builtFrom, skipped: current && !force });
          if (details.skipped) return nothingToDo;
          const clustering = await asker.context.clustering(guarded.place, guarded.columns);
          details.clustered = clustering.columns.length > 0;
          return await decideRebuild(catalog.ledger, asker, guarded, clustering);
        } finally {
          await savePlannedRefresh(catalog.database, statementId, view, details);
        }
      },
    }),
  };
};
