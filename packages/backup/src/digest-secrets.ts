/** Each schema's secret for digest masks is encrypted under LAKEHOUSE_SECRET_KEYS, which no backup holds. */
import { randomBytes } from "node:crypto";
import type { Queryable } from "@lakehouse/database";
import { decrypt, encrypt, type Keyring } from "@lakehouse/runtime";
import type { Backup } from "./backup.ts";

/** A dropped schema's secret still digests what was built from its tables. An older backup has no table for those. */
const homes = ["schemas", "dropped_schemas"];

/** The ids of the schemas whose secrets these keys don't open. */
export async function lockedSchemas(backup: Backup, keys: Keyring): Promise<string[]> {
  const schemas = (await Promise.all(homes.map((table) => Array.fromAsync(backup.records("catalog", table))))).flat();
  const opens = (bytea: string): boolean => !!decrypt(keys, Buffer.from(bytea.slice(2), "hex"));
  return schemas.filter(({ digest_secret }) => !opens(String(digest_secret))).map(({ id }) => String(id));
}

/** Gives these schemas new secrets. Their digest masks then work again, but produce different digests. */
export async function renewSecrets(control: Queryable, schemaIds: string[], keys: Keyring): Promise<void> {
  for (const id of schemaIds) {
    const secret = encrypt(keys, randomBytes(24));
    for (const table of homes) {
      const update = `UPDATE catalog.${table} SET digest_secret = $2 WHERE id = $1 RETURNING id`;
      if ((await control.query(update, [id, secret])).length > 0) break;
    }
  }
}
