import { LimitService, type UpdateLimitsRequest } from "@lakehouse/proto/v1";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { requireAdministrator, requireOverseer } from "../governance/access.ts";
import type { Limits } from "../governance/state.ts";
import { limitsMessage } from "../planning/planner.ts";
import { command, commandHandlers, type Fields } from "../service/commands.ts";
import { serve, signedIn } from "../service/index.ts";

/** With less memory, an engine can't attach its lake, so every statement would fail. */
const leastMemoryBytes = 64e6;

function givenIn({ memoryBytes, spillBytes, threads, timeSeconds }: Fields<UpdateLimitsRequest>): Limits {
  const given = Object.entries({ memoryBytes, spillBytes, threads, timeSeconds }).filter(
    ([, value]) => value !== undefined,
  );
  return Object.fromEntries(given.map(([name, value]) => [name, Number(value)]));
}

export const updateLimits = command(
  (request: Fields<UpdateLimitsRequest>) => ({ action: "lakehouse.limits.update", details: givenIn(request) }),
  async ({ governance, caller, transaction }, request) => {
    const wanted = givenIn(request);
    requireAdministrator(caller);
    const isTooSmall = (wanted.memoryBytes || leastMemoryBytes) < leastMemoryBytes;
    if (isTooSmall || Object.values(wanted).some((value) => value < 0))
      throw new LakehouseError(
        "INVALID_REQUEST",
        "A limit can't be negative, and an engine needs at least 64MB of memory.",
      );
    const limits = { ...governance.limits, ...wanted };
    await transaction.query("UPDATE catalog.limits SET limits = $1", [limits]);
    return { limits: limitsMessage(limits) };
  },
);

export const limitApi = serve(LimitService, { callers: ["gateway"] }, (catalog) => ({
  ...commandHandlers(catalog, { updateLimits }),

  async getLimits(_, call) {
    const { governance, caller } = await signedIn(catalog, call);
    requireOverseer(caller);
    return { limits: limitsMessage(governance.limits) };
  },
}));
