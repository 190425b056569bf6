/** Answers what ingest asks, besides plans. */
import type { LandingService } from "@lakehouse/proto/lakehouse/internal/v1/landing_pb";
import type { Handlers } from "@lakehouse/rpc/server";
import type { Catalog } from "../catalog.ts";
import { mayRead, mayWrite } from "../governance/access.ts";
import { narrowingFor } from "../governance/narrowing.ts";
import { inProject } from "../governance/requests.ts";
import { bearerOf, idempotencyOfLoad } from "./acting.ts";
import { targetKey } from "./rules.ts";

export function landingHandlers(catalog: Catalog): Handlers<typeof LandingService> {
  return {
    async describeCaller(request, call) {
      const { lake, caller } = await inProject(catalog, call, request.project);
      const { project, shape } = lake;
      const schemas = [...project.schemas.values()];
      const sources = [...project.loading.sources.values()].map(({ definition }) => definition);
      const tables = schemas.flatMap((schema) => {
        const planned = sources.filter((source) => source.schema === schema.name).map(({ table }) => table);
        return [...new Set([...(shape.schemas.get(schema.name)?.relations.keys() ?? []), ...planned])]
          .filter((table) => mayRead(caller, schema, table) && !narrowingFor(caller, project, schema, [table]))
          .map((table) => {
            const writable = mayWrite(caller, schema, table);
            return { target: targetKey(schema, table), schema: schema.name, table, writable };
          });
      });
      return {
        project: { name: project.name, bucket: project.bucket },
        id: caller.id,
        name: caller.name,
        readOnly: caller.token.readOnly,
        writer: schemas.some((schema) => mayWrite(caller, schema)),
        tables,
      };
    },

    async listZones() {
      const governance = await catalog.store.current();
      const zones = [...governance.projects.values()].map(({ name, bucket, schemas, loading }) => ({
        project: { name, bucket },
        sources: [...loading.sources.values()].map((source) => ({
          source: source.definition,
          target: targetKey(schemas.get(source.definition.schema) ?? { id: 0 }, source.definition.table),
          stopped: !bearerOf(governance, source),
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

    async appendEvents({ events }) {
      await catalog.database.query(
        `INSERT INTO catalog.events (id, time, type, project, subject, data)
         SELECT id, time, type, project, subject, data::jsonb
         FROM json_to_recordset($1) AS event(id uuid, time timestamptz, type text, project text, subject text, data text)
         ON CONFLICT (id) DO NOTHING`,
        [JSON.stringify(events)],
      );
      return {};
    },
  };
}
