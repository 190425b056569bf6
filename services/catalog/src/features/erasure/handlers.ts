import { receiptForKey } from "@lakehouse/ducklake";
import { type EndErasureRequest, ErasingService } from "@lakehouse/proto/internal";
import { ErasureFinishedSchema } from "@lakehouse/proto/lakehouse/events/v1/events_pb";
import type { CreateErasureRequest } from "@lakehouse/proto/v1";
import type { Call } from "@lakehouse/rpc";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { recordAct } from "../../core/audit/records.ts";
import { appendEvents, eventData } from "../../core/events/log.ts";
import { requireWritingToken } from "../../core/governance/access.ts";
import { actorById } from "../../core/governance/actors.ts";
import { Expansion, nobody } from "../../core/guard/expansion.ts";
import { fullName } from "../../core/guard/resolve.ts";
import { type Catalog, inProject, serve } from "../../core/service/index.ts";
import { readViews } from "../materialized-views/records.ts";
import { decideDeletion, erasablePlace, inOrderOfReading } from "./conditions.ts";
import { derivedRows } from "./derived.ts";
import { pastOf } from "./past.ts";
import { type Erasure, idempotencyOfDeletion, namedTable, openErasure, sealConditions } from "./records.ts";
import { remainsOf } from "./remains.ts";
import { review, scopeMessage } from "./scope.ts";
import { redactExport, redactTrail } from "./trail.ts";

export const erasingApi = serve(ErasingService, { callers: ["maintenance"] }, (catalog) => {
  const { database } = catalog;
  return {
    async previewScope({ project, tables }, call) {
      const asker = await inProject(catalog, call, project);
      const places = await Array.fromAsync(tables, (table) => erasablePlace(asker, table));
      const warnings = await review(catalog, asker.context, places);
      const scope = await scopeMessage(catalog, asker.context, places, asker.caller, true);
      const pasts = await Array.fromAsync(places, (place) => pastOf(catalog, asker.context, place));
      return { scope, warnings, ...(await remainsOf(database, asker.context.project, pasts)) };
    },

    async findDerivedRows({ project, tables }, call) {
      const asker = await inProject(catalog, call, project);
      return { tables: await derivedRows(asker, await readViews(database, asker.context.project.name), tables) };
    },

    async beginErasure({ id, erasure }, call) {
      if (!erasure) throw new LakehouseError("INVALID_REQUEST", "The request names no erasure.");
      await begin(catalog, id, erasure, call);
    },

    async getScope({ id, withCopies }) {
      const { erasure, context, places } = await openErasure(catalog, id);
      const requester = actorById(context.governance, erasure.requester_id) ?? nobody;
      return { scope: await scopeMessage(catalog, context, places, requester, withCopies) };
    },

    async awaitIngest({ id }) {
      const text = "UPDATE catalog.erasures SET ingest_asked = true WHERE id = $1 RETURNING ingest_counts";
      const [erasure] = await database.query<Pick<Erasure, "ingest_counts">>(text, [id]);
      if (!erasure) throw new LakehouseError("NOT_FOUND", "The erasure has ended.");
      return { done: erasure.ingest_counts ?? undefined };
    },

    redactTrail: ({ id, after }) => redactTrail(catalog, id, Number(after)),

    async redactExport({ id, lines }) {
      return { lines: Buffer.from((await redactExport(catalog, id, Buffer.from(lines).toString())) ?? "") };
    },

    endErasure: (request) => end(catalog, request),

    async listOpenErasures() {
      const rows = await database.query<{ id: string; age: number }>(
        "SELECT id, (extract(epoch FROM now() - created_at) * 1000)::bigint AS age FROM catalog.erasures",
        [],
      );
      return { erasures: rows.map(({ id, age }) => ({ id, ageMs: BigInt(age) })) };
    },
  };
});

async function begin(catalog: Catalog, id: string, request: CreateErasureRequest, call: Call): Promise<void> {
  const { context, caller } = await inProject(catalog, call, request.project);
  requireWritingToken(caller);
  const given = await Array.fromAsync(request.tables, async (rows) => {
    const asker = { context, caller, expansion: new Expansion(context) };
    const place = await erasablePlace(asker, rows);
    await decideDeletion(asker, place, rows);
    const { read, behind } = asker.expansion;
    return { place, rows, name: fullName(place), reads: [...read, ...behind] };
  });
  const ordered = inOrderOfReading(given);
  const tables = ordered.map(({ place, rows }) => ({ ...namedTable(place), defaultSchema: rows.defaultSchema }));
  const conditions = ordered.map(({ rows }) => rows.where);
  const sealed = sealConditions(catalog.settings.LAKEHOUSE_SECRET_KEYS, conditions);
  const { removeOriginals, removeLiterals, eraseDerived, keepDerived, keepOriginals, keepLiterals } = request;
  const project = context.project.name;
  await catalog.database.transaction(async (transaction) => {
    await transaction.query(
      `INSERT INTO catalog.erasures (id, project, requester_id, requester, tables, sealed, remove_originals, remove_literals)
       VALUES ($1, $2, $3, $4, $5, $6, $7, $8)`,
      [id, project, caller.id, caller.name, JSON.stringify(tables), sealed, removeOriginals, removeLiterals],
    );
    const details = {
      erasureId: id,
      removeOriginals,
      removeLiterals,
      eraseDerived,
      keepDerived,
      keepOriginals,
      keepLiterals,
    };
    for (const { name: target } of ordered)
      await recordAct(transaction, caller, { action: "lakehouse.erasure.request", project, target, details });
  });
}

function end({ database, ledger }: Catalog, { id, state, notes }: EndErasureRequest): Promise<void> {
  return database.transaction(async (transaction) => {
    const [erasure] = await transaction.query<Erasure>("DELETE FROM catalog.erasures WHERE id = $1 RETURNING *", [id]);
    if (!erasure) return;
    const { project } = erasure;
    const requester = { id: erasure.requester_id, name: erasure.requester };
    for (const [index, { schema, table: name }] of erasure.tables.entries()) {
      const receipt = await receiptForKey(ledger, { project, ...idempotencyOfDeletion(id, index) });
      const table = `${schema}.${name}`;
      const rowCount = BigInt(receipt?.rowCount ?? 0);
      const details = { erasureId: id, state, rowCount: Number(rowCount), notes };
      await recordAct(transaction, requester, { action: "lakehouse.erasure.finish", project, target: table, details });
      const data = eventData(ErasureFinishedSchema, { project, table, jobId: id, state, rowCount });
      await appendEvents(transaction, [{ type: "lakehouse.erasure.finished", project, subject: table, data }]);
    }
  });
}
