/** Writes the next export of a table in use before it is asked for. A read never depends on any of this. */
import { randomUUID } from "node:crypto";
import type { CloudEvent } from "@lakehouse/events";
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { Sharing } from "../sharing.ts";
import { askForOffer, keyOf, type Offered, whereOffered, withVersion } from "../versions.ts";
import { ensureExport } from "./ensure.ts";

export async function noteRead({ database, settings }: Sharing, offered: Offered): Promise<void> {
  await database.query(
    `UPDATE sharing.offers SET used_until = now() + $4 * interval '1 s', unread = 0, rest_until = now()
     WHERE ${whereOffered}`,
    [...keyOf(offered), settings.LAKEHOUSE_SHARE_IDLE_SECONDS],
  );
}

/** Marks offers as outdated. A governance event affects all of its project's, or every offer if it has no project. */
export async function noteChange({ database }: Sharing, { type, project, subject }: CloudEvent): Promise<void> {
  if (type === "lakehouse.table.compacted") return;
  await database.query(
    `UPDATE sharing.offers SET outdated = true
     WHERE NOT outdated AND used_until > now() AND $1 IN (project, '') AND ($2 = ANY(reads)) IS NOT FALSE`,
    [project, type.startsWith("lakehouse.table.") ? subject : null],
  );
}

/** The pause after an export is written ahead: ten times its duration, or a backoff to an hour while nobody reads. */
function restMs(tookMs: number, unread: number): number {
  return Math.max(10 * tookMs, Math.min(1000 * 2 ** unread, 3_600_000));
}

type Taken = Offered & { contentKey: string; unread: number };

export async function writeAhead(sharing: Sharing): Promise<void> {
  while (!sharing.stopping.aborted) {
    const [taken] = await sharing.database.query<Taken>(
      `UPDATE sharing.offers SET outdated = false WHERE ctid = (
         SELECT ctid FROM sharing.offers WHERE outdated AND rest_until <= now()
         ORDER BY rest_until LIMIT 1 FOR UPDATE SKIP LOCKED
       ) RETURNING recipient_id AS "recipientId", schema_name AS schema, table_name AS table,
         content_key AS "contentKey", unread`,
      [],
    );
    if (!taken) return;
    await writeNext(sharing, taken).catch(async (error) => {
      if (!(error instanceof LakehouseError) || error.httpStatus >= 429) throw error;
      // The recipient would be refused, so the table is no longer in use, and its export can go.
      await sharing.database.query(`UPDATE sharing.offers SET used_until = now() WHERE ${whereOffered}`, keyOf(taken));
    });
  }
}

async function writeNext(sharing: Sharing, taken: Taken): Promise<void> {
  const call = { signal: sharing.stopping, requestId: randomUUID(), token: undefined, peer: "" };
  const started = performance.now();
  const offer = await withVersion(sharing, await askForOffer(sharing, taken, call), call);
  await ensureExport(sharing, offer, { keepMs: 0, ahead: true }, call);
  if (offer.contentKey === taken.contentKey) return;
  await sharing.database.query(
    `UPDATE sharing.offers SET unread = unread + 1, rest_until = now() + $4 * interval '1 ms' WHERE ${whereOffered}`,
    [...keyOf(taken), restMs(performance.now() - started, taken.unread)],
  );
}
