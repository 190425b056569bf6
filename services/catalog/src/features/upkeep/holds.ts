/** Decides and audits holds. They live in the ledger, beside the oldest readable versions, where only maintenance writes. */

import { create } from "@bufbuild/protobuf";
import { timestampFromDate } from "@bufbuild/protobuf/wkt";
import { listPins, type Pin, storedTables } from "@lakehouse/ducklake";
import { UpkeepService } from "@lakehouse/proto/internal";
import {
  type CreateHoldRequest,
  CreateHoldRequestSchema,
  ListHoldsRequestSchema,
  type ReleaseHoldRequest,
  ReleaseHoldRequestSchema,
} from "@lakehouse/proto/v1";
import { pageByKey } from "@lakehouse/rpc";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { foldName } from "@lakehouse/sql";
import { oversees, owns } from "../../core/governance/access.ts";
import { validLabel } from "../../core/governance/names.ts";
import type { SchemaRules } from "../../core/governance/state.ts";
import type { ProjectContext } from "../../core/guard/context.ts";
import { requireKept, versionMissing } from "../../core/guard/kept-history.ts";
import { fullName, type Place, pastTable, placeIn } from "../../core/guard/resolve.ts";
import { existingRelation, managedSchema } from "../../core/management/managed.ts";
import { type Fields, projectCommand, runCommand } from "../../core/service/commands.ts";
import { type Catalog, inProject, servePart } from "../../core/service/index.ts";

type Hold = Pin & { schema: SchemaRules; table: string };

async function holdsIn({ ledger }: Catalog, { project }: ProjectContext): Promise<Hold[]> {
  const tables = new Map((await storedTables(ledger, project.name)).map((table) => [table.id, table]));
  return (tables.size > 0 ? await listPins(ledger, project.name) : []).flatMap((pin) => {
    const table = pin.kind === "hold" && tables.get(Number(pin.tableId));
    const schema = table && project.schemas.values().find(({ lakeIds }) => lakeIds.includes(table.schemaId));
    return table && schema ? { ...pin, schema, table: table.name } : [];
  });
}

const holdsNamed = async (catalog: Catalog, context: ProjectContext, place: Place, name: string): Promise<Hold[]> =>
  (await holdsIn(catalog, context)).filter(
    (it) => it.schema === place.schema && it.table === place.name && it.name === name,
  );

export const createHold = projectCommand(
  (request: Fields<CreateHoldRequest>) => ({ action: "lakehouse.hold.create", target: targetOf(request) }),
  async (changing, request) => {
    const { catalog, context, caller } = changing;
    const schema = managedSchema(changing, request.schema, "owner or administrator");
    const name = validLabel("hold", request.name);
    const given = request.version;
    const place = given === undefined ? existingRelation(changing, schema, request.table) : undefined;
    const named = place ?? placeIn(context, schema, request.table);
    const version = given ?? BigInt((await catalog.newestSnapshot(context.project.name)).id);
    const tableId = await tableAt(context, named, given);
    if ((await holdsNamed(catalog, context, named, name)).length > 0)
      throw new LakehouseError("ALREADY_EXISTS", `"${fullName(named)}" already has a hold named "${name}".`);
    changing.act.details = { name, version: Number(version) };
    const hold = { schema: schema.name, table: named.name, name, version, creator: caller.name };
    return { project: context.project.name, tableId: BigInt(tableId), hold };
  },
);

export const releaseHold = projectCommand(
  (request: Fields<ReleaseHoldRequest>) => ({
    action: "lakehouse.hold.release",
    target: targetOf(request),
    details: { name: request.name.toLowerCase() },
  }),
  async (changing, request) => {
    const name = request.name.toLowerCase();
    const { catalog } = changing;
    const schema = managedSchema(changing, request.schema, "owner or administrator");
    const place = placeIn(changing.context, schema, request.table);
    const holds = await holdsNamed(catalog, changing.context, place, name);
    if (holds.length > 0) return { pinIds: holds.map(({ id }) => id) };
    throw new LakehouseError("NOT_FOUND", `"${fullName(place)}" has no hold named "${name}".`, {
      hint: "The list of holds has their names.",
    });
  },
);

export const holdApi = servePart(UpkeepService, { callers: ["maintenance"] }, (catalog) => ({
  allowHold: ({ request = create(CreateHoldRequestSchema) }, call) => runCommand(catalog, call, createHold, request),
  allowRelease: ({ request = create(ReleaseHoldRequestSchema) }, call) =>
    runCommand(catalog, call, releaseHold, request),

  async describeHolds({ request = create(ListHoldsRequestSchema) }, call) {
    const { context, caller } = await inProject(catalog, call, request.project);
    const visible = (await holdsIn(catalog, context)).filter(({ schema }) => oversees(caller) || owns(caller, schema));
    const page = pageByKey(request, visible, ({ schema, table, name, id }) => `${schema.name} ${table} ${name} ${id}`);
    const holds = page.items.map(({ schema, table, name, snapshotId, creator, createdAt }) => ({
      schema: schema.name,
      table,
      name,
      creator,
      version: BigInt(snapshotId),
      createTime: timestampFromDate(createdAt),
    }));
    return { page: { holds, nextPageToken: page.nextPageToken } };
  },
}));

const targetOf = ({ schema, table }: { schema: string; table: string }): string => foldName(`${schema}.${table}`);

/** The id of the table that a read of this name would resolve to, at `version` or else now. */
async function tableAt(context: ProjectContext, place: Place, version: bigint | undefined): Promise<number> {
  if (place.relation?.kind === "view")
    throw new LakehouseError("INVALID_REQUEST", `"${fullName(place)}" is a view. Hold the tables that it reads.`);
  if (version === undefined && place.relation) return place.relation.id;
  const snapshot = Number.isSafeInteger(Number(version)) ? await context.past.byId(Number(version)) : undefined;
  if (!snapshot)
    throw new LakehouseError("VERSION_NOT_FOUND", `There is no version ${version}, or it is no longer kept.`);
  const past = await pastTable(context, place, snapshot);
  if (!past) throw await versionMissing(context, place, snapshot);
  await requireKept(context, place, past.then.id, snapshot);
  return past.then.id;
}
