import type { Queryable } from "@lakehouse/database";
import { LimitService, type UpdateLimitsRequest } from "@lakehouse/proto/v1";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { requireAdministrator, requireOverseer } from "../governance/access.ts";
import { actorById, findActor } from "../governance/actors.ts";
import { limitsOf } from "../governance/limits.ts";
import type { Actor, Governance, Limits } from "../governance/state.ts";
import { limitsMessage } from "../planning/planner.ts";
import { command, commandHandlers, type Fields } from "../service/commands.ts";
import { type Catalog, type Definition, requireVersion, serve, signedIn, versionOf } from "../service/index.ts";

/** The range of each limit that is not 0. With less memory, an engine can't attach its lake. */
const ranges: Record<keyof Limits, [least: number, most: number, rule: string]> = {
  memoryBytes: [64e6, 64e12, "An engine needs at least 64MB of memory, and gets at most 64TB."],
  spillBytes: [1, 1e15, "The spill limit is at most 1,000TB."],
  threads: [1, 1024, "The limit on threads is at most 1,024."],
  timeSeconds: [1, 24 * 86_400, "The time limit is at most 24 days."],
  concurrency: [1, 1024, "The limit on concurrency is at most 1,024."],
};

function checkRanges(limits: Limits): void {
  for (const [name, [least, most, rule]] of Object.entries(ranges)) {
    const value = limits[name as keyof Limits];
    if (value && (value < least || value > most))
      throw new LakehouseError("INVALID_REQUEST", value < 0 ? "A limit can't be negative." : rule);
  }
}

/** With no holder, these are about the lake's limits. */
const findHolder = (governance: Governance, name: string): Actor | undefined =>
  name ? findActor(governance, name) : undefined;

const setOn = (governance: Governance, holder: Actor | undefined): Limits =>
  holder ? (governance.actorLimits.get(holder.id) ?? {}) : governance.limits;

function definitionOf(holder: Actor | undefined, limits: Limits): Definition {
  return { name: holder ? `the set of limits of "${holder.name}"` : "the set of limits", value: limits };
}

function toMessage(catalog: Catalog, holder: Actor | undefined, limits: Limits) {
  return { ...limitsMessage(limits), holder: holder?.name, version: versionOf(catalog, definitionOf(holder, limits)) };
}

function givenIn(request: Fields<UpdateLimitsRequest>): Limits {
  const given = (Object.keys(ranges) as (keyof Limits)[]).filter((name) => request[name] !== undefined);
  return Object.fromEntries(given.map((name) => [name, Number(request[name])]));
}

async function store(transaction: Queryable, column: string, { id }: Actor, limits: Limits): Promise<void> {
  await transaction.query(`DELETE FROM catalog.actor_limits WHERE ${column} = $1`, [id]);
  if (Object.keys(limits).length === 0) return;
  await transaction.query(`INSERT INTO catalog.actor_limits (${column}, limits) VALUES ($1, $2)`, [id, limits]);
}

export const updateLimits = command(
  (request: Fields<UpdateLimitsRequest>) => ({
    action: "lakehouse.limits.update",
    target: request.holder.toLowerCase(),
    details: givenIn(request),
  }),
  async ({ catalog, governance, caller, transaction }, request) => {
    const wanted = givenIn(request);
    requireAdministrator(caller);
    const holder = findHolder(governance, request.holder);
    requireVersion(catalog, request, definitionOf(holder, setOn(governance, holder)));
    checkRanges(wanted);
    const merged = Object.entries({ ...setOn(governance, holder), ...wanted });
    const limits = Object.fromEntries(merged.filter(([, value]) => value));
    if (!holder) await transaction.query("UPDATE catalog.limits SET limits = $1", [limits]);
    else await store(transaction, governance.groups.has(holder.id) ? "group_id" : "principal_id", holder, limits);
    return { limits: toMessage(catalog, holder, limits) };
  },
);

export const limitApi = serve(LimitService, { callers: ["gateway"] }, (catalog) => ({
  ...commandHandlers(catalog, { updateLimits }),

  async getLimits(request, call) {
    const { governance, caller } = await signedIn(catalog, call);
    requireOverseer(caller);
    const messageOf = (actor: Actor | undefined) => toMessage(catalog, actor, setOn(governance, actor));
    const holder = findHolder(governance, request.holder);
    const limits = messageOf(holder);
    if (holder) {
      const effective = { ...limitsMessage(limitsOf(governance, holder)), holder: holder.name };
      return { limits, effective: governance.groups.has(holder.id) ? undefined : effective };
    }
    const holders = [...governance.actorLimits.keys()].flatMap((id) => actorById(governance, id) ?? []);
    return { limits, overrides: holders.sort((a, b) => a.name.localeCompare(b.name)).map(messageOf) };
  },
}));
