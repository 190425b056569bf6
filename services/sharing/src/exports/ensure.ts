/** Has each export written once, however many requests and replicas want it. */
import { randomUUID } from "node:crypto";
import type { JobRow } from "@lakehouse/jobs";
import type { Call } from "@lakehouse/rpc";
import { backoff } from "@lakehouse/runtime";
import { hasReason, LakehouseError } from "@lakehouse/runtime/errors";
import type { Sharing } from "../sharing.ts";
import { askForOffer, type Versioned, withVersion } from "../versions.ts";
import { type Found, findExport } from "./find.ts";

export interface Wanted {
  /** How long from now the export must stay. */
  keepMs: number;
  /** No recipient has asked for it yet. */
  ahead?: boolean;
}

const maxWrites = 4;

/** If the policy changes before the export is planned, the offer that comes back is the newer one. */
export async function ensureExport(
  sharing: Sharing,
  first: Versioned,
  wanted: Wanted,
  call: Call,
): Promise<{ offer: Versioned; found: Found }> {
  for (let [offer, waits, writes] = [first, 0, 0]; ; ) {
    const found = await findExport(sharing, offer, wanted.keepMs);
    if (found) return { offer, found };
    if (writes === maxWrites) throw new LakehouseError("UNAVAILABLE", "The table kept changing while it was exported.");
    const claimed = await claim(sharing, offer);
    if (!claimed) {
      await backoff(Math.min(waits++, 4), call.signal);
      continue;
    }
    writes++;
    try {
      await write(sharing, offer, wanted, claimed, call);
    } catch (error) {
      if (!hasReason(error, "CONFLICT")) throw error;
      offer = await withVersion(sharing, await askForOffer(sharing, offer, call), call);
    }
  }
}

type Claimed = JobRow & { statement_id: string };

/** Undefined if it is complete, or someone else is writing it. */
async function claim(
  { database, settings }: Sharing,
  { contentKey, policyKey, project }: Versioned,
): Promise<Claimed | undefined> {
  const [row] = await database.query<Claimed>(
    `WITH root AS (INSERT INTO sharing.roots VALUES ($4, $5) ON CONFLICT DO NOTHING)
     INSERT INTO sharing.exports AS old (id, policy_key, statement_id, due_at, claims)
     -- A row can be swept away and made again, and a late holder of the old one must not pass for the new one's.
     VALUES ($1, $6, $2, now() + $3 * interval '1 s', floor(random() * 1e9))
     ON CONFLICT (id) DO UPDATE SET statement_id = $2, due_at = excluded.due_at, claims = old.claims + 1
     WHERE old.due_at <= now() RETURNING id, claims, statement_id`,
    [contentKey, randomUUID(), settings.LAKEHOUSE_LEASE_SECONDS, project.name, project.bucket, policyKey],
  );
  return row;
}

async function write(sharing: Sharing, offer: Versioned, wanted: Wanted, row: Claimed, call: Call): Promise<void> {
  const { exports, driver, settings, stopping } = sharing;
  using lease = exports.hold(row);
  const { recipientId, schema, table, policyKey } = offer;
  const fileBytes = BigInt(settings.LAKEHOUSE_SHARE_FILE_BYTES);
  const value = { recipientId, schema, table, policyKey, fileBytes, ahead: wanted.ahead };
  try {
    const { outcome } = await driver.run(
      { statementId: row.statement_id, project: offer.project.name, work: { case: "export", value } },
      // It goes on if the recipient hangs up: clients time out and ask again.
      { ...call, signal: AbortSignal.any([lease.signal, stopping]) },
    );
    await lease.finish((transaction) =>
      transaction.query(
        "UPDATE sharing.exports SET prefix = $2, keep_until = now() + $3 * interval '1 ms' WHERE id = $1",
        [row.id, outcome.exportPrefix, wanted.keepMs],
      ),
    );
  } catch (error) {
    await lease.postpone(0);
    if (!lease.signal.aborted) throw forRecipient(error, offer);
  }
}

/** An engine's message is about SQL that the recipient didn't write, and can quote a value that they may not see. */
function forRecipient(error: unknown, { schema, table }: Versioned): unknown {
  if (hasReason(error, "CANCELLED"))
    return new LakehouseError("UNAVAILABLE", "The export was interrupted.", { hint: "Try again in a moment." });
  if (!(error instanceof LakehouseError) || error.code !== "INVALID_ARGUMENT") return error;
  return new LakehouseError(
    "FAILED_PRECONDITION",
    `"${schema}.${table}" can't be exported: its view or its policy fails on a value, or a value doesn't fit the protocol's types.`,
    { hint: "Tell the share's owner.", statementId: error.statementId },
  );
}
