/**
 * Idempotency keys. A command claims its key and stores its answer in its own transaction. For any other change the
 * gateway claims the key first, renews the claim while the change runs, and stores the answer afterwards.
 */

import { hash } from "node:crypto";
import type { Queryable } from "@lakehouse/database";
import { decrypt, encrypt } from "@lakehouse/runtime";
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { Bearer } from "../governance/state.ts";
import type { Catalog } from "./catalog.ts";

/** Neither is set while an earlier request with the key is running. */
export interface Claim {
  claimId?: string;
  answer?: Buffer;
}

interface Earlier {
  fingerprint: Buffer;
  answer: Buffer | null;
  lapsed: boolean;
}

const idOf = (caller: Bearer, key: string): string => hash("sha256", `${caller.id} ${key}`);

export async function isAnswered({ database }: Catalog, caller: Bearer, key: string): Promise<boolean> {
  const text = "SELECT FROM catalog.request_keys WHERE id = $1 AND answer IS NOT NULL";
  return (await database.query(text, [idOf(caller, key)])).length > 0;
}

/** `request` is any text that only equal requests share. */
export async function claimKey(
  { settings }: Catalog,
  database: Queryable,
  caller: Bearer,
  key: string,
  request: string,
): Promise<Claim> {
  const keys = settings.LAKEHOUSE_SECRET_KEYS;
  const id = idOf(caller, key);
  // The token counts as part of the request, or a read-only one could fetch the secret that another was answered with.
  const fingerprint = hash("sha256", `${caller.token.id} ${request}`, "buffer");
  const [claimed] = await database.query<Claim>(
    `INSERT INTO catalog.request_keys (id, fingerprint) VALUES ($1, $2)
     ON CONFLICT DO NOTHING RETURNING claim_id AS "claimId"`,
    [id, encrypt(keys, fingerprint)],
  );
  if (claimed) return claimed;
  const [earlier] = await database.query<Earlier>(
    "SELECT fingerprint, answer, renewed_at < now() - interval '15 s' AS lapsed FROM catalog.request_keys WHERE id = $1",
    [id],
  );
  if (!earlier) return {};
  if (!decrypt(keys, earlier.fingerprint)?.equals(fingerprint))
    throw new LakehouseError("IDEMPOTENCY_KEY_REUSED", "This idempotency key was already used for another request.");
  const answer = earlier.answer && decrypt(keys, earlier.answer);
  if (answer) return { answer };
  if (!earlier.lapsed) return {};
  throw new LakehouseError("OUTCOME_UNKNOWN", "The first request with this key broke off, and may have taken effect.", {
    hint: "Look whether it did. If not, send it again with a new key.",
  });
}

/** Without an answer, it only shows that the request is still running. */
export async function renewKey({ settings }: Catalog, database: Queryable, claimId: string, answer?: Uint8Array) {
  await database.query(
    "UPDATE catalog.request_keys SET renewed_at = now(), answer = $2 WHERE claim_id = $1 AND answer IS NULL",
    [claimId, answer && encrypt(settings.LAKEHOUSE_SECRET_KEYS, answer)],
  );
}

export async function releaseKey({ database }: Catalog, claimId: string): Promise<void> {
  await database.query("DELETE FROM catalog.request_keys WHERE claim_id = $1 AND answer IS NULL", [claimId]);
}

export async function expireKeys({ database }: Catalog): Promise<void> {
  await database.query("DELETE FROM catalog.request_keys WHERE renewed_at < now() - interval '1 day'", []);
}
