/** Audits and slows failed sign-ins. Only failures wait, so nobody can lock out others who share their address. */
import { setTimeout } from "node:timers/promises";
import type { Queryable } from "@lakehouse/database";
import type { Call } from "@lakehouse/rpc";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { LRUCache } from "lru-cache";
import { recordAct } from "../audit/records.ts";

/** Always rejects: with the error, in the end, or with OVERLOADED for an address that keeps failing. */
export type FailedSignIn = (call: Call, error: LakehouseError, principal?: string) => Promise<never>;

const windowMs = 60_000;
const freeFailures = 5;
/** In one window. Beyond it, failures are neither recorded nor explained, so that they can't flood the trail. */
const maxFailures = 30;

/** How long the answer to an address's `count`th failure in a window waits. */
function delayMs(count: number): number {
  return count <= freeFailures ? 0 : Math.min(100 * (count - freeFailures), 2000);
}

export function createFailedSignIn(database: Queryable): FailedSignIn {
  const counts = new LRUCache<string, number>({ max: 10_000, ttl: windowMs, noUpdateTTL: true });
  return async ({ peer }, error, principal) => {
    const count = (counts.get(peer) ?? 0) + 1;
    counts.set(peer, count);
    if (count <= maxFailures + 1) {
      const action = `lakehouse.sign_in.${count > maxFailures ? "throttle" : "fail"}`;
      await recordAct(database, undefined, { action, target: principal, details: { peer, reason: error.message } });
    }
    await setTimeout(delayMs(count));
    if (count <= maxFailures) throw error;
    throw new LakehouseError("OVERLOADED", "Too many sign-ins from this address have failed.", {
      hint: "Check the token, and try again in a minute.",
    });
  };
}
