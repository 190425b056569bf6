/** What is used of an Iceberg table's metadata. The rest is kept as it came. Pure. */

import { z } from "zod";
import type { Schema } from "./schema.ts";

/** A number, or the exact digits of one. */
const long = z.unknown();
const fields = z.custom<Schema["fields"]>(Array.isArray);

export const tableMetadata = z.looseObject({
  "format-version": z.number(),
  "table-uuid": z.string().optional(),
  location: z.string(),
  "last-column-id": z.number(),
  "current-schema-id": z.number().optional(),
  schemas: z
    .array(z.looseObject({ "schema-id": z.number(), fields, "identifier-field-ids": z.array(z.number()).nullish() }))
    .optional(),
  "partition-specs": z.array(z.looseObject({ "spec-id": z.number(), fields: z.array(z.unknown()) })).optional(),
  "last-sequence-number": z.number().optional(),
  "current-snapshot-id": long.optional(),
  snapshots: z.array(z.looseObject({ "snapshot-id": long, "manifest-list": z.string().optional() })).optional(),
});

export type TableMetadata = z.infer<typeof tableMetadata>;

/** The table with no snapshot but its current one, and nothing else that names a file. */
export function presentOf(metadata: TableMetadata): TableMetadata {
  const { refs: _, statistics: __, "partition-statistics": ___, ...rest } = metadata;
  const current = JSON.stringify(metadata["current-snapshot-id"]);
  const snapshots = metadata.snapshots?.filter((snapshot) => JSON.stringify(snapshot["snapshot-id"]) === current);
  return { ...rest, snapshots: snapshots ?? [], "metadata-log": [], "snapshot-log": [] };
}

/** The columns with a timestamp that older files may hold as a date, which format version 3 allows. */
export function formerDates({ schemas = [], ...table }: TableMetadata): string[] {
  if (table["format-version"] < 3) return [];
  const holding = (types: RegExp, fields: Schema["fields"] = []) =>
    fields.filter(({ type }) => types.test(JSON.stringify(type)));
  const dated = schemas.flatMap(({ fields }) => holding(/"date"/, fields).map(({ id }) => id));
  // A schema can expire while its files stay.
  const someExpired = schemas.some((schema) => schema["schema-id"] >= schemas.length);
  const current = schemas.find((schema) => schema["schema-id"] === table["current-schema-id"]);
  return holding(/"timestamp(_ns)?"/, current?.fields)
    .filter(({ id }) => someExpired || dated.includes(id))
    .map(({ name }) => name);
}
