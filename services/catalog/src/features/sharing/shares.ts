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
import { requireShareGrant } from "../../core/management/managed.ts";
import { commandHandlers, type Fields, type ProjectChanging, projectCommand } from "../../core/service/commands.ts";
import {
  type Catalog,
  type Definition,
  inProject,
  type ProjectCaller,
  requireVersion,
  servePart,
  versionOf,
} from "../../core/service/index.ts";
import { actOn, managedShare } from "./managed.ts";
import { readRecipients, readSharedNames, readShares, type Share, tokenProblem } from "./records.ts";
import { placesOf, type SharedPlace, shareProblem, tableProblem } from "./standing.ts";
import { refusalOf } from "./try-out.ts";

/** A share's version covers its tables and its recipients, since ending the share ends those. */
async function readContents(database: Queryable, share: Share) {
  const names = await readSharedNames(database, share.id);
  const recipients = await readRecipients(database, "share_id = $1", [share.id]);
  const value = [share.id, share.ownerId, names, recipients.map(({ tokenId, revokedAt }) => [tokenId, revokedAt])];
  const definition: Definition = { name: `the share "${share.name}"`, value };
  return { names, recipients, definition };
}

/** The first reason why recipients are refused, if there is one. A table that doesn't exist at present is none. */
async function problemOf({ context, caller }: ProjectCaller, share: Share, places: SharedPlace[]) {
  const problems = [shareProblem(context, share), ...places.map((place) => tableProblem(context, share, place))];
  let problem = problems.find((each) => each?.reason === "PERMISSION_DENIED")?.message;
  for (const place of places.filter(({ relation }) => relation))
    problem ??= await refusalOf(context, place, actsAs(caller, share.ownerId));
  return problem;
}

async function shareMessage(catalog: Catalog, database: Queryable, asking: ProjectCaller, share: Share) {
  const { names, recipients, definition } = await readContents(database, share);
  const places = placesOf(asking.context, names);
  return {
    name: share.name,
    owner: actorById(asking.governance, share.ownerId)?.name,
    createTime: timestampFromDate(share.createdAt),
    tableCount: places.length,
    recipientCount: recipients.filter((recipient) => !tokenProblem(recipient)).length,
    problem: await problemOf(asking, share, places),
    version: versionOf(catalog, definition),
  };
}

async function revokeAll(changing: ProjectChanging, request: Record<"share" | "ifVersion", string>): Promise<Share> {
  const { catalog, transaction } = changing;
  const share = await managedShare(transaction, changing, request.share, "narrow");
  requireVersion(catalog, request, (await readContents(transaction, share)).definition);
  await transaction.query(
    `UPDATE catalog.recipient_tokens SET revoked_at = now()
     WHERE revoked_at IS NULL AND recipient_id IN (SELECT id FROM catalog.recipients WHERE share_id = $1)`,
    [share.id],
  );
  return share;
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
    return { share: await shareMessage(changing.catalog, transaction, changing, share) };
  },
);

export const revokeShare = projectCommand(
  (request: Fields<RevokeShareRequest>) => actOn("share.revoke", request),
  async (changing, request) => {
    await revokeAll(changing, request);
  },
);

export const deleteShare = projectCommand(
  (request: Fields<DeleteShareRequest>) => actOn("share.delete", request),
  async (changing, request) => {
    const share = await revokeAll(changing, request);
    await changing.transaction.query(
      `WITH tables AS (DELETE FROM catalog.shared_tables WHERE share_id = $1)
           UPDATE catalog.shares SET deleted_at = now() WHERE id = $1`,
      [share.id],
    );
  },
);

export const shareApi = servePart(ShareService, { callers: ["gateway"] }, (catalog) => ({
  ...commandHandlers(catalog, { createShare, revokeShare, deleteShare }),

  async listShares(request, call) {
    const asking = await inProject(catalog, call, request.project);
    const { context, caller } = asking;
    const all = await readShares(catalog.database, "project = $1", [context.project.name]);
    const visible = all.filter(({ ownerId }) => oversees(caller) || actsAs(caller, ownerId));
    const { items, nextPageToken } = pageByKey(request, visible, ({ name }) => name);
    const shares = await Array.fromAsync(items, (share) => shareMessage(catalog, catalog.database, asking, share));
    return { shares, nextPageToken };
  },
}));
