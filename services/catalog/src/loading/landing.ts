/** Answers what ingest asks, besides plans. */
import type { LandingService } from "@lakehouse/proto/lakehouse/internal/v1/landing_pb";
import type { Handlers } from "@lakehouse/rpc/server";
import type { Catalog } from "../catalog.ts";
import { standInFor } from "../identity/stand-ins.ts";
import { idempotencyOfLoad } from "./acting.ts";
import { targetKey } from "./rules.ts";

export function landingHandlers(catalog: Catalog): Handlers<typeof LandingService> {
  return {
    async listZones() {
      const governance = await catalog.store.current();
      const zones = [...governance.projects.values()].map(({ name, bucket, schemas, loading }) => ({
        project: { name, bucket },
        sources: [...loading.sources.values()].map((source) => ({
          source: source.definition,
          target: targetKey(schemas.get(source.definition.schema) ?? { id: 0 }, source.definition.table),
          stopped: !standInFor(governance, source.principalId),
          createTimeMs: BigInt(Date.parse(source.createdAt)),
        })),
      }));
      return { zones };
    },

    async findReceipt({ project, loadId }) {
      const [receipt] = await catalog.ledger.query<{ snapshot_id: number; row_count: number }>(
        `SELECT snapshot_id, row_count FROM ledger.receipts
         WHERE project = $1 AND (idempotency_key = $2 OR statement_id = $3) AND snapshot_id IS NOT NULL`,
        [project, idempotencyOfLoad(loadId).key, loadId],
      );
      return { outcome: receipt && { snapshotId: BigInt(receipt.snapshot_id), rowCount: BigInt(receipt.row_count) } };
    },
  };
}
