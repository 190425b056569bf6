/** The tables of a share, each with the filter and the masks that the share adds. */

import type { Queryable } from "@lakehouse/database";
import { type RemoveSharedTableRequest, type SetSharedTableRequest, ShareService } from "@lakehouse/proto/v1";
import { pageByKey } from "@lakehouse/rpc";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { becomesText, type Column, foldName } from "@lakehouse/sql";
import { actsAs, denied, owns } from "../../core/governance/access.ts";
import { actorById } from "../../core/governance/actors.ts";
import { dottedName } from "../../core/governance/names.ts";
import type { Policy } from "../../core/governance/state.ts";
import type { ProjectContext } from "../../core/guard/context.ts";
import { nobody } from "../../core/guard/expansion.ts";
import { fullName } from "../../core/guard/resolve.ts";
import { existingRelation, managedSchema } from "../../core/management/managed.ts";
import { maskMessage, readColumnMasks } from "../../core/management/policy-messages.ts";
import { commandHandlers, type Fields, projectCommand } from "../../core/service/commands.ts";
import {
  type Catalog,
  type Definition,
  inProject,
  requireVersion,
  servePart,
  versionOf,
} from "../../core/service/index.ts";
import { actOn, managedShare } from "./managed.ts";
import { readSharedNames, type Share } from "./records.ts";
import { placesOf, type SharedPlace, tableProblem } from "./standing.ts";
import { hiddenIn, refusalOf, tryOut } from "./try-out.ts";

const inShare = "FROM catalog.shared_tables WHERE share_id = $1 AND schema_id = $2 AND table_name = $3";

function warningsAbout(columns: Column[]): string[] {
  return columns.flatMap(({ name, type }) => [
    ...(becomesText(type) ? [`The protocol has no type for "${name}" (${type}), so its values arrive as text.`] : []),
    ...(/[ ,;{}()=\t\n]/.test(name) ? [`Some versions of Spark refuse the name of the column "${name}".`] : []),
  ]);
}

function removedFrom(before: Policy[], after: Policy): string[] {
  const isKept = ({ column, kind, expression }: Policy["masks"][number]): boolean =>
    after.masks.some((mask) => mask.column === column && mask.kind === kind && mask.expression === expression);
  return before.flatMap(({ filter, masks }) => [
    ...(filter && filter !== after.filter ? [`the filter ${filter}`] : []),
    ...masks.filter((mask) => !isKept(mask)).map(({ column, kind }) => `the ${kind} mask on ${column}`),
  ]);
}

function definitionOf(share: Share, name: string, policies: Policy[] | undefined): Definition {
  return { name: `the table "${name}" of the share "${share.name}"`, value: policies && [share.id, policies] };
}

async function storedPolicies(database: Queryable, share: Share, schemaId: number | undefined, table: string) {
  return (await readSharedNames(database, share.id, table)).find((each) => each.schemaId === schemaId)?.policies;
}

function tableMessage(catalog: Catalog, context: ProjectContext, share: Share, place: SharedPlace, isOwner: boolean) {
  const shown = place.policies.filter(({ filter, masks }) => isOwner && (filter || masks.length > 0));
  return {
    schema: place.schema.name,
    table: place.name,
    policies: shown.map(({ filter, masks }) => ({ filter, masks: masks.map(maskMessage) })),
    ...hiddenIn(context, place),
    version: versionOf(catalog, definitionOf(share, fullName(place), place.policies)),
  };
}

const actOf = (action: string, request: Record<"project" | "share" | "schema" | "table", string>) =>
  actOn(`share.${action}`, request, `${request.schema}.${request.table}`);

export const setSharedTable = projectCommand(
  (request: Fields<SetSharedTableRequest>) => actOf("set_table", request),
  async (changing, request) => {
    const { catalog, governance, context, transaction, act } = changing;
    const share = await managedShare(transaction, changing, request.share, "widen");
    const table = existingRelation(changing, managedSchema(changing, request.schema, "owner"), request.table);
    if (!owns(actorById(governance, share.ownerId) ?? nobody, table.schema))
      throw denied(`The group that owns the share doesn't own "${fullName(table)}".`);
    const before = await storedPolicies(transaction, share, table.schema.id, table.name);
    requireVersion(catalog, request, definitionOf(share, fullName(table), before));
    const masks = readColumnMasks(request, before ?? [], table);
    const policy: Policy = { filter: request.filter || undefined, masks, exemptGroupIds: [] };
    const place = { ...table, policies: [policy] };
    const columns = await tryOut(context, place);
    if (columns instanceof LakehouseError) throw columns;

    const row = [share.id, place.schema.id, place.name];
    await transaction.query(`DELETE ${inShare}`, row);
    await transaction.query(
      "INSERT INTO catalog.shared_tables (share_id, schema_id, table_name, policy) VALUES ($1, $2, $3, $4)",
      [...row, policy],
    );
    const kinds = Object.fromEntries(masks.map(({ column, kind }) => [column, kind]));
    act.details = { ...act.details, filtered: !!policy.filter, masks: kinds };
    return {
      table: tableMessage(catalog, context, share, place, true),
      warnings: warningsAbout(columns),
      removed: removedFrom(before ?? [], policy),
    };
  },
);

export const removeSharedTable = projectCommand(
  (request: Fields<RemoveSharedTableRequest>) => actOf("remove_table", request),
  async (changing, request) => {
    const { catalog, context, transaction, act } = changing;
    const share = await managedShare(transaction, changing, request.share, "narrow");
    const schemaId = context.project.schemas.get(foldName(request.schema))?.id;
    const before = await storedPolicies(transaction, share, schemaId, foldName(request.table));
    if (!before) throw new LakehouseError("NOT_FOUND", `The share "${share.name}" has no table "${act.target}".`);
    requireVersion(catalog, request, definitionOf(share, dottedName(request.schema, request.table), before));
    await transaction.query(`DELETE ${inShare}`, [share.id, schemaId, foldName(request.table)]);
  },
);

export const sharedTableApi = servePart(ShareService, { callers: ["gateway"] }, (catalog) => ({
  ...commandHandlers(catalog, { setSharedTable, removeSharedTable }),

  async listSharedTables(request, call) {
    const asking = await inProject(catalog, call, request.project);
    const { context, caller } = asking;
    const share = await managedShare(catalog.database, asking, request.share, "see");
    const all = placesOf(context, await readSharedNames(catalog.database, share.id));
    const { items, nextPageToken } = pageByKey(request, all, fullName);
    const isOwner = actsAs(caller, share.ownerId);
    const tables = await Array.fromAsync(items, async (place) => {
      const problem = tableProblem(context, share, place)?.message ?? (await refusalOf(context, place, isOwner));
      return { ...tableMessage(catalog, context, share, place, isOwner), problem };
    });
    return { tables, nextPageToken };
  },
}));
