/** A table's version, as one recipient sees it: a counter that rises whenever what they are offered has changed. */
import type { Offer as OfferMessage } from "@lakehouse/proto/internal";
import type { Call } from "@lakehouse/rpc";
import { named } from "@lakehouse/statements";
import type { Sharing } from "./sharing.ts";

export interface Offered {
  recipientId: string;
  schema: string;
  table: string;
}

export type Offer = Omit<OfferMessage, "project"> & Offered & { project: { name: string; bucket: string } };

export type Versioned = Offer & { version: number };

export const whereOffered = "(recipient_id, schema_name, table_name) = ($1, $2, $3)";

export const keyOf = ({ recipientId, schema, table }: Offered): string[] => [recipientId, schema, table];

export function offerIn({ offer }: { offer?: OfferMessage }, recipientId: string): Offer {
  if (!offer) throw new Error("Catalog made no offer.");
  return { ...offer, recipientId, project: named(offer.project) };
}

export async function askForOffer({ recipients }: Sharing, offered: Offered, call: Call): Promise<Offer> {
  const { recipientId, schema, table } = offered;
  return offerIn(await recipients.describeOffer({ recipientId, schema, table }, call), recipientId);
}

/**
 * `seen` may be older than what another request has recorded since. So before the version is raised, catalog is asked
 * again: that answer is newer than the row, and a higher version never stands for an older state.
 */
export async function withVersion(sharing: Sharing, seen: Offer, call: Call): Promise<Versioned> {
  const { database } = sharing;
  for (let offer = seen; ; ) {
    const [row] = await database.query<{ version: number; content_key: string }>(
      `SELECT version, content_key FROM sharing.offers WHERE ${whereOffered}`,
      keyOf(offer),
    );
    if (row && row.content_key !== offer.contentKey) offer = await askForOffer(sharing, offer, call);
    if (row?.content_key === offer.contentKey) return { ...offer, version: row.version };
    const [raised] = await database.query<{ version: number }>(
      `INSERT INTO sharing.offers AS old (recipient_id, schema_name, table_name, project, content_key, reads)
       VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (recipient_id, schema_name, table_name)
       DO UPDATE SET version = old.version + 1, content_key = $5, reads = $6 WHERE old.version = $7 RETURNING version`,
      [...keyOf(offer), offer.project.name, offer.contentKey, offer.reads, row?.version],
    );
    if (raised) return { ...offer, version: raised.version };
  }
}
