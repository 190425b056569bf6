/** Creates, lists and ends shares. */

import { timestampFromDate } from "@bufbuild/protobuf/wkt";
import type { Queryable } from "@lakehouse/database";
import {
  type CreateShareRequest,
  type DeleteShareRequest,
  type RevokeShareRequest,
  ShareService,
} from "@lakehouse/proto/v1";
import { pageByKey } from "@lakehouse/rpc";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { actsAs, oversees } from "../../core/governance/access.ts";
import { actorById } from "../../core/governance/actors.ts";
import { validLabel } from "../../core/governance/names.ts";
import type { ProjectContext } from "../../core/guard/context.ts";
import { requireShareGrant } from "../../core/management/managed.ts";
import { commandHandlers, type Fields, projectCommand } from "../../core/service/commands.ts";
import { inProject, servePart } from "../../core/service/index.ts";
import { actOn, managedShare } from "./managed.ts";
import { readRecipients, readSharedNames, readShares, type Share, tokenProblem } from "./records.ts";
import { placesOf, shareProblem, tableProblem } from "./standing.ts";

async function shareMessage(database: Queryable, context: ProjectContext, share: Share) {
  const places = placesOf(context, await readSharedNames(database, share.id));
  const recipients = await readRecipients(database, "share_id = $1", [share.id]);
  const problems = [shareProblem(context, share), ...places.map((place) => tableProblem(context, share, place))];
  return {
    name: share.name,
    owner: actorById(context.governance, share.ownerId)?.name,
    createTime: timestampFromDate(share.createdAt),
    tableCount: places.length,
    recipientCount: recipients.filter((recipient) => !tokenProblem(recipient)).length,
    problem: problems.find((problem) => problem?.reason === "PERMISSION_DENIED")?.message,
  };
}

async function revokeAll(transaction: Queryable, { id }: Share): Promise<void> {
  await transaction.query(
    `UPDATE catalog.recipient_tokens SET revoked_at = now()
     WHERE revoked_at IS NULL AND recipient_id IN (SELECT id FROM catalog.recipients WHERE share_id = $1)`,
    [id],
  );
}

export const createShare = projectCommand(
  ({ name }: Fields<CreateShareRequest>) => actOn("share.create", { share: name }),
  async (changing, { name: given }) => {
    const { context, caller, transaction } = changing;
    requireShareGrant(changing);
    const name = validLabel("share", given);
    const [added] = await transaction.query<{ id: string; createdAt: Date }>(
      `INSERT INTO catalog.shares (project, name, owner_id) VALUES ($1, $2, $3)
           ON CONFLICT DO NOTHING RETURNING id, created_at AS "createdAt"`,
      [context.project.name, name, caller.id],
    );
    if (!added) throw new LakehouseError("ALREADY_EXISTS", `There is already a share "${name}".`);
    const share = { ...added, project: context.project.name, name, ownerId: caller.id };
    return { share: await shareMessage(transaction, context, share) };
  },
);

export const revokeShare = projectCommand(
  (request: Fields<RevokeShareRequest>) => actOn("share.revoke", request),
  async (changing, request) => {
    const { transaction } = changing;
    await revokeAll(transaction, await managedShare(transaction, changing, request.share, "narrow"));
  },
);

export const deleteShare = projectCommand(
  (request: Fields<DeleteShareRequest>) => actOn("share.delete", request),
  async (changing, request) => {
    const { transaction } = changing;
    const share = await managedShare(transaction, changing, request.share, "narrow");
    await revokeAll(transaction, share);
    await transaction.query(
      `WITH tables AS (DELETE FROM catalog.shared_tables WHERE share_id = $1)
           UPDATE catalog.shares SET deleted_at = now() WHERE id = $1`,
      [share.id],
    );
  },
);

export const shareApi = servePart(ShareService, { callers: ["gateway"] }, (catalog) => ({
  ...commandHandlers(catalog, { createShare, revokeShare, deleteShare }),

  async listShares(request, call) {
    const { context, caller } = await inProject(catalog, call, request.project);
    const all = await readShares(catalog.database, "project = $1", [context.project.name]);
    const visible = all.filter(({ ownerId }) => oversees(caller) || actsAs(caller, ownerId));
    const { items, nextPageToken } = pageByKey(request, visible, ({ name }) => name);
    const shares = await Array.fromAsync(items, (share) => shareMessage(catalog.database, context, share));
    return { shares, nextPageToken };
  },
}));
