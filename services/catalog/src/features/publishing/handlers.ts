/** Keeps publications. Maintenance passes callers' requests on, and makes the copies. */

import {
  PublishingService,
  type RemovePublicationRequest,
  type SetPublicationRequest,
} from "@lakehouse/proto/internal";
import { CopyChoice } from "@lakehouse/proto/v1";
import { enumValue, enumWord } from "@lakehouse/rpc";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { foldName } from "@lakehouse/sql";
import { isScratchName } from "../../core/decide/layers.ts";
import { oversees, owns } from "../../core/governance/access.ts";
import { dottedName, targetKey } from "../../core/governance/names.ts";
import type { SchemaRules } from "../../core/governance/state.ts";
import { placeIn } from "../../core/guard/resolve.ts";
import { existingRelation, managedSchema, requireShareGrant } from "../../core/management/managed.ts";
import { commandHandlers, type Fields, projectCommand } from "../../core/service/commands.ts";
import {
  type Catalog,
  currentContext,
  type Definition,
  inProject,
  type ProjectCaller,
  requireVersion,
  serve,
  versionOf,
} from "../../core/service/index.ts";
import { readRetentionSettings, retentionOf } from "../upkeep/retention.ts";
import { choiceNeeded, rulesOn } from "./choice.ts";
import { type Choice, type PublicationRecord, readPublications } from "./records.ts";
import { publishedNames, type Wanted, wantedCopy } from "./wanted.ts";

function actOf(verb: string, { publication }: Fields<SetPublicationRequest>) {
  return { action: `lakehouse.delta.${verb}`, target: dottedName(publication?.schema, publication?.table) };
}

function definitionOf(schema: SchemaRules, table: string, all: PublicationRecord[]): Definition {
  const own = all.find((each) => each.schemaId === schema.id && each.table === table);
  return { name: `the publication of "${dottedName(schema.name, table)}"`, value: own && [own.copy] };
}

function orderOf({ context: { project }, caller }: ProjectCaller, schema: SchemaRules, table: string) {
  const order = { project: { name: project.name, bucket: project.bucket }, target: targetKey(schema, table) };
  return { order: { ...order, schema: schema.name, table, requesterId: caller.id, requester: caller.name } };
}

/** Checks that the table can be published, and returns digests of the policies that the owner's choice covers. */
function checkTable(asking: ProjectCaller, schema: SchemaRules, table: string, copy: Choice | undefined): string[] {
  const place = existingRelation(asking, schema, table);
  if (place.relation.kind !== "table" || isScratchName(place.name)) {
    throw new LakehouseError("INVALID_REQUEST", "Only a table can be published: no view, and none of dbt's scratch.", {
      hint: "A materialized view is a table.",
    });
  }
  const rules = rulesOn(asking.context.project, place);
  if (rules.length > 0 && !copy) throw choiceNeeded(place);
  return rules;
}

export const setPublication = projectCommand(
  (request: Fields<SetPublicationRequest>) => actOf("publish", request),
  async (changing, request) => {
    const { schema: given = "", table = "", copy: chosen } = request.publication ?? {};
    const schema = managedSchema(changing, given, "owner");
    requireShareGrant(changing);
    const all = await readPublications(changing.transaction, changing.context.project.name);
    requireVersion(changing.catalog, request, definitionOf(schema, foldName(table), all));
    const copy = enumWord(CopyChoice, chosen);
    if (copy && !table)
      throw new LakehouseError("INVALID_REQUEST", "What a copy holds is chosen for each table by itself.");
    changing.act.details = { copy };
    await changing.transaction.query(
      `WITH included AS (DELETE FROM catalog.publication_exclusions WHERE (schema_id, table_name) = ($1, $2))
       INSERT INTO catalog.publications VALUES ($1, $2, $3, $4)
       ON CONFLICT (schema_id, table_name) DO UPDATE SET copy = $3, chosen_under = $4`,
      [schema.id, foldName(table), copy, table ? checkTable(changing, schema, table, copy) : []],
    );
    return orderOf(changing, schema, foldName(table));
  },
);

export const removePublication = projectCommand(
  (request: Fields<RemovePublicationRequest>) => actOf("unpublish", request),
  async (changing, request) => {
    const schema = managedSchema(changing, request.publication?.schema ?? "", "owner or administrator");
    const table = foldName(request.publication?.table ?? "");
    const { catalog, context, transaction, act } = changing;
    const all = await readPublications(transaction, context.project.name);
    requireVersion(catalog, request, definitionOf(schema, table, all));
    const find = (name: string) => all.find((each) => each.schemaId === schema.id && each.table === name);
    const own = find(table);
    const whole = table ? find("") : undefined;
    const bySchema = whole && !whole.excludedTables.includes(table) && placeIn(context, schema, table).relation;
    if (!own && !bySchema) throw new LakehouseError("NOT_FOUND", `"${act.target}" is not published.`);
    // What was left out of a schema's publication is forgotten with it.
    await transaction.query(
      `WITH forgotten AS (DELETE FROM catalog.publication_exclusions WHERE schema_id = $1 AND $2 = '')
       DELETE FROM catalog.publications WHERE schema_id = $1 AND table_name = $2`,
      [schema.id, table],
    );
    if (whole)
      await transaction.query("INSERT INTO catalog.publication_exclusions VALUES ($1, $2) ON CONFLICT DO NOTHING", [
        schema.id,
        table,
      ]);
    return orderOf(changing, schema, table);
  },
);

export const publishingApi = serve(PublishingService, { callers: ["maintenance"] }, (catalog) => ({
  ...commandHandlers(catalog, { setPublication, removePublication }),

  async listOwnPublications({ project }, call) {
    const { context, caller } = await inProject(catalog, call, project);
    const all = await readPublications(catalog.database, context.project.name);
    const publications = [...context.project.schemas.values()]
      .filter((schema) => oversees(caller) || owns(caller, schema))
      .flatMap((schema) =>
        all
          .filter(({ schemaId }) => schemaId === schema.id)
          .map(({ table, copy, excludedTables }) => ({
            schema: schema.name,
            table,
            copy: enumValue(CopyChoice, copy),
            excludedTables,
            version: versionOf(catalog, definitionOf(schema, table, all)),
          })),
      );
    return { project: context.project.name, publications };
  },

  async listWantedCopies({ project, schema, table }) {
    const projects = new Set((await readPublications(catalog.database, project)).map((each) => each.project));
    const copies = await Array.fromAsync(projects, (name) => wantedIn(catalog, name, schema, table));
    return { copies: copies.flat() };
  },
}));

async function wantedIn(catalog: Catalog, name: string, schema: string, table: string): Promise<Wanted[]> {
  const newest = await catalog.newestSnapshot(name);
  const context = await currentContext(catalog, name);
  const { project } = context;
  const publications = await readPublications(catalog.database, name);
  const retentions = await readRetentionSettings(catalog.database, name);
  const asked = publishedNames(context, publications, table).filter(
    ({ place }) => [place.schema.name, ""].includes(schema) && [place.name, ""].includes(table),
  );
  return Array.fromAsync(asked, async (published) => {
    const wanted = await wantedCopy(catalog, context, published, Math.max(newest.id, project.shapeId));
    const { daysInForce } = retentionOf(project, retentions, published.place.schema, published.place.name);
    if (wanted.standing?.case === "content") wanted.standing.value.retentionDays = daysInForce;
    return wanted;
  });
}
