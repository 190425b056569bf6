/** A share's recipients, and their tokens, which are shown once inside a profile file and stored only by their hash. */

import { randomBytes } from "node:crypto";
import {
  type CreateRecipientRequest,
  type RevokeRecipientRequest,
  type RotateRecipientRequest,
  ShareService,
} from "@lakehouse/proto/v1";
import { pageByKey, timestampOf } from "@lakehouse/rpc";
import { sharingPath, sharingUrlSettings } from "@lakehouse/runtime";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { validLabel } from "../../core/governance/names.ts";
import { hashToken } from "../../core/identity/authenticate.ts";
import { lifetimeOf } from "../../core/management/tokens.ts";
import { type Changing, commandHandlers, type Fields, projectCommand } from "../../core/service/commands.ts";
import {
  type Catalog,
  type Definition,
  inProject,
  requireVersion,
  servePart,
  settingsOf,
  versionOf,
} from "../../core/service/index.ts";
import { actOn, managedShare } from "./managed.ts";
import { recipientById } from "./offers.ts";
import { type Recipient, readRecipients, type Share } from "./records.ts";

function definitionOf({ label, tokenId, revokedAt }: Recipient): Definition {
  return { name: `the recipient "${label}"`, value: [tokenId, revokedAt] };
}

function recipientMessage(catalog: Catalog, recipient: Recipient) {
  const { id, label, createdAt, expiresAt, revokedAt, lastUsedAt, lifetimeSeconds } = recipient;
  return {
    label,
    recipientId: id,
    createTime: timestampOf(createdAt),
    expireTime: timestampOf(expiresAt),
    revokeTime: timestampOf(revokedAt),
    lastUseTime: timestampOf(lastUsedAt),
    lifetimeSeconds,
    version: versionOf(catalog, definitionOf(recipient)),
  };
}

/** Ends the token of the recipient with this label, and gives them as they were. */
async function revoke(
  { catalog, transaction }: Changing,
  share: Share,
  request: Record<"label" | "ifVersion", string>,
): Promise<Recipient> {
  const { label } = request;
  const [found] = await readRecipients(transaction, "share_id = $1 AND folded_label = $2", [
    share.id,
    label.toLowerCase(),
  ]);
  if (!found) throw new LakehouseError("NOT_FOUND", `The share "${share.name}" has no recipient "${label}".`);
  requireVersion(catalog, request, definitionOf(found));
  const text = "UPDATE catalog.recipient_tokens SET revoked_at = now() WHERE recipient_id = $1 AND revoked_at IS NULL";
  await transaction.query(text, [found.id]);
  return found;
}

const actOf = (action: string, request: Record<"project" | "share" | "label", string>) =>
  actOn(`recipient.${action}`, request, `recipient:${request.label.toLowerCase()}`);

async function issue({ catalog, transaction, act }: Changing, id: string, lifetimeSeconds: number) {
  const bearerToken = `lhs_${randomBytes(32).toString("base64url")}`;
  const lifetimeMs = lifetimeOf(lifetimeSeconds);
  const expirationTime = new Date(Date.now() + lifetimeMs);
  await transaction.query("UPDATE catalog.recipients SET lifetime_seconds = $2 WHERE id = $1", [id, lifetimeMs / 1000]);
  await transaction.query("INSERT INTO catalog.recipient_tokens (recipient_id, hash, expires_at) VALUES ($1, $2, $3)", [
    id,
    hashToken(bearerToken),
    expirationTime,
  ]);
  const recipient = await recipientById(transaction, id);
  act.details = { ...act.details, tokenId: recipient.tokenId, expireTime: expirationTime };
  const endpoint = `${settingsOf(catalog, sharingUrlSettings).LAKEHOUSE_SHARING_URL}${sharingPath}`;
  const profile = JSON.stringify({ shareCredentialsVersion: 1, endpoint, bearerToken, expirationTime }, null, 2);
  return { recipient: recipientMessage(catalog, recipient), profile };
}

export const createRecipient = projectCommand(
  (request: Fields<CreateRecipientRequest>) => actOf("create", request),
  async (changing, request) => {
    const share = await managedShare(changing.transaction, changing, request.share, "widen");
    const [added] = await changing.transaction.query<{ id: string }>(
      `INSERT INTO catalog.recipients (share_id, label, folded_label) VALUES ($1, $2, $3)
           ON CONFLICT DO NOTHING RETURNING id`,
      [share.id, request.label, validLabel("recipient", request.label)],
    );
    if (added) return issue(changing, added.id, request.lifetimeSeconds);
    throw new LakehouseError("ALREADY_EXISTS", `The share "${share.name}" has a recipient "${request.label}".`, {
      hint: "Rotate the recipient to give them a new token.",
    });
  },
);

export const rotateRecipient = projectCommand(
  (request: Fields<RotateRecipientRequest>) => actOf("rotate", request),
  async (changing, request) => {
    const share = await managedShare(changing.transaction, changing, request.share, "widen");
    const { id, lifetimeSeconds } = await revoke(changing, share, request);
    return issue(changing, id, request.lifetimeSeconds || lifetimeSeconds);
  },
);

export const revokeRecipient = projectCommand(
  (request: Fields<RevokeRecipientRequest>) => actOf("revoke", request),
  async (changing, request) => {
    const share = await managedShare(changing.transaction, changing, request.share, "narrow");
    await revoke(changing, share, request);
  },
);

export const shareRecipientApi = servePart(ShareService, { callers: ["gateway"] }, (catalog) => ({
  ...commandHandlers(catalog, { createRecipient, rotateRecipient, revokeRecipient }),

  async listRecipients(request, call) {
    const asking = await inProject(catalog, call, request.project);
    const share = await managedShare(catalog.database, asking, request.share, "see");
    const all = await readRecipients(catalog.database, "share_id = $1", [share.id]);
    const { items, nextPageToken } = pageByKey(request, all, ({ label }) => label.toLowerCase());
    return { recipients: items.map((each) => recipientMessage(catalog, each)), nextPageToken };
  },
}));
