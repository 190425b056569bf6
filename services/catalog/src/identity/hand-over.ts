/** Hands all that a leaver owns to someone else. Tables and views go with their schema. */

import type { IdentityService, OwnedObject } from "@lakehouse/proto/lakehouse/v1/identity_pb";
import type { Handlers } from "@lakehouse/rpc/server";
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { Catalog } from "../catalog.ts";
import { requireAdministrator } from "../governance/access.ts";
import { findActor, findPrincipal } from "../governance/actors.ts";
import { policiesOn } from "../governance/narrowing.ts";
import { type Caller, type Changing, change, signedIn } from "../governance/requests.ts";
import type { ProjectRules } from "../governance/state.ts";
import { openLake } from "../guard/lake.ts";
import { misfit } from "../guard/policy.ts";
import { everyRelation, fullName } from "../guard/resolve.ts";
import { handOverSources, type SourceHandOver, sourcesOf } from "../loading/hand-over.ts";
import { handOverViews, type ViewHandOver, viewsOf } from "../materialized/hand-over.ts";
import { handOverShares, sharesOf } from "../sharing/hand-over.ts";

interface Survey {
  ownerIds: [from: string, to: string];
  objects: Omit<OwnedObject, "$typeName">[];
  warnings: string[];
  sources: SourceHandOver[];
  views: ViewHandOver[];
}

function handedOver(project: ProjectRules, [from, to]: Survey["ownerIds"]): ProjectRules {
  const schemas = project.schemas
    .values()
    .map((schema) =>
      schema.ownerId === from ? { ...schema, ownerId: to, leaverIds: [...schema.leaverIds, from] } : schema,
    );
  return { ...project, schemas: new Map(schemas.map((schema) => [schema.name, schema])) };
}

async function survey(catalog: Catalog, asking: Caller & Partial<Changing>, name: string, to: string): Promise<Survey> {
  const { governance, caller, transaction: database = catalog.database } = asking;
  requireAdministrator(caller);
  const [leaver, heir] = [findPrincipal(governance, name), findActor(governance, to)];
  if (heir.id === leaver.id || governance.principals.get(heir.id)?.disabled) {
    throw new LakehouseError("FAILED_PRECONDITION", "The new owner must be someone else, and not disabled.");
  }
  const result: Survey = {
    ownerIds: [leaver.id, heir.id],
    objects: [],
    warnings: [],
    sources: sourcesOf(governance, leaver, heir),
    views: [],
  };
  for (const project of governance.projects.values()) {
    const owned = new Set(
      project.schemas
        .values()
        .filter(({ ownerId }) => ownerId === leaver.id)
        .map((schema) => schema.name),
    );
    result.objects.push(
      ...[...owned].sort().map((schema) => ({ project: project.name, kind: "schema", name: schema })),
    );
    const lake = await openLake(catalog, governance, handedOver(project, result.ownerIds));
    result.views.push(...(await viewsOf(database, project, lake, [leaver, heir])));
    for (const place of everyRelation(lake).filter(({ schema }) => owned.has(schema.name))) {
      result.objects.push({ project: project.name, kind: place.relation.kind, name: fullName(place) });
      // A policy looks tables up as the owner, and grants don't pass to the heir.
      if (await misfit(lake, place, policiesOn(lake.project, place.schema, [place.name]), caller)) {
        result.warnings.push(
          `Under ${heir.name}, a policy on "${project.name}.${fullName(place)}" refuses its readers. It may need a grant on a table that it looks up.`,
        );
      }
    }
  }
  for (const { project, name, grant } of result.sources) {
    result.objects.push({ project, kind: "source", name });
    if (grant) result.warnings.push(`${heir.name} gets write on "${project}.${grant.on}", for the source "${name}".`);
  }
  for (const { view, warnings } of result.views) {
    result.objects.push({ project: view.project, kind: "materialized view", name: `${view.schema}.${view.table}` });
    result.warnings.push(...warnings);
  }
  const shares = await sharesOf(database, governance, leaver, heir);
  result.objects.push(...shares.objects);
  result.warnings.push(...shares.warnings);
  return result;
}

export function handOverHandlers(catalog: Catalog): Pick<Handlers<typeof IdentityService>, "handOver"> {
  return {
    async handOver({ name, to, dryRun }, call) {
      await signedIn(catalog, call);
      // A schema that the leaver has just created has no owner until its commit is settled.
      await catalog.settler.settleAll();
      if (dryRun) return survey(catalog, await signedIn(catalog, call), name, to);
      return change(
        catalog,
        call,
        { action: "lakehouse.principal.hand_over", target: name.toLowerCase() },
        async (changing) => {
          const result = await survey(catalog, changing, name, to);
          await changing.transaction.query(
            "UPDATE catalog.schemas SET owner_id = $2, leaver_ids = leaver_ids || owner_id WHERE owner_id = $1",
            result.ownerIds,
          );
          await handOverSources(changing.transaction, result.sources, result.ownerIds[1]);
          await handOverViews(changing.transaction, result.views, result.ownerIds[1]);
          await handOverShares(changing.transaction, result.ownerIds);
          const views = result.views.map(({ view }) => `${view.project}.${view.schema}.${view.table}`);
          const namesOf = (wanted: string) =>
            result.objects.filter(({ kind }) => kind === wanted).map((each) => `${each.project}.${each.name}`);
          const [schemas, shares] = [namesOf("schema"), namesOf("share")];
          changing.act.details = {
            to: to.toLowerCase(),
            schemas,
            ...(shares.length > 0 && { shares }),
            ...(result.sources.length > 0 && { sources: result.sources }),
            ...(views.length > 0 && { materializedViews: views }),
          };
          return result;
        },
      );
    },
  };
}
