/** A service's name and key, and the keys by which it knows the others. */
import { createPublicKey, sign, verify } from "node:crypto";
import { type Settings, StartupError } from "@lakehouse/runtime";
import { z } from "zod";
import { parsePrivateKey, parsePublicKeys } from "./keys.ts";

export const identitySettings = {
  LAKEHOUSE_SERVICE_KEY: z.string().describe("This service's Ed25519 private key, from `lakehouse keys`. A secret."),
  LAKEHOUSE_SERVICE_PUBLIC_KEYS: z
    .string()
    .describe("Every service's public key, as `name=key,…`. List a name twice while its key is being rotated."),
};

export interface Identity {
  name: string;
  /** A signature holds only for its purpose, so one kind of signed thing can't pass for another. */
  sign(purpose: string, data: Uint8Array): Uint8Array;
  /** Whether `service` signed this, with any of its keys. */
  verify(service: string, purpose: string, data: Uint8Array, signature: Uint8Array): boolean;
}

export function createIdentity(name: string, settings: Settings<typeof identitySettings>): Identity {
  const privateKey = parsePrivateKey(settings.LAKEHOUSE_SERVICE_KEY);
  const publicKeys = parsePublicKeys(settings.LAKEHOUSE_SERVICE_PUBLIC_KEYS);
  if (!privateKey || !publicKeys) {
    const mistakes = [
      !privateKey && "LAKEHOUSE_SERVICE_KEY is not a key from `lakehouse keys`.",
      !publicKeys && "LAKEHOUSE_SERVICE_PUBLIC_KEYS is not a list from `lakehouse keys`.",
    ];
    throw new StartupError(mistakes.filter(Boolean).join("\n"));
  }
  if (!publicKeys.get(name)?.some((key) => key.equals(createPublicKey(privateKey)))) {
    throw new StartupError(
      `LAKEHOUSE_SERVICE_KEY is not the key that LAKEHOUSE_SERVICE_PUBLIC_KEYS lists for ${name}.`,
    );
  }
  const message = (purpose: string, data: Uint8Array) => Buffer.concat([Buffer.from(`lakehouse ${purpose}\0`), data]);
  return {
    name,
    sign: (purpose, data) => sign(null, message(purpose, data), privateKey),
    verify: (service, purpose, data, signature) =>
      (publicKeys.get(service) ?? []).some((key) => verify(null, message(purpose, data), key, signature)),
  };
}
