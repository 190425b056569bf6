/** Ed25519 keys as they are written in settings: DER in base64url. */
import { createPrivateKey, createPublicKey, generateKeyPairSync, type KeyObject } from "node:crypto";

export interface ServiceKeys {
  /** Every service's LAKEHOUSE_SERVICE_PUBLIC_KEYS. */
  publicKeys: string;
  /** Each service's own LAKEHOUSE_SERVICE_KEY, by its name. */
  privateKeys: Record<string, string>;
}

export function generateServiceKeys(names: readonly string[]): ServiceKeys {
  const pairs = names.map((name) => {
    const { publicKey, privateKey } = generateKeyPairSync("ed25519");
    return {
      name,
      publicKey: publicKey.export({ format: "der", type: "spki" }).toString("base64url"),
      privateKey: privateKey.export({ format: "der", type: "pkcs8" }).toString("base64url"),
    };
  });
  return {
    publicKeys: pairs.map(({ name, publicKey }) => `${name}=${publicKey}`).join(","),
    privateKeys: Object.fromEntries(pairs.map(({ name, privateKey }) => [name, privateKey])),
  };
}

export function parsePrivateKey(text: string): KeyObject | undefined {
  return ed25519(() => createPrivateKey({ key: Buffer.from(text, "base64url"), format: "der", type: "pkcs8" }));
}

/** Reads `name=key,…`, in which a name may repeat. Undefined if any entry is malformed. */
export function parsePublicKeys(text: string): Map<string, KeyObject[]> | undefined {
  const keys = new Map<string, KeyObject[]>();
  for (const entry of text.split(",")) {
    const [, name, encoded = ""] = /^\s*([\w-]+)=(\S+)\s*$/.exec(entry) ?? [];
    const key = ed25519(() => createPublicKey({ key: Buffer.from(encoded, "base64url"), format: "der", type: "spki" }));
    if (!name || !key) return undefined;
    keys.set(name, [...(keys.get(name) ?? []), key]);
  }
  return keys;
}

function ed25519(parse: () => KeyObject): KeyObject | undefined {
  try {
    const key = parse();
    return key.asymmetricKeyType === "ed25519" ? key : undefined;
  } catch {
    return undefined;
  }
}
