import type { Database } from "@lakehouse/database";
import type { CatalogSettings } from "../settings.ts";
import { recordAct } from "./records.ts";

const batchSize = 10_000;

/** Deletes what is past the trail's retention, and has been exported. Doing so is itself recorded. */
export async function expireRecords(database: Database, settings: CatalogSettings): Promise<void> {
  const before = new Date(Date.now() - settings.LAKEHOUSE_AUDIT_RETENTION_DAYS * 86_400_000);
  for (let count = batchSize; count === batchSize; ) {
    count = await database.transaction(async (transaction) => {
      await transaction.query("SET LOCAL lakehouse.expiring = on");
      const [{ records } = { records: 0 }] = await transaction.query<{ records: number }>(
        `WITH records AS (
           DELETE FROM catalog.audit_records WHERE id IN (
             SELECT id FROM catalog.audit_records r, catalog.audit_export
             WHERE time < $1 AND id <= through_id AND id <> ALL(batch_ids || unfinished) LIMIT $2 FOR UPDATE OF r SKIP LOCKED
           ) RETURNING statement_id
         ), outcomes AS (DELETE FROM catalog.statement_outcomes WHERE statement_id IN (TABLE records)),
         questions AS (DELETE FROM catalog.statement_questions WHERE statement_id IN (TABLE records)),
         fingerprints AS (DELETE FROM catalog.result_fingerprints WHERE statement_id IN (TABLE records)),
         usage AS (DELETE FROM catalog.statement_usage WHERE statement_id IN (TABLE records)),
         writes AS (DELETE FROM catalog.transaction_writes WHERE statement_id IN (TABLE records)),
         cancellations AS (DELETE FROM catalog.statement_cancellations WHERE statement_id IN (TABLE records))
         SELECT count(*) AS records FROM records`,
        [before, batchSize],
      );
      const act = { action: "lakehouse.audit.expire", details: { records, before } };
      if (records > 0) await recordAct(transaction, undefined, act);
      return records;
    });
  }
  await database.query(
    `WITH history AS (DELETE FROM catalog.history WHERE ended_at < $1),
     sign_ins AS (DELETE FROM catalog.tokens WHERE kind = 'sign_in' AND expires_at < $1)
     DELETE FROM catalog.events WHERE sequence <= (SELECT sequence FROM catalog.event_cursors WHERE name = 'bus')
       AND sequence < coalesce((SELECT sequence FROM catalog.events WHERE time >= $1 ORDER BY sequence LIMIT 1), 1e18::bigint)`,
    [before],
  );
}
