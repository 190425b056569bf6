/** Works out which copies the publications call for, and what each should hold. */

import type { MessageInitShape } from "@bufbuild/protobuf";
import type { CopyContentSchema, WantedCopySchema } from "@lakehouse/proto/internal";
import { CopyChoice } from "@lakehouse/proto/v1";
import { enumValue } from "@lakehouse/rpc";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { foldName } from "@lakehouse/sql";
import { isScratchName } from "../../core/decide/layers.ts";
import { digestOf, isVolatile } from "../../core/decide/shortcuts.ts";
import type { TablePlace } from "../../core/decide/targets.ts";
import { targetKey } from "../../core/governance/names.ts";
import { closureOf, refuseIfClosed } from "../../core/guard/closed.ts";
import type { ProjectContext } from "../../core/guard/context.ts";
import { Expansion, nobody } from "../../core/guard/expansion.ts";
import { type Place, placeIn } from "../../core/guard/resolve.ts";
import { isRefusal } from "../../core/guard/view.ts";
import type { Catalog } from "../../core/service/index.ts";
import { dataVersions } from "../../core/store/versions.ts";
import { choiceNeeded, isUndecided } from "./choice.ts";
import { copyQuery } from "./copy-query.ts";
import type { PublicationRecord } from "./records.ts";

export interface Published {
  place: Place;
  /** Absent if only its schema is published. */
  own?: PublicationRecord;
}

export type Content = MessageInitShape<typeof CopyContentSchema> & { shapeKey: string; partitionColumns: string[] };
export type Wanted = MessageInitShape<typeof WantedCopySchema>;

/** Delta stores partition values as text, and its readers parse only these types consistently. */
const partitionType = /^(BOOLEAN|U?(TINYINT|SMALLINT|INTEGER)|BIGINT|DATE|VARCHAR)$/;
const hourMs = 3600_000;

/** In a published schema, `alsoNamed` is listed even if no table has that name. */
export function publishedNames(
  context: ProjectContext,
  publications: PublicationRecord[],
  alsoNamed = "",
): Published[] {
  const bySchema = Map.groupBy(publications, ({ schemaId }) => schemaId);
  return [...context.project.schemas.values()].flatMap((schema) => {
    const own = new Map(bySchema.get(schema.id)?.map((publication) => [publication.table, publication]));
    const present = own.has("") ? [alsoNamed, ...(context.shape.schemas.get(schema.name)?.relations.keys() ?? [])] : [];
    const included = present.filter((name) => !own.get("")?.excludedTables.includes(name));
    return [...new Set([...own.keys(), ...included])]
      .filter((name) => name && !isScratchName(name))
      .map((name) => ({ place: placeIn(context, schema, name), own: own.get(name) }));
  });
}

export async function wantedCopy(catalog: Catalog, context: ProjectContext, published: Published, snapshotId: number) {
  const { place, own } = published;
  const { name, bucket } = context.project;
  const wanted: Wanted = {
    project: { name, bucket },
    target: targetKey(place.schema, place.name),
    schema: place.schema.name,
    table: place.name,
    copy: enumValue(CopyChoice, own?.copy),
    chosen: own?.copy === "governed" ? digestOf(own.chosenUnder.toSorted()) : "",
    undecided: isUndecided(context.project, place, own),
  };
  if (place.relation?.kind !== "table") return wanted;
  if (closureOf(context.project, place.relation)?.inDoubt) {
    // The copy was written under the rules that held then, so only a real policy calls for its withdrawal.
    return { ...wanted, inDoubt: true, undecided: isUndecided({ ...context.project, closed: new Map() }, place, own) };
  }
  try {
    const value = await contentOf(catalog, context, published, snapshotId);
    return { ...wanted, standing: { case: "content", value } } as const;
  } catch (error) {
    if (!(error instanceof LakehouseError && isRefusal(error))) throw error;
    const { code, reason, message, hint } = error;
    return { ...wanted, standing: { case: "withheld", value: { code, reason, message, hint } } } as const;
  }
}

/** Every commit up to the snapshot must have been applied. */
export async function contentOf(
  { database }: Catalog,
  context: ProjectContext,
  { place, own }: Published,
  snapshotId: number,
): Promise<Content> {
  if (isUndecided(context.project, place, own)) throw choiceNeeded(place);
  refuseIfClosed(context.project, place, undefined, { reader: nobody, subject: nobody });
  const { relation } = place as TablePlace;
  const expansion = new Expansion(context);
  const query = await copyQuery(expansion, place as TablePlace, own?.copy ?? null);
  const tables = expansion.scans.map(({ shape }) => shape);
  const versions = await dataVersions(database, context.project, tables, snapshotId);
  const [dataVersion = 0, ...lookedUp] = versions.map((version) => version ?? 0);
  const columns = query.columns.map((column, index) => ({
    ...column,
    comment: relation.columns[index]?.comment ?? "",
  }));
  const partitionColumns = columns
    .filter(({ name, type }) => partitionType.test(type) && isIdentityKey(relation.partitionKeys, name))
    .map(({ name }) => name);
  // A policy that reads the clock or a mount is applied afresh each hour.
  const period = isVolatile(query.text) || expansion.datasets.length > 0 ? Math.floor(Date.now() / hourMs) : 0;
  const tableIds = tables.map(({ id }) => id);
  const comment = relation.comment ?? "";
  const shape = [query.text, expansion.variables, tableIds, lookedUp, columns, comment, partitionColumns, period];
  return {
    shapeKey: digestOf(shape),
    tableId: BigInt(relation.id),
    tableIds: tableIds.map(BigInt),
    columns,
    comment,
    dataVersion: BigInt(dataVersion),
    snapshotId: BigInt(snapshotId),
    // Delta needs at least one column that is not a partition column.
    partitionColumns: partitionColumns.length < columns.length ? partitionColumns : [],
    appendable: !relation.columns.some(({ name }) => foldName(name) === "snapshot_id"),
  };
}

function isIdentityKey(keys: TablePlace["relation"]["partitionKeys"], name: string): boolean {
  return keys.some(({ column, transform }) => transform === "identity" && foldName(column) === foldName(name));
}
