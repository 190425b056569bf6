/** Hands ingest its part of each erasure, and takes its report. */

import { ErasureTaskService } from "@lakehouse/proto/internal";
import { hasReason } from "@lakehouse/runtime/errors";
import { isRaw } from "../../core/governance/layout.ts";
import { targetKey } from "../../core/governance/names.ts";
import { serve } from "../../core/service/index.ts";
import { openErasure } from "./records.ts";
import { scopeOf } from "./scope.ts";

export const erasureTaskApi = serve(ErasureTaskService, { callers: ["ingest"] }, (catalog) => {
  const { database } = catalog;

  async function taskOf(id: string) {
    const { erasure, context, places } = await openErasure(catalog, id);
    const { name, bucket } = context.project;
    const targets = (await scopeOf(catalog, context, places)).tables.flatMap(({ place, names }) =>
      names.map(({ name, end }) => ({
        target: targetKey(place.schema, name),
        untilMs: Number.isFinite(end) ? BigInt(end) : undefined,
        raw: name === place.name && isRaw(context.project, place.schema.name),
      })),
    );
    return { id, project: { name, bucket }, targets, removeOriginals: erasure.remove_originals };
  }

  return {
    async listErasureTasks() {
      const text = "SELECT id FROM catalog.erasures WHERE ingest_asked AND ingest_counts IS NULL ORDER BY created_at";
      const gone = (error: unknown) => (hasReason(error, "NOT_FOUND", "SCHEMA_NOT_FOUND") ? [] : Promise.reject(error));
      const open = await database.query<{ id: string }>(text, []);
      return { tasks: (await Array.fromAsync(open, ({ id }) => taskOf(id).catch(gone))).flat() };
    },

    async finishErasureTask({ id, counts }) {
      const text = "UPDATE catalog.erasures SET ingest_counts = $2 WHERE id = $1 AND ingest_counts IS NULL";
      await database.query(text, [id, JSON.stringify({ ...counts, $typeName: undefined })]);
    },
  };
});
