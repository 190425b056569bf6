/** Hands all that a leaver owns to someone else. Tables and views go with their schema. */

import type { Queryable } from "@lakehouse/database";
import { type HandOverRequest, IdentityService } from "@lakehouse/proto/v1";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { requireAdministrator } from "../governance/access.ts";
import { findActor, findPrincipal } from "../governance/actors.ts";
import { policiesOn } from "../governance/effective-policy.ts";
import type { Actor, ProjectRules } from "../governance/state.ts";
import { misfit } from "../guard/policy.ts";
import { everyRelation, fullName } from "../guard/resolve.ts";
import { command, type Fields, runCommand } from "../service/commands.ts";
import {
  type Caller,
  type Catalog,
  type HandOver,
  type HandOverPart,
  openContext,
  servePart,
  signedIn,
} from "../service/index.ts";

type Request = Fields<HandOverRequest>;

function afterwards(project: ProjectRules, leaver: Actor, heir: Actor): ProjectRules {
  const schemas = new Map(project.schemas);
  for (const schema of project.schemas.values().filter(({ ownerId }) => ownerId === leaver.id))
    schemas.set(schema.name, { ...schema, ownerId: heir.id, leaverIds: [...schema.leaverIds, leaver.id] });
  return { ...project, schemas };
}

async function handOverSchemas({ governance, leaver, heir, contexts }: HandOver, caller: Actor): Promise<HandOverPart> {
  const objects: HandOverPart["objects"] = [];
  const warnings: string[] = [];
  for (const context of contexts) {
    const project = context.project.name;
    const before = [...(governance.projects.get(project)?.schemas.values() ?? [])];
    const owned = before.filter(({ ownerId }) => ownerId === leaver.id).map(({ name }) => name);
    objects.push(...owned.sort().map((name) => ({ project, kind: "schema", name })));
    for (const place of everyRelation(context).filter(({ schema }) => owned.includes(schema.name))) {
      objects.push({ project, kind: place.relation.kind, name: fullName(place) });
      // A policy's lookups run as the schema's owner, and the heir doesn't inherit the leaver's grants.
      if (await misfit(context, place, policiesOn(context.project, place.schema, [place.name]), caller)) {
        warnings.push(
          `Under ${heir.name}, a policy on "${project}.${fullName(place)}" refuses its readers. It may need a grant on a table that it looks up.`,
        );
      }
    }
  }
  const text = "UPDATE catalog.schemas SET owner_id = $2, leaver_ids = leaver_ids || owner_id WHERE owner_id = $1";
  return { objects, warnings, details: {}, apply: (transaction) => transaction.query(text, [leaver.id, heir.id]) };
}

/** What the core and each feature would hand over. */
async function survey(
  catalog: Catalog,
  database: Queryable,
  { governance, caller }: Caller,
  request: Request,
): Promise<HandOverPart[]> {
  requireAdministrator(caller);
  const leaver = findPrincipal(governance, request.name);
  const heir = findActor(governance, request.to);
  if (heir.id === leaver.id || governance.principals.get(heir.id)?.disabled)
    throw new LakehouseError("FAILED_PRECONDITION", "The new owner must be someone else, and not disabled.");
  const contexts = await Array.fromAsync(governance.projects.values(), (project) =>
    openContext(catalog, governance, afterwards(project, leaver, heir)),
  );
  const asked = { database, governance, leaver, heir, contexts };
  const parts = [await handOverSchemas(asked, caller)];
  for (const feature of catalog.features) if (feature.handOver) parts.push(await feature.handOver(asked));
  return parts;
}

function summary(parts: HandOverPart[]): Pick<HandOverPart, "objects" | "warnings"> {
  return { objects: parts.flatMap(({ objects }) => objects), warnings: parts.flatMap(({ warnings }) => warnings) };
}

export const handOver = command(
  ({ name }: Request) => ({ action: "lakehouse.principal.hand_over", target: name.toLowerCase() }),
  async (changing, request) => {
    const { catalog, transaction, act } = changing;
    const parts = await survey(catalog, transaction, changing, request);
    for (const part of parts) await part.apply(transaction);
    const result = summary(parts);
    const schemas = result.objects
      .filter(({ kind }) => kind === "schema")
      .map(({ project, name }) => `${project}.${name}`);
    const others = parts.flatMap(({ details }) => Object.entries(details)).filter(([, list]) => list.length > 0);
    act.details = { to: request.to.toLowerCase(), schemas, ...Object.fromEntries(others) };
    return result;
  },
);

export const handOverApi = servePart(IdentityService, { callers: ["gateway"] }, (catalog) => ({
  async handOver(request, call) {
    await signedIn(catalog, call);
    // A schema that the leaver has just created has no owner until its commit is applied.
    await catalog.commits.applyAll();
    if (!request.dryRun) return runCommand(catalog, call, handOver, request);
    return summary(await survey(catalog, catalog.database, await signedIn(catalog, call), request));
  },
}));
