/** Each schema's secret for digest masks. It is stored encrypted, and leaves catalog only inside sealed plans. */
import { randomBytes } from "node:crypto";
import { decrypt, encrypt, type Keyring } from "@lakehouse/runtime";
import type { SchemaRules } from "./state.ts";

export function newDigestSecret(keys: Keyring): Buffer {
  return encrypt(keys, randomBytes(24));
}

export function openDigestSecret(keys: Keyring, schema: SchemaRules): string {
  const secret = decrypt(keys, Buffer.from(schema.digestSecret, "base64"));
  if (!secret) throw new Error(`No key of LAKEHOUSE_SECRET_KEYS opens the digest secret of the schema ${schema.name}.`);
  return secret.toString("base64url");
}
