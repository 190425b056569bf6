/** Sets, lists and deletes sources. */

import { toJson } from "@bufbuild/protobuf";
import {
  type DeleteSourceRequest,
  type SetSourceRequest,
  type Source,
  SourceSchema,
  SourceService,
  WriteMode,
} from "@lakehouse/proto/v1";
import { pageByKey } from "@lakehouse/rpc";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { validChecks } from "../../core/decide/checks.ts";
import { checkLayerName } from "../../core/decide/layers.ts";
import { actsAs, denied, findSchema, mayWrite, oversees, owns, seesSchema } from "../../core/governance/access.ts";
import { actorById, findPrincipal } from "../../core/governance/actors.ts";
import { effectivePolicyFor } from "../../core/governance/effective-policy.ts";
import { validName } from "../../core/governance/names.ts";
import type { Actor, SchemaRules } from "../../core/governance/state.ts";
import { placeIn } from "../../core/guard/resolve.ts";
import { commandHandlers, type Fields, projectCommand } from "../../core/service/commands.ts";
import {
  type Catalog,
  type Definition,
  inProject,
  type ProjectCaller,
  requireVersion,
  serve,
  versionOf,
} from "../../core/service/index.ts";
import { checkSource } from "./check-source.ts";
import { type SourceRules, sourcesIn } from "./source-state.ts";

type Defined = Omit<SourceRules, "createdAt">;

const invalid = (message: string) => new LakehouseError("INVALID_REQUEST", message);

function manages({ context, caller }: ProjectCaller, { definition, principalId }: Defined): boolean {
  const schema = context.project.schemas.get(definition.schema);
  return caller.administrator || actsAs(caller, principalId) || (!!schema && owns(caller, schema));
}

export function sees(asking: ProjectCaller, source: SourceRules): boolean {
  const { context, caller } = asking;
  const schema = context.project.schemas.get(source.definition.schema);
  return oversees(caller) || manages(asking, source) || (!!schema && mayWrite(caller, schema, source.definition.table));
}

function definitionOf(name: string, source: Defined | undefined): Definition {
  return {
    name: `the source "${name}"`,
    value: source && [toJson(SourceSchema, source.definition), source.principalId],
  };
}

function toMessage(catalog: Catalog, asking: ProjectCaller, source: Defined): Source {
  const { governance, context, caller } = asking;
  const { name, table } = source.definition;
  const schema = context.project.schemas.get(source.definition.schema);
  const writes =
    !!schema && mayWrite(caller, schema, table) && !effectivePolicyFor(caller, context.project, schema, [table]);
  return {
    ...source.definition,
    principal: actorById(governance, source.principalId)?.name ?? "",
    version: versionOf(catalog, definitionOf(name, source)),
    manageable: !caller.token.readOnly && manages(asking, source),
    sendable: !caller.token.readOnly && writes,
  };
}

/**
 * A source acts as its author. An administrator may name a service account, as they could get its token anyway. Whoever
 * manages a source may leave it with its principal, but not turn that principal's grants on another table or mode.
 */
function principalFor(
  { governance, caller }: ProjectCaller,
  name: string,
  wanted: Source,
  existing?: SourceRules,
): Actor {
  const present = actorById(governance, existing?.principalId);
  const isAimedAlike = (["schema", "table", "mode"] as const).every(
    (field) => wanted[field] === existing?.definition[field],
  );
  if (present?.name === name.toLowerCase() && isAimedAlike) return present;
  if (!name || name.toLowerCase() === caller.name) return caller;
  const principal = caller.administrator ? findPrincipal(governance, name) : undefined;
  if (principal?.kind === "service_account") return principal;
  throw denied(
    "A source acts as whoever sets it or, if that is an administrator, as a service account.",
    "It keeps its present principal only while its table and its mode stay the same.",
  );
}

export const setSource = projectCommand(
  ({ name: givenName }: Fields<SetSourceRequest>) => ({ action: "lakehouse.source.set", target: givenName }),
  async (changing, request) => {
    const { name: givenName, source: given } = request;
    const { catalog, context, caller, transaction, act } = changing;
    if (!given) throw invalid("Give a source.");
    const name = validName("source", givenName);
    const isVisible = (each: SchemaRules): boolean => caller.administrator || seesSchema(caller, each);
    const schema = findSchema(context.project, given.schema, isVisible);
    const place = placeIn(context, schema, validName("table", given.table));
    if (!caller.administrator && !mayWrite(caller, schema, place.name))
      throw denied(`You may not write to "${schema.name}.${place.name}", so no source of yours can.`);
    const existing = sourcesIn(context.project).get(name);
    if (existing && !manages(changing, existing)) throw denied(`The source "${name}" is someone else's.`);
    requireVersion(catalog, request, definitionOf(name, existing));
    if (!place.relation) checkLayerName(context, place);
    const checks = await validChecks(context, given.checks);
    const source: Source = {
      ...given,
      name,
      schema: schema.name,
      table: place.name,
      mode: given.mode || WriteMode.APPEND,
      schemaChange: given.schemaChange || "evolve",
      checks: given.checks.map((check, index) => ({ ...check, ...checks[index] })),
      principal: "",
      version: "",
      manageable: false,
      sendable: false,
    };
    const principal = principalFor(changing, given.principal, source, existing);
    await checkSource(context, source);
    Object.assign(act, { target: name, details: toJson(SourceSchema, { ...source, principal: principal.name }) });
    const definition = toJson(SourceSchema, { ...source, name: "", schema: "" });
    await transaction.query(
      `INSERT INTO catalog.sources VALUES ($1, $2, $3, $4, $5)
       ON CONFLICT (project, name) DO UPDATE SET schema_id = $3, principal_id = $4, definition = $5`,
      [context.project.name, name, schema.id, principal.id, definition],
    );
    return { source: toMessage(catalog, changing, { definition: source, principalId: principal.id }) };
  },
);

export const deleteSource = projectCommand(
  ({ name }: Fields<DeleteSourceRequest>) => ({ action: "lakehouse.source.delete", target: name }),
  async (changing, request) => {
    const { name } = request;
    const { catalog, context, transaction } = changing;
    const source = sourcesIn(context.project).get(name);
    if (!source || !sees(changing, source))
      throw new LakehouseError("NOT_FOUND", `There is no source "${name}" that you may see.`);
    if (!manages(changing, source)) throw denied(`The source "${name}" is someone else's.`);
    requireVersion(catalog, request, definitionOf(name, source));
    await transaction.query("DELETE FROM catalog.sources WHERE project = $1 AND name = $2", [
      context.project.name,
      name,
    ]);
  },
);

export const sourceApi = serve(SourceService, { callers: ["gateway"] }, (catalog) => ({
  ...commandHandlers(catalog, { setSource, deleteSource }),

  async listSources(request, call) {
    const asking = await inProject(catalog, call, request.project);
    const visible = sourcesIn(asking.context.project)
      .values()
      .filter((source) => sees(asking, source))
      .map((source) => toMessage(catalog, asking, source));
    const { items, nextPageToken } = pageByKey(request, visible, ({ name }) => name);
    return { sources: items, nextPageToken };
  },
}));
