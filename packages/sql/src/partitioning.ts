/** Which keys a table can be partitioned or sorted by, and what they compute. */
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { PartitionKey } from "./alteration.ts";
import { foldName } from "./quote.ts";
import { type Column, parseType } from "./types.ts";

const maxKeys = 4;
const timeTransforms = ["year", "month", "day", "hour"];

export function isOrdered({ type }: Column): boolean {
  return parseType(type).kind === "scalar" && !/^(VARIANT|GEOMETRY)/.test(type);
}

export function bucketsOf({ transform }: PartitionKey): number {
  return Number(/^bucket\((\d{1,9})\)$/.exec(transform)?.[1] ?? 0);
}

/** DuckLake hashes another row's value for unsigned and 128-bit types, so look-ups miss rows, or the engine crashes. */
export function requireBucketable({ name, type }: Column): void {
  const digits = Number(/^DECIMAL\((\d+)/.exec(type)?.[1] ?? 0);
  if (digits <= 18 && !/^(U|HUGEINT)/.test(type)) return;
  throw new LakehouseError("UNSUPPORTED_TYPE", `Column "${name}" is ${type}, which DuckLake can't bucket reliably.`, {
    hint: "Cluster by it instead, or bucket a VARCHAR or a signed integer.",
  });
}

/** The keys, with their columns' own spelling. DuckLake takes some that would then fail every INSERT. */
export function validPartitionKeys(columns: Column[], given: PartitionKey[]): PartitionKey[] {
  const invalid = (message: string) => new LakehouseError("INVALID_STATEMENT", message);
  if (given.length > maxKeys) throw invalid(`A table can be partitioned by at most ${maxKeys} keys.`);
  const keys = given.map((key) => {
    const column = columns.find(({ name }) => foldName(name) === foldName(key.column));
    if (!column) throw invalid(`The table has no column "${key.column}".`);
    const transform = key.transform || "identity";
    const ofTime = timeTransforms.includes(transform);
    if (!ofTime && transform !== "identity" && !bucketsOf(key))
      throw invalid(`A partition key is a column, its ${timeTransforms.join(", ")}, or one of 1 or more buckets.`);
    const isTime = column.type.startsWith("TIMESTAMP") || (column.type === "DATE" && transform !== "hour");
    if (!isOrdered(column) || (ofTime && !isTime))
      throw invalid(
        `Column "${column.name}" is ${column.type}, so it can't be partitioned by${ofTime ? ` ${transform}` : ""}.`,
      );
    if (bucketsOf(key)) requireBucketable(column);
    // DuckLake takes a partition's value for text, so most bytes would fail their INSERT.
    else if (column.type === "BLOB") throw invalid(`Column "${column.name}" is BLOB, so it can only be bucketed.`);
    return { column: column.name, transform };
  });
  if (new Set(keys.map((key) => JSON.stringify(key))).size < keys.length) throw invalid("A partition key is repeated.");
  return keys;
}

/** The key's value as DuckLake computes it, from the SQL for its column. */
export function partitionValue(key: PartitionKey, column: string): string {
  if (bucketsOf(key)) return `(murmur3_32(${column}) & 2147483647) % ${bucketsOf(key)}`;
  return timeTransforms.includes(key.transform) ? `${key.transform}(${column})` : column;
}
