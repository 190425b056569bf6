/** Answers what ingest asks, besides plans. */

import { LandingService } from "@lakehouse/proto/internal";
import { targetKey } from "../../core/governance/names.ts";
import { impersonateById } from "../../core/identity/impersonation.ts";
import { serve } from "../../core/service/index.ts";
import { idempotencyOfLoad } from "./acting.ts";
import { holdsRows } from "./held-rows.ts";
import { sourcesIn } from "./source-state.ts";

export const landingApi = serve(LandingService, { callers: ["ingest"] }, (catalog) => ({
  async listZones() {
    const governance = await catalog.store.current();
    const zones = [...governance.projects.values()].map((project) => ({
      project: { name: project.name, bucket: project.bucket },
      sources: [...sourcesIn(project).values()].map((source) => ({
        source: source.definition,
        target: targetKey(project.schemas.get(source.definition.schema) ?? { id: 0 }, source.definition.table),
        stopped: !impersonateById(governance, source.principalId),
        createTimeMs: BigInt(Date.parse(source.createdAt)),
      })),
    }));
    return { zones };
  },

  holdsLoad: async (request) => ({ held: await holdsRows(catalog, request) }),

  async findReceipt({ project, loadId }) {
    const [receipt] = await catalog.ledger.query<{ snapshot_id: number; row_count: number }>(
      `SELECT snapshot_id, row_count FROM ledger.receipts
         WHERE project = $1 AND (idempotency_key = $2 OR statement_id = $3) AND snapshot_id IS NOT NULL`,
      [project, idempotencyOfLoad(loadId).key, loadId],
    );
    return { outcome: receipt && { snapshotId: BigInt(receipt.snapshot_id), rowCount: BigInt(receipt.row_count) } };
  },
}));
