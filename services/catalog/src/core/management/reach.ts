/** Says what a principal gets, by the same pure rules that the guard decides with. */
import type { MessageInitShape } from "@bufbuild/protobuf";
import type { PolicyService, ReachSchema } from "@lakehouse/proto/lakehouse/v1/policies_pb";
import { Privilege } from "@lakehouse/proto/lakehouse/v1/projects_pb";
import { pageByKey } from "@lakehouse/rpc/paging";
import type { Handlers } from "@lakehouse/rpc/server";
import { foldName } from "@lakehouse/sql/quote";
import { grantsOn, mayRead, mayWrite, oversees, owns, requireOverseer } from "../governance/access.ts";
import { actorById, findPrincipal } from "../governance/actors.ts";
import { isExempt, narrowingFor, policiesOn } from "../governance/narrowing.ts";
import type { Principal } from "../governance/state.ts";
import type { Lake } from "../guard/lake.ts";
import { misfit } from "../guard/policy.ts";
import { fullName, type Occupied, readable } from "../guard/resolve.ts";
import { columnsOf } from "../guard/view-definition.ts";
import type { Catalog } from "../service/catalog.ts";
import { inProject } from "../service/requests.ts";
import { existingRelation, managedSchema } from "./managed.ts";
import { maskMessage } from "./policy-messages.ts";

function reachOf(
  { project }: Lake,
  principal: Principal,
  { schema, name, relation }: Occupied,
): MessageInitShape<typeof ReachSchema> {
  const narrowing = narrowingFor(principal, project, schema, [name]);
  const writes = relation.kind === "table" && !narrowing && mayWrite(principal, schema, name);
  const reads = !principal.disabled && mayRead(principal, schema, name);
  return {
    schema: schema.name,
    table: name,
    privilege: reads ? (writes ? Privilege.WRITE : Privilege.READ) : Privilege.UNSPECIFIED,
    owner: owns(principal, schema),
    filtered: !!narrowing?.filters.length,
    maskedColumns: columnsOf(relation).flatMap((column) =>
      narrowing?.masks.has(foldName(column.name)) ? column.name : [],
    ),
  };
}

function reasonsFor({ governance, project }: Lake, principal: Principal, place: Occupied): string[] {
  const { schema, name } = place;
  const nameOf = (id: string | null): string => actorById(governance, id)?.name ?? "";
  if (principal.disabled) return [`${principal.name} is disabled.`];
  if (owns(principal, schema))
    return [`${nameOf(schema.ownerId)} owns the schema "${schema.name}", and an owner is never filtered.`];
  const grants = grantsOn(principal, schema, name).map(
    ({ privilege, granteeId, table }) =>
      `${nameOf(granteeId)} has ${privilege} on "${table ? fullName(place) : schema.name}".`,
  );
  const exemptions = policiesOn(project, schema, [name]).flatMap(({ exemptGroupIds, tag }) =>
    principal.groups
      .filter(({ id }) => exemptGroupIds.includes(id))
      .map(
        ({ id }) => `${nameOf(id)} is exempt from ${tag ? `the policy of the tag "${tag}"` : "the table's policy"}.`,
      ),
  );
  return [...(grants.length > 0 ? grants : [`No grant covers "${fullName(place)}".`]), ...new Set(exemptions)];
}

export function reachHandlers(catalog: Catalog): Pick<Handlers<typeof PolicyService>, "explainAccess" | "listReach"> {
  return {
    async explainAccess(request, call) {
      const asking = await inProject(catalog, call, request.project);
      const { governance, lake, caller } = asking;
      const place = existingRelation(asking, managedSchema(asking, request.schema, "owner"), request.table);
      const principal = request.principal ? findPrincipal(governance, request.principal) : caller;
      const narrowing = narrowingFor(principal, lake.project, place.schema, [place.name]);
      const applying = narrowing
        ? policiesOn(lake.project, place.schema, [place.name]).filter((policy) => !isExempt(principal, policy))
        : [];
      return {
        reach: reachOf(lake, principal, place),
        reasons: reasonsFor(lake, principal, place),
        filters: narrowing?.filters,
        masks: [...(narrowing?.masks.values() ?? [])].map((mask) => ({ mask: maskMessage(mask), tag: mask.tag })),
        problem: (await misfit(lake, place, applying, principal))?.message,
      };
    },

    async listReach(request, call) {
      const { governance, lake, caller } = await inProject(catalog, call, request.project);
      const own = !request.principal || request.principal.toLowerCase() === caller.name;
      if (!own && !lake.project.schemas.values().some((schema) => owns(caller, schema))) requireOverseer(caller);
      const principal = own ? caller : findPrincipal(governance, request.principal);
      const places = principal.disabled
        ? []
        : readable(lake, principal).filter(({ schema }) => own || oversees(caller) || owns(caller, schema));
      const { items, nextPageToken } = pageByKey(request, places, fullName);
      return { reach: items.map((place) => reachOf(lake, principal, place)), nextPageToken };
    },
  };
}
