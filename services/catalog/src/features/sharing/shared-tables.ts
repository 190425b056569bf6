/** The tables of a share, each with the filter and the masks that the share adds. */

import { type RemoveSharedTableRequest, type SetSharedTableRequest, ShareService } from "@lakehouse/proto/v1";
import { pageByKey } from "@lakehouse/rpc";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { becomesText, type Column, foldName } from "@lakehouse/sql";
import { actsAs, denied, owns } from "../../core/governance/access.ts";
import { actorById } from "../../core/governance/actors.ts";
import { policiesOn } from "../../core/governance/effective-policy.ts";
import type { Policy } from "../../core/governance/state.ts";
import type { ProjectContext } from "../../core/guard/context.ts";
import { Expansion, nobody } from "../../core/guard/expansion.ts";
import { misfit } from "../../core/guard/policy.ts";
import { fullName } from "../../core/guard/resolve.ts";
import { isRefusal } from "../../core/guard/view.ts";
import { existingRelation, managedSchema } from "../../core/management/managed.ts";
import { maskMessage, readMask } from "../../core/management/policy-messages.ts";
import { commandHandlers, type Fields, projectCommand } from "../../core/service/commands.ts";
import { inProject, servePart } from "../../core/service/index.ts";
import { actOn, managedShare } from "./managed.ts";
import { readSharedNames } from "./records.ts";
import { sharedQuery } from "./shared-query.ts";
import { grantedTo, placesOf, type SharedPlace, tableProblem } from "./standing.ts";

const anyRecipient = { id: "any recipient", label: "" };
const inShare = "FROM catalog.shared_tables WHERE share_id = $1 AND schema_id = $2 AND table_name = $3";

/** The columns that recipients get, or else why they are refused, in words for the table's owner. */
async function tryOut(context: ProjectContext, place: SharedPlace): Promise<Column[] | LakehouseError> {
  try {
    return (await sharedQuery(new Expansion(grantedTo(context, anyRecipient, place)), anyRecipient, place)).columns;
  } catch (error) {
    if (!isRefusal(error) || !place.relation) throw error;
    const added = place.policies.map((policy) => ({ ...policy, tag: "" }));
    const policies = [...policiesOn(context.project, place.schema, [place.name]), ...added];
    const unfit = await misfit(context, { ...place, relation: place.relation }, policies, nobody);
    if (unfit || error.reason !== "PERMISSION_DENIED") return unfit ?? error;
    return denied(`The view "${fullName(place)}" reads something that is gone, has changed, or has another owner.`);
  }
}

function warningsAbout(columns: Column[]): string[] {
  return columns.flatMap(({ name, type }) => [
    ...(becomesText(type) ? [`The protocol has no type for "${name}" (${type}), so its values arrive as text.`] : []),
    ...(/[ ,;{}()=\t\n]/.test(name) ? [`Some versions of Spark refuse the name of the column "${name}".`] : []),
  ]);
}

function tableMessage({ schema, name }: SharedPlace, policies: Policy[]) {
  const shown = policies.filter(({ filter, masks }) => filter || masks.length > 0);
  return {
    schema: schema.name,
    table: name,
    policies: shown.map(({ filter, masks }) => ({ filter, masks: masks.map(maskMessage) })),
  };
}

const actOf = (action: string, request: Record<"project" | "share" | "schema" | "table", string>) =>
  actOn(`share.${action}`, request, `${request.schema}.${request.table}`);

export const setSharedTable = projectCommand(
  (request: Fields<SetSharedTableRequest>) => actOf("set_table", request),
  async (changing, request) => {
    const { governance, context, transaction, act } = changing;
    const share = await managedShare(transaction, changing, request.share, "widen");
    const table = existingRelation(changing, managedSchema(changing, request.schema, "owner"), request.table);
    if (!owns(actorById(governance, share.ownerId) ?? nobody, table.schema))
      throw denied(`The group that owns the share doesn't own "${fullName(table)}".`);
    const masks = request.masks.map((mask) => ({ ...readMask(mask), column: foldName(mask.column) }));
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
    return { table: tableMessage(place, place.policies), warnings: warningsAbout(columns) };
  },
);

export const removeSharedTable = projectCommand(
  (request: Fields<RemoveSharedTableRequest>) => actOf("remove_table", request),
  async (changing, request) => {
    const { context, transaction, act } = changing;
    const share = await managedShare(transaction, changing, request.share, "narrow");
    const row = [share.id, context.project.schemas.get(foldName(request.schema))?.id, foldName(request.table)];
    if ((await transaction.query(`DELETE ${inShare} RETURNING id`, row)).length > 0) return;
    throw new LakehouseError("NOT_FOUND", `The share "${share.name}" has no table "${act.target}".`);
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
      // Only the owner is told why a policy doesn't fit, because the message can quote the policy.
      const tried = tableProblem(context, share, place) ?? (isOwner ? await tryOut(context, place) : []);
      const problem = tried instanceof LakehouseError ? tried.message : "";
      return { ...tableMessage(place, isOwner ? place.policies : []), problem };
    });
    return { tables, nextPageToken };
  },
}));
