/** The one commit that creates a table with its rows, or replaces a table's columns and rows. Pure. */
import { isDeepStrictEqual } from "node:util";
import type { Column } from "@lakehouse/sql";
import { type NewSnapshot, rowsIn } from "./manifests.ts";
import type { TableMetadata } from "./metadata.ts";
import { fieldsFor, type Schema } from "./schema.ts";

/** All of a commit but its snapshot. */
export interface Draft extends Pick<NewSnapshot, "schema" | "specId" | "sequenceNumber"> {
  /** The table as it is, or as its catalog has staged it. */
  base: TableMetadata;
  requirements: object[];
  updates: object[];
}

const lastAdded = -1;
const unsorted = [
  { action: "add-sort-order", "sort-order": { "order-id": 0, fields: [] } },
  { action: "set-default-sort-order", "sort-order-id": 0 },
];

const newSchema = (schema: Schema, lastId: number): object[] => [
  { action: "add-schema", schema, "last-column-id": lastId },
  { action: "set-current-schema", "schema-id": lastAdded },
];

const newSpec = (id: number): object[] => [
  { action: "add-spec", spec: { "spec-id": id, fields: [] } },
  { action: "set-default-spec", "spec-id": lastAdded },
];

function currentFields({ schemas = [], "current-schema-id": id }: TableMetadata): Schema["fields"] {
  return schemas.find((schema) => schema["schema-id"] === id)?.fields ?? [];
}

/** The catalog may have numbered the staged table's columns in its own way. */
export function creation(base: TableMetadata, columns: Column[]): Draft {
  const { fields, lastId } = fieldsFor(columns, currentFields(base), base["last-column-id"]);
  const schema: Schema = { type: "struct", "schema-id": 0, fields };
  const updates = [
    { action: "assign-uuid", uuid: base["table-uuid"] },
    { action: "upgrade-format-version", "format-version": 2 },
    ...newSchema(schema, lastId),
    ...newSpec(0),
    ...unsorted,
    { action: "set-location", location: base.location },
    { action: "set-properties", updates: base.properties ?? {} },
  ];
  return { base, schema, specId: 0, sequenceNumber: 1, requirements: [{ type: "assert-create" }], updates };
}

export function replacement(base: TableMetadata, columns: Column[]): Draft {
  const { schemas = [], "partition-specs": specs = [], "current-snapshot-id": current } = base;
  const { fields, lastId } = fieldsFor(columns, currentFields(base), base["last-column-id"]);
  const same = schemas.find((each) => isDeepStrictEqual(each.fields, fields) && !each["identifier-field-ids"]?.length);
  const schemaId = same?.["schema-id"] ?? Math.max(-1, ...schemas.map((each) => each["schema-id"])) + 1;
  const schema: Schema = { type: "struct", "schema-id": schemaId, fields };
  const unpartitioned = specs.find((spec) => spec.fields.length === 0);
  const specId = unpartitioned?.["spec-id"] ?? Math.max(-1, ...specs.map((spec) => spec["spec-id"])) + 1;
  const requirements = [
    { type: "assert-table-uuid", uuid: base["table-uuid"] },
    { type: "assert-ref-snapshot-id", ref: "main", "snapshot-id": current === -1 ? null : (current ?? null) },
    { type: "assert-current-schema-id", "current-schema-id": base["current-schema-id"] },
    { type: "assert-last-assigned-field-id", "last-assigned-field-id": base["last-column-id"] },
    { type: "assert-default-spec-id", "default-spec-id": base["default-spec-id"] },
  ];
  const updates = [
    ...(same ? [{ action: "set-current-schema", "schema-id": schemaId }] : newSchema(schema, lastId)),
    ...(unpartitioned ? [{ action: "set-default-spec", "spec-id": specId }] : newSpec(specId)),
    ...(base["default-sort-order-id"] ? unsorted : []),
  ];
  return { base, schema, specId, sequenceNumber: (base["last-sequence-number"] ?? 0) + 1, requirements, updates };
}

export function commitRequest({ base, requirements, updates }: Draft, added: NewSnapshot, manifestList: string) {
  const parent = base["current-snapshot-id"] ?? -1;
  const rows = String(rowsIn(added.files));
  const files = String(added.files.length);
  const snapshot = {
    "snapshot-id": added.id,
    "parent-snapshot-id": parent === -1 ? undefined : parent,
    "sequence-number": added.sequenceNumber,
    "timestamp-ms": Date.now(),
    "manifest-list": manifestList,
    "schema-id": added.schema["schema-id"],
    summary: {
      operation: parent === -1 ? "append" : "overwrite",
      "added-records": rows,
      "added-data-files": files,
      "total-records": rows,
      "total-data-files": files,
      "total-files-size": String(added.files.reduce((sum, file) => sum + file.size, 0)),
      "total-delete-files": "0",
      "total-position-deletes": "0",
      "total-equality-deletes": "0",
    },
  };
  const main = { action: "set-snapshot-ref", "ref-name": "main", type: "branch", "snapshot-id": added.id };
  return { requirements, updates: [...updates, { action: "add-snapshot", snapshot }, main] };
}
