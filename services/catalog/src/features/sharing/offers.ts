/** What a recipient gets of one table, as things stand. */

import type { MessageInitShape } from "@bufbuild/protobuf";
import type { Queryable } from "@lakehouse/database";
import type { OfferSchema } from "@lakehouse/proto/internal";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { foldName } from "@lakehouse/sql";
import { digestOf } from "../../core/decide/shortcuts.ts";
import { isUuid } from "../../core/governance/names.ts";
import type { ProjectContext } from "../../core/guard/context.ts";
import { Expansion } from "../../core/guard/expansion.ts";
import { fullName, type Place } from "../../core/guard/resolve.ts";
import { isRefusal } from "../../core/guard/view.ts";
import type { Catalog } from "../../core/service/index.ts";
import { type Recipient, readRecipients, readSharedNames, readShares, type Share, tokenProblem } from "./records.ts";
import { clockPeriod, type SharedQuery, sharedQuery } from "./shared-query.ts";
import { grantedTo, placesOf, type SharedPlace, tableProblem } from "./standing.ts";

export type Offer = MessageInitShape<typeof OfferSchema> & { schema: string; table: string; reads: string[] };

export async function recipientById(database: Queryable, id: string): Promise<Recipient> {
  const [recipient] = isUuid(id) ? await readRecipients(database, "r.id = $1", [id]) : [];
  if (!recipient) throw new LakehouseError("UNAUTHENTICATED", "The recipient is unknown.");
  return recipient;
}

/** Returns the recipient's share, or throws if their token has expired or been revoked. */
export async function shareOf(database: Queryable, recipient: Recipient): Promise<Share> {
  const [share] = await readShares(database, "id = $1", [recipient.shareId]);
  const problem = tokenProblem(recipient);
  if (share && !problem) return share;
  throw new LakehouseError("UNAUTHENTICATED", `The token ${problem ?? "was revoked"}.`, {
    hint: "Ask the share's owner for a new profile file.",
  });
}

/** A table outside the share gets the same error whether or not it exists. */
export async function servedPlace(
  database: Queryable,
  context: ProjectContext,
  share: Share,
  { schema, table }: { schema: string; table: string },
): Promise<SharedPlace> {
  const names = await readSharedNames(database, share.id, foldName(table));
  const place = placesOf(context, names).find((each) => each.schema.name === foldName(schema));
  if (!place) throw new LakehouseError("TABLE_NOT_FOUND", `The share has no table "${schema}.${table}".`);
  const problem = tableProblem(context, share, place);
  if (problem) throw problem;
  return place;
}

/** Replaces the guard's refusal with a generic error, since only the owner may see the reason. */
export function queryFor(expansion: Expansion, recipient: Recipient, place: Place): Promise<SharedQuery> {
  return sharedQuery(expansion, recipient, place).catch((error) => {
    if (!isRefusal(error)) throw error;
    throw new LakehouseError("FAILED_PRECONDITION", `"${fullName(place)}" can't be served until its owner mends it.`, {
      hint: "They can see why among the share's tables.",
    });
  });
}

export async function offerOf(
  { database }: Catalog,
  context: ProjectContext,
  recipient: Recipient,
  place: SharedPlace,
): Promise<Offer> {
  const expansion = new Expansion(grantedTo(context, recipient, place));
  const { sql, columns, tableIds, policyKey } = await queryFor(expansion, recipient, place);
  const versions = await database.query(
    `SELECT (SELECT max(snapshot_id) FROM catalog.table_versions
       WHERE schema_id = ANY($1) AND table_id = id AND operation <> 'compact')
     FROM unnest($2::bigint[]) WITH ORDINALITY AS tables (id, place) ORDER BY place`,
    [[...new Set(expansion.scans.map(({ schema }) => context.project.schemas.get(schema)?.id))], tableIds],
  );
  const { relation } = place;
  const commentOn = (name: string) =>
    (relation?.kind === "table" && relation.columns.find((column) => column.name === name)?.comment) || "";
  return {
    project: { name: context.project.name, bucket: context.project.bucket },
    schema: place.schema.name,
    table: place.name,
    comment: relation?.comment ?? "",
    columns: columns.map(({ name, type }) => ({ name, type, comment: commentOn(name) })),
    policyKey,
    contentKey: digestOf([policyKey, versions, clockPeriod(sql.text, Date.now())]),
    reads: [...expansion.dependsOn.keys()],
  };
}
