/** Each schema's secret for digest masks is encrypted under LAKEHOUSE_SECRET_KEYS, which no backup holds. */
import { randomBytes } from "node:crypto";
import type { Queryable } from "@lakehouse/database";
import { decrypt, encrypt, type Keyring } from "@lakehouse/runtime";
import type { Backup } from "./backup.ts";

/** The ids of the schemas whose secrets these keys don't open. */
export async function lockedSchemas(backup: Backup, keys: Keyring): Promise<string[]> {
  const schemas = await Array.fromAsync(backup.records("catalog", "schemas"));
  const opens = (bytea: string): boolean => !!decrypt(keys, Buffer.from(bytea.slice(2), "hex"));
  return schemas.filter(({ digest_secret }) => !opens(String(digest_secret))).map(({ id }) => String(id));
}

/** Gives these schemas new secrets. Their digest masks then work again, but produce different digests. */
export async function renewSecrets(control: Queryable, schemaIds: string[], keys: Keyring): Promise<void> {
  for (const id of schemaIds) {
    const secret = encrypt(keys, randomBytes(24));
    await control.query("UPDATE catalog.schemas SET digest_secret = $2 WHERE id = $1", [id, secret]);
  }
}
