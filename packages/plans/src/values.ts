/** Parameters and variables, between plain JSON and the form in which plans carry them. */
import { fromJson, toJson } from "@bufbuild/protobuf";
import { type Value, ValueSchema } from "@bufbuild/protobuf/wkt";
import type { Json } from "@lakehouse/sql";

export function packValues(values: Record<string, Json>): Record<string, Value> {
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, fromJson(ValueSchema, value)]));
}

export function unpackValues(values: Record<string, Value>): Record<string, Json> {
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, toJson(ValueSchema, value)]));
}

/** The variables that catalog and the executor both know by name. */
export const variables = { user: "user_name", schema: "default_schema", stagedFile: "staged_file", zone: "time_zone" };

/** The temporary table, by catalog, schema and name, in which appends that share a commit gather their rows. */
export const appendedRows = ["temp", "main", "__lakehouse_appended"] as const;

/** The temporary view that stands for one of a plan's mounted datasets. */
export function datasetView(index: number): [string, string, string] {
  return ["temp", "main", `__lakehouse_dataset_${index}`];
}

/** The temporary table that holds one of a plan's sets of system rows. */
export function systemTable(index: number): [string, string, string] {
  return ["temp", "main", `__lakehouse_system_${index}`];
}

/** The temporary table that holds the rows of one of a plan's change scans. */
export function changeTable(index: number): [string, string, string] {
  return ["temp", "main", `__lakehouse_changes_${index}`];
}

/** What it has after the table's columns: 1 if the row came and -1 if it went, and the snapshot at which it did. */
export const changeColumns = [
  { name: "__lakehouse_sign", type: "INTEGER" },
  { name: "__lakehouse_version", type: "BIGINT" },
];

/** What an engine that works on a session's branch calls the project itself. */
export const committedCatalog = "__committed";
