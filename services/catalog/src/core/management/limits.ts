import { LimitService, type UpdateLimitsRequest } from "@lakehouse/proto/v1";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { requireAdministrator, requireOverseer } from "../governance/access.ts";
import type { Limits } from "../governance/state.ts";
import { limitsMessage } from "../planning/planner.ts";
import { command, commandHandlers, type Fields } from "../service/commands.ts";
import { type Catalog, type Definition, requireVersion, serve, signedIn, versionOf } from "../service/index.ts";

/** The range of each limit that is not 0. With less memory, an engine can't attach its lake. */
const ranges: Record<keyof Limits, [least: number, most: number, rule: string]> = {
  memoryBytes: [64e6, 64e12, "An engine needs at least 64MB of memory, and gets at most 64TB."],
  spillBytes: [1, 1e15, "The spill limit is at most 1,000TB."],
  threads: [1, 1024, "The limit on threads is at most 1,024."],
  timeSeconds: [1, 24 * 86_400, "The time limit is at most 24 days."],
};

function checkRanges(limits: Limits): void {
  for (const [name, [least, most, rule]] of Object.entries(ranges)) {
    const value = limits[name as keyof Limits];
    if (value && (value < least || value > most))
      throw new LakehouseError("INVALID_REQUEST", value < 0 ? "A limit can't be negative." : rule);
  }
}

const definitionOf = (limits: Limits): Definition => ({ name: "the set of limits", value: limits });

function toMessage(catalog: Catalog, limits: Limits) {
  return { ...limitsMessage(limits), version: versionOf(catalog, definitionOf(limits)) };
}

function givenIn({ memoryBytes, spillBytes, threads, timeSeconds }: Fields<UpdateLimitsRequest>): Limits {
  const given = Object.entries({ memoryBytes, spillBytes, threads, timeSeconds }).filter(
    ([, value]) => value !== undefined,
  );
  return Object.fromEntries(given.map(([name, value]) => [name, Number(value)]));
}

export const updateLimits = command(
  (request: Fields<UpdateLimitsRequest>) => ({ action: "lakehouse.limits.update", details: givenIn(request) }),
  async ({ catalog, governance, caller, transaction }, request) => {
    const wanted = givenIn(request);
    requireAdministrator(caller);
    requireVersion(catalog, request, definitionOf(governance.limits));
    checkRanges(wanted);
    const limits = { ...governance.limits, ...wanted };
    await transaction.query("UPDATE catalog.limits SET limits = $1", [limits]);
    return { limits: toMessage(catalog, limits) };
  },
);

export const limitApi = serve(LimitService, { callers: ["gateway"] }, (catalog) => ({
  ...commandHandlers(catalog, { updateLimits }),

  async getLimits(_, call) {
    const { governance, caller } = await signedIn(catalog, call);
    requireOverseer(caller);
    return { limits: toMessage(catalog, governance.limits) };
  },
}));
