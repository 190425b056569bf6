import { DependentService, type ListDependentsRequest } from "@lakehouse/proto/v1";
import type { Call } from "@lakehouse/rpc";
import { LakehouseError } from "@lakehouse/runtime/errors";
import {
  denied,
  findSchema,
  mayRead,
  mayWrite,
  oversees,
  owns,
  requireOverseer,
  seesSchema,
} from "../../core/governance/access.ts";
import { findActor, findPrincipal } from "../../core/governance/actors.ts";
import { dottedName } from "../../core/governance/names.ts";
import { remoteNotFound, remoteOf } from "../../core/governance/remotes.ts";
import type { Governance } from "../../core/governance/state.ts";
import type { ProjectContext } from "../../core/guard/context.ts";
import { everyRelation, fullName, placesNamed, tableNotFound } from "../../core/guard/resolve.ts";
import { type Catalog, inProject, openContext, type ProjectCaller, serve, signedIn } from "../../core/service/index.ts";
import { sourcesIn } from "../loading/source-state.ts";
import { sees } from "../loading/sources.ts";
import { managedShare } from "../sharing/managed.ts";
import { readRecipients, tokenProblem } from "../sharing/records.ts";
import { type Found, foundIn } from "./found.ts";
import { ofGroup, ofPrincipal } from "./of-actors.ts";
import { ofTables } from "./of-tables.ts";

type InLake = (catalog: Catalog, governance: Governance, contexts: ProjectContext[], name: string) => Promise<Found[]>;
type InProject = (catalog: Catalog, asking: ProjectCaller, name: string) => Promise<Found[]>;

const ofLake: Record<string, InLake> = {
  principal: (catalog, governance, contexts, name) => ofPrincipal(catalog, contexts, findPrincipal(governance, name)),
  group: (catalog, governance, contexts, name) =>
    ofGroup(catalog, governance, contexts, findActor(governance, `group:${name}`)),

  async secret({ database }, _, contexts, name) {
    if ((await database.query("SELECT FROM catalog.secrets WHERE name = $1", [name])).length === 0)
      throw new LakehouseError("NOT_FOUND", `There is no secret "${name}".`);
    return contexts.flatMap((context) =>
      context.project.remotes
        .filter(({ storage, iceberg }) => storage.secret === name || iceberg?.secret === name)
        .flatMap((remote) => [
          foundIn(context)("remote", remote.name, "It loses its credentials."),
          ...mountsOf(context, remote.id).map((schema) => foundIn(context)("mount", schema.name, "It can't be read.")),
        ]),
    );
  },
};

const ofProject: Record<string, InProject> = {
  async remote(catalog, asking, name) {
    const { context, caller } = asking;
    requireOverseer(caller);
    const remote = context.project.remotes.find((each) => each.name === name);
    if (!remote) throw remoteNotFound(name);
    const mounts = mountsOf(context, remote.id);
    const effect = "It can't be read until there is a remote of this name again, on which its owner has a grant.";
    return [
      ...mounts.map((schema) => foundIn(context)("mount", schema.name, effect)),
      ...(await ofTables(catalog, asking, everyRelation(context, mounts))),
    ];
  },

  async source(_, asking, name) {
    const source = sourcesIn(asking.context.project).get(name);
    if (!source || !sees(asking, source))
      throw new LakehouseError("NOT_FOUND", `There is no source "${name}" that you may see.`);
    const { schema, table } = source.definition;
    return [
      foundIn(asking.context)("table", `${schema}.${table}`, "It keeps its rows, and gets no more from this source."),
    ];
  },

  async share({ database }, asking, name) {
    const share = await managedShare(database, asking, name, "see");
    const recipients = await readRecipients(database, "share_id = $1", [share.id]);
    return recipients
      .filter((recipient) => !tokenProblem(recipient))
      .map(({ label }) => foundIn(asking.context)("recipient", label, "Their token stops working."));
  },

  async "tag policy"(_, { context, caller }, name) {
    requireOverseer(caller);
    const policy = context.project.tagPolicies.get(name);
    if (!policy) throw new LakehouseError("NOT_FOUND", `The tag "${name}" has no policy.`);
    return [...context.project.schemas.values()].flatMap((schema) =>
      [...schema.tags].flatMap(([table, tags]) =>
        tags
          .filter(({ tag, column, dormant }) => tag === name && !dormant && (column ? policy.mask : policy.filter))
          .map(({ column }) =>
            column
              ? foundIn(context)("column", `${schema.name}.${table}.${column}`, "The tag no longer masks it.")
              : foundIn(context)(
                  table ? "table" : "schema",
                  dottedName(schema.name, table),
                  "The tag no longer filters its rows.",
                ),
          ),
      ),
    );
  },

  async schema(catalog, asking, name) {
    const { context, caller } = asking;
    const schema = findSchema(context.project, name, (each) => oversees(caller) || seesSchema(caller, each));
    if (!oversees(caller) && !owns(caller, schema)) throw denied(`Only the owner of the schema "${name}" may drop it.`);
    const places = everyRelation(context, [schema]);
    return [
      ...places.map((place) =>
        foundIn(context)(place.relation.kind, fullName(place), "It is dropped with the schema."),
      ),
      ...(await ofTables(catalog, asking, places)),
    ];
  },

  async table(catalog, asking, name) {
    const { context, caller } = asking;
    const [place] = placesNamed(context, name.split("."), []);
    if (!place || !(oversees(caller) || mayRead(caller, place.schema, place.name)) || !place.relation)
      throw tableNotFound(context, caller, [name]);
    if (!oversees(caller) && !mayWrite(caller, place.schema)) throw denied(`You may read "${name}", but not drop it.`);
    return ofTables(catalog, asking, [place]);
  },
};

function mountsOf({ project }: ProjectContext, remoteId: number) {
  return [...project.schemas.values()].filter((schema) => remoteOf(project, schema)?.id === remoteId);
}

async function find(catalog: Catalog, request: ListDependentsRequest, call: Call): Promise<Found[]> {
  const { kind } = request;
  const name = request.name.trim().toLowerCase();
  const inOne = Object.hasOwn(ofProject, kind) && ofProject[kind];
  if (inOne) return inOne(catalog, await inProject(catalog, call, request.project), name);
  const { caller } = await signedIn(catalog, call);
  const inAll = Object.hasOwn(ofLake, kind) && ofLake[kind];
  if (!inAll) {
    const kinds = [...Object.keys(ofLake), ...Object.keys(ofProject)].join(", ");
    throw new LakehouseError("INVALID_REQUEST", `The kind is one of ${kinds}.`);
  }
  requireOverseer(caller);
  // A schema that was just created has no owner until its commit is applied.
  await catalog.commits.applyAll();
  const governance = await catalog.store.current();
  const contexts = await Array.fromAsync(governance.projects.values(), (project) =>
    openContext(catalog, governance, project),
  );
  return inAll(catalog, governance, contexts, name);
}

export const dependentApi = serve(DependentService, { callers: ["gateway"] }, (catalog) => ({
  async listDependents(request, call) {
    const found = await find(catalog, request, call);
    const dependents = found.filter(({ hidden }) => !hidden);
    return { dependents, hiddenCount: found.length - dependents.length };
  },
}));
