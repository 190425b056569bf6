/** Decides each request of a recipient's, and records it under their label before it is answered. */
import type { MessageInitShape } from "@bufbuild/protobuf";
import type { Queryable } from "@lakehouse/database";
import { type AdmitRequestRequest, type AdmitRequestResponseSchema, RecipientService } from "@lakehouse/proto/internal";
import type { Call } from "@lakehouse/rpc";
import { LakehouseError, type Reason, toLakehouseError } from "@lakehouse/runtime/errors";
import { foldName } from "@lakehouse/sql";
import { recordAct } from "../../core/audit/records.ts";
import { dottedName } from "../../core/governance/names.ts";
import { hashToken } from "../../core/identity/authenticate.ts";
import { type Catalog, currentContext, serve } from "../../core/service/index.ts";
import { type Offer, offerOf, recipientById, servedPlace, shareOf } from "./offers.ts";
import { audited, type Recipient, readRecipients, readSharedNames, type Share } from "./records.ts";
import { placesOf, shareProblem, tableProblem } from "./standing.ts";

type Admitted = Pick<MessageInitShape<typeof AdmitRequestResponseSchema>, "tables"> & { offer?: Offer };

export const recipientApi = serve(RecipientService, { callers: ["sharing"] }, (catalog) => {
  const { database } = catalog;
  return {
    async admitRequest(request, call) {
      const recipient = await authenticate(catalog, request, call);
      const { id: recipientId, tokenId, label, shareId } = recipient;
      const [home] = await database.query<Pick<Share, "project" | "name">>(
        "SELECT project, name FROM catalog.shares WHERE id = $1",
        [shareId],
      );
      const record = (operation: string, details: object, read?: string[]) =>
        recordAct(database, audited(recipient), {
          action: `lakehouse.share.${operation}`,
          project: home?.project,
          target: dottedName(request.schema, request.table),
          details: { share: home?.name, tokenId, peer: call.peer, requestId: call.requestId, ...details },
          read,
        });
      const admitted = await decide(catalog, recipient, request).catch(async (thrown) => {
        const error = toLakehouseError(thrown);
        await record("refuse", { operation: request.operation, reason: error.message });
        throw error;
      });
      await record(request.operation, {}, request.operation === "read" ? admitted.offer?.reads : []);
      return { ...admitted, recipientId, tokenId, label, shareId, share: home?.name };
    },

    async describeOffer(request) {
      const recipient = await recipientById(database, request.recipientId);
      const share = await shareOf(database, recipient);
      const context = await currentContext(catalog, share.project);
      const place = await servedPlace(database, context, share, request);
      return { offer: await offerOf(catalog, context, recipient, place) };
    },
  };
});

/** Finds the token's recipient, even if the token has expired or been revoked. */
async function authenticate(catalog: Catalog, { tokenId }: AdmitRequestRequest, call: Call): Promise<Recipient> {
  const [recipient] = await (tokenId
    ? readRecipients(catalog.database, "t.id = $1", [tokenId])
    : readRecipients(catalog.database, "t.hash = $1", [hashToken(call.token ?? "")]));
  const problem = call.token ? "The token is no recipient's." : "The request has no bearer token and no valid link.";
  return recipient ?? catalog.failedSignIn(call, new LakehouseError("UNAUTHENTICATED", problem));
}

async function decide(catalog: Catalog, recipient: Recipient, request: AdmitRequestRequest): Promise<Admitted> {
  const { database } = catalog;
  const share = await shareOf(database, recipient);
  await countRequest(database, recipient, request);
  if (request.share && foldName(request.share) !== share.name)
    throw new LakehouseError("NOT_FOUND", `You have no share "${request.share}".`);
  if (request.refusalReason) throw new LakehouseError(request.refusalReason as Reason, request.refusalMessage);
  const context = await currentContext(catalog, share.project);
  if (request.operation !== "list") {
    const place = await servedPlace(database, context, share, request);
    return request.operation === "download" ? {} : { offer: await offerOf(catalog, context, recipient, place) };
  }

  const problem = shareProblem(context, share);
  if (problem) throw problem;
  const tables = placesOf(context, await readSharedNames(database, share.id))
    .filter((place) => !tableProblem(context, share, place))
    .map(({ schema, name }) => ({ schema: schema.name, table: name }))
    .filter(({ schema }) => !request.schema || schema === foldName(request.schema));
  if (request.schema && tables.length === 0)
    throw new LakehouseError("SCHEMA_NOT_FOUND", `The share has no schema "${request.schema}".`);
  return { tables };
}

async function countRequest(database: Queryable, { id }: Recipient, request: AdmitRequestRequest): Promise<void> {
  const { operation, perMinute } = request;
  const over = "r.since <= now() - interval '1 minute'";
  const [{ count } = { count: 0 }] = await database.query<{ count: number }>(
    `INSERT INTO catalog.recipient_requests AS r (recipient_id, downloads) VALUES ($1, $2)
     ON CONFLICT (recipient_id, downloads) DO UPDATE SET last_at = now(),
       since = CASE WHEN ${over} THEN now() ELSE r.since END, count = CASE WHEN ${over} THEN 1 ELSE r.count + 1 END
     RETURNING count`,
    [id, operation === "download"],
  );
  if (count > perMinute) {
    throw new LakehouseError("OVERLOADED", `You are past the limit of ${perMinute} such requests in a minute.`, {
      hint: "Try again in a minute.",
    });
  }
}
