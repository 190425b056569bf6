/**
 * A definition's version is a keyed digest of what is stored of it. So it needs no counter, which a failover could set
 * back, and nobody can test a guess at a text that they may not read against it.
 */

import { createHmac } from "node:crypto";
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { Catalog } from "./catalog.ts";

export interface Definition {
  /** As it fits in a sentence, such as `the policy of "sales.orders"`. */
  name: string;
  /** What people have set, and no state that changes by itself. Undefined if there is no such definition. */
  value: unknown;
}

const absent = "none";

/** JSON that is the same for equal values, whatever the order of their keys. An unset key counts as a missing one. */
export function canonicalJson(value: unknown): string {
  return JSON.stringify(value, (_, part) => {
    if (typeof part === "bigint") return String(part);
    if (typeof part !== "object" || part === null || Array.isArray(part)) return part;
    const entries = Object.entries(part).filter(([, each]) => each !== null);
    return Object.fromEntries(entries.sort(([a], [b]) => (a < b ? -1 : 1)));
  });
}

function digest(key: Buffer, { name, value }: Definition): string {
  if (value === undefined) return absent;
  const text = canonicalJson(["version", name, value]);
  return createHmac("sha256", key).update(text).digest("hex").slice(0, 20);
}

export function versionOf({ settings }: Catalog, definition: Definition): string {
  return digest(settings.LAKEHOUSE_SECRET_KEYS[0], definition);
}

/**
 * Refuses a change that was made from another version than the present one. Call it in the change's transaction, once
 * the caller is known to be allowed. Any key's digest matches, so that a rotation of keys causes no conflict.
 */
export function requireVersion(
  { settings }: Catalog,
  { ifVersion }: { ifVersion?: string },
  present: Definition,
): void {
  if (!ifVersion || settings.LAKEHOUSE_SECRET_KEYS.some((key) => digest(key, present) === ifVersion)) return;
  const subject = present.name.replace(/^./, (first) => first.toUpperCase());
  if (ifVersion === absent) {
    throw new LakehouseError("VERSION_CONFLICT", `${subject} already exists. Nothing was changed.`, {
      hint: "Change the one that is there, or say that it is to be replaced.",
    });
  }
  const fate = present.value === undefined ? "has been deleted" : "has changed";
  throw new LakehouseError("VERSION_CONFLICT", `${subject} ${fate} since you read it. Nothing was changed.`, {
    hint: "Read it again, and make your change from what is there now.",
  });
}
