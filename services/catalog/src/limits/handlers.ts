import type { LimitService, Limits as Message } from "@lakehouse/proto/lakehouse/v1/limits_pb";
import type { Handlers } from "@lakehouse/rpc/server";
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { Catalog } from "../catalog.ts";
import { requireAdministrator, requireOverseer } from "../governance/access.ts";
import { change, signedIn } from "../governance/requests.ts";
import type { Limits } from "../governance/state.ts";

/** With less, an engine can't attach its lake, so every statement would fail. */
const leastMemoryBytes = 64e6;

export function limitsMessage({
  memoryBytes = 0,
  spillBytes = 0,
  threads = 0,
  timeSeconds = 0,
}: Limits): Omit<Message, "$typeName"> {
  return { memoryBytes: BigInt(memoryBytes), spillBytes: BigInt(spillBytes), threads, timeSeconds };
}

export function limitHandlers(catalog: Catalog): Handlers<typeof LimitService> {
  return {
    async getLimits(_, call) {
      const { governance, caller } = await signedIn(catalog, call);
      requireOverseer(caller);
      return { limits: limitsMessage(governance.limits) };
    },

    updateLimits({ memoryBytes, spillBytes, threads, timeSeconds }, call) {
      const given = Object.entries({ memoryBytes, spillBytes, threads, timeSeconds }).filter(
        ([, value]) => value !== undefined,
      );
      const wanted: Limits = Object.fromEntries(given.map(([name, value]) => [name, Number(value)]));
      return change(
        catalog,
        call,
        { action: "lakehouse.limits.update", details: wanted },
        async ({ governance, caller, transaction }) => {
          requireAdministrator(caller);
          if (
            Object.values(wanted).some((value) => value < 0) ||
            (wanted.memoryBytes || leastMemoryBytes) < leastMemoryBytes
          ) {
            throw new LakehouseError(
              "INVALID_REQUEST",
              "A limit can't be negative, and an engine needs at least 64MB of memory.",
            );
          }
          const limits = { ...governance.limits, ...wanted };
          await transaction.query("UPDATE catalog.limits SET limits = $1", [limits]);
          return { limits: limitsMessage(limits) };
        },
      );
    },
  };
}
