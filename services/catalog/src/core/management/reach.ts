/** Says what a principal gets, by the same pure rules that the guard decides with. */
import type { MessageInitShape } from "@bufbuild/protobuf";
import { PolicyService, Privilege, type ReachSchema } from "@lakehouse/proto/v1";
import { pageByKey } from "@lakehouse/rpc";
import { foldName } from "@lakehouse/sql";
import { grantsOn, mayRead, mayWrite, oversees, owns, requireOverseer } from "../governance/access.ts";
import { actorById, findPrincipal } from "../governance/actors.ts";
import {
  type EffectivePolicy,
  effectivePolicyFor,
  fold,
  holdOf,
  isExempt,
  policiesFor,
  policiesOn,
} from "../governance/effective-policy.ts";
import { keeperOf, knowsOf } from "../governance/keepers.ts";
import type { AppliedPolicy } from "../governance/own-policies.ts";
import type { Principal } from "../governance/state.ts";
import type { ProjectContext } from "../guard/context.ts";
import { misfit } from "../guard/policy.ts";
import { fullName, type Occupied, type Place, readable } from "../guard/resolve.ts";
import { columnsOf } from "../guard/view-definition.ts";
import { inProject, type ProjectCaller, servePart } from "../service/index.ts";
import { inheritedMessages } from "./inherited-messages.ts";
import { existingRelation, managedSchema } from "./managed.ts";
import { maskMessage } from "./policy-messages.ts";

export interface Hidden {
  filtered: boolean;
  held: boolean;
  maskedColumns: string[];
}

export function hiddenBy(effective: EffectivePolicy | undefined, { relation }: Place): Hidden {
  const hidesColumns = effective?.filters.some(({ inherited }) => inherited?.hidesColumns);
  const names = relation && !hidesColumns ? columnsOf(relation).map(({ name }) => name) : [];
  return {
    filtered: !!effective?.filters.length,
    held: !!holdOf(effective),
    maskedColumns: names.filter((name) => effective?.masks.has(foldName(name))),
  };
}

function reachOf(
  { project }: ProjectContext,
  principal: Principal,
  place: Occupied,
): MessageInitShape<typeof ReachSchema> {
  const { schema, name, relation } = place;
  const effective = effectivePolicyFor(principal, project, schema, [name]);
  const writes = relation.kind === "table" && !effective && mayWrite(principal, schema, name);
  const reads = !principal.disabled && mayRead(principal, schema, name);
  return {
    schema: schema.name,
    table: name,
    privilege: reads ? (writes ? Privilege.WRITE : Privilege.READ) : Privilege.UNSPECIFIED,
    owner: owns(principal, schema),
    ...hiddenBy(effective, place),
  };
}

function reasonsFor({ governance, context, caller }: ProjectCaller, principal: Principal, place: Occupied): string[] {
  const { schema, name } = place;
  const nameOf = (id: string | null): string => actorById(governance, id)?.name ?? "";
  if (principal.disabled) return [`${principal.name} is disabled.`];
  const isOwner = owns(principal, schema);
  const grants = isOwner
    ? [`${nameOf(schema.ownerId)} owns the schema "${schema.name}", and so is restricted only by inherited policies.`]
    : grantsOn(principal, schema, name).map(
        ({ privilege, granteeId, table }) =>
          `${nameOf(granteeId)} has ${privilege} on "${table ? fullName(place) : schema.name}".`,
      );
  function reasonsFrom(policy: AppliedPolicy): string[] {
    const { inherited, exemptGroupIds, tag } = policy;
    if (!inherited) {
      const exempt = isOwner ? [] : principal.groups.filter(({ id }) => exemptGroupIds.includes(id));
      const which = tag ? `the policy of the tag "${tag}"` : "the table's policy";
      return exempt.map(({ id }) => `${nameOf(id)} is exempt from ${which}.`);
    }
    // Which groups a source's policy exempts is not for this table's owner to see.
    const source = knowsOf(caller, inherited) ? `"${inherited.schema.name}.${inherited.table}"` : "a source";
    if (isExempt(principal, policy)) return [`${principal.name} is exempt from a policy of ${source}.`];
    if (inherited.fallback !== "held") return [];
    const keeper = keeperOf(governance, inherited.schema);
    return [`It is held, because a filter on ${source} can't be applied to its rows. Ask ${keeper} to release it.`];
  }
  return [
    ...(grants.length > 0 ? grants : [`No grant covers "${fullName(place)}".`]),
    ...new Set(policiesOn(context.project, schema, [name]).flatMap(reasonsFrom)),
  ];
}

export const reachApi = servePart(PolicyService, { callers: ["gateway"] }, (catalog) => ({
  async explainAccess(request, call) {
    const asking = await inProject(catalog, call, request.project);
    const { governance, context, caller } = asking;
    const place = existingRelation(asking, managedSchema(asking, request.schema, "owner"), request.table);
    const principal = request.principal ? findPrincipal(governance, request.principal) : caller;
    const applying = policiesFor(principal, context.project, place.schema, [place.name]);
    const own = fold(applying.filter(({ inherited }) => !inherited));
    return {
      reach: reachOf(context, principal, place),
      reasons: reasonsFor(asking, principal, place),
      filters: own?.filters,
      masks: [...(own?.masks.values() ?? [])].map((mask) => ({ mask: maskMessage(mask), tag: mask.tag })),
      inherited: inheritedMessages(asking, applying),
      problem: (await misfit(context, place, applying, principal))?.message,
    };
  },

  async listReach(request, call) {
    const { governance, context, caller } = await inProject(catalog, call, request.project);
    const own = !request.principal || request.principal.toLowerCase() === caller.name;
    if (!own && !context.project.schemas.values().some((schema) => owns(caller, schema))) requireOverseer(caller);
    const principal = own ? caller : findPrincipal(governance, request.principal);
    const places = principal.disabled
      ? []
      : readable(context, principal).filter(({ schema }) => own || oversees(caller) || owns(caller, schema));
    const { items, nextPageToken } = pageByKey(request, places, fullName);
    return { reach: items.map((place) => reachOf(context, principal, place)), nextPageToken };
  },
}));
