/** Authenticated encryption under a list of keys. The first encrypts and any decrypts, so a key can be rotated. */
import { createCipheriv, createDecipheriv, randomBytes } from "node:crypto";
import { z } from "zod";

export type Keyring = [Buffer, ...Buffer[]];

export const keyring = z
  .string()
  .regex(/^[\w-]{43}(\s*,\s*[\w-]{43})*$/, "expected 32-byte keys in base64url, with commas between")
  .transform((text) => text.split(",").map((key) => Buffer.from(key.trim(), "base64url")) as Keyring);

const algorithm = "aes-256-gcm";
const nonceBytes = 12;
const tagBytes = 16;

/** The nonce, the cipher text, then the tag. */
export function encrypt([key]: Keyring, plain: Uint8Array): Buffer {
  const nonce = randomBytes(nonceBytes);
  const cipher = createCipheriv(algorithm, key, nonce);
  return Buffer.concat([nonce, cipher.update(plain), cipher.final(), cipher.getAuthTag()]);
}

/** Undefined if no key fits, or if a byte was changed. */
export function decrypt(keys: Keyring, sealed: Uint8Array): Buffer | undefined {
  for (const key of keys) {
    try {
      const decipher = createDecipheriv(algorithm, key, sealed.subarray(0, nonceBytes), { authTagLength: tagBytes });
      decipher.setAuthTag(sealed.subarray(-tagBytes));
      return Buffer.concat([decipher.update(sealed.subarray(nonceBytes, -tagBytes)), decipher.final()]);
    } catch {
      // The next key may fit.
    }
  }
  return undefined;
}
