/** Refuses definitions that DuckLake would accept, but that would leave it unable to write or read the table. */
import { LakehouseError } from "@lakehouse/runtime/errors";
import { type Column, foldName, type PartitionKey, parseType, partsOf, type SqlType } from "@lakehouse/sql";

/** Each further list or map around a value doubles the time that it takes to open a file. */
const maxCollections = 20;

export function refuseReservedName(name: string): void {
  if (/^_ducklake_/i.test(name))
    throw new LakehouseError("INVALID_NAME", 'Column names that start with "_ducklake_" are reserved.');
  refuseReservedField(name);
}

/** Parquet's writer is told a struct's own id under this name. */
function refuseReservedField(name: string): void {
  if (foldName(name) === "__duckdb_field_id")
    throw new LakehouseError("INVALID_NAME", `The name "${name}" is reserved.`);
}

/** For a new field, `enclosing` lists the types that it is nested in. */
export function refuseUnusableColumn({ name, type }: Column, enclosing: SqlType[] = []): void {
  function visit(part: SqlType, around: number): void {
    const collections = around + Number(isCollection(part));
    if (collections > maxCollections) {
      throw new LakehouseError(
        "UNSUPPORTED_TYPE",
        `Column "${name}" nests lists and maps deeper than the limit of ${maxCollections}.`,
        { hint: "Use JSON for the inner part." },
      );
    }
    for (const inner of partsOf(part)) {
      refuseReservedField(inner.name);
      visit(inner.type, collections);
    }
  }
  refuseReservedName(name);
  visit(parseType(type), enclosing.filter(isCollection).length);
}

function isCollection({ kind }: SqlType): boolean {
  return kind === "list" || kind === "map";
}

/** DuckLake names a partition key after its transform, plus its column if that is taken. A clash fails every INSERT. */
export function refuseClashingKeys(keys: PartitionKey[]): void {
  const taken = new Set<string>();
  for (const { column, transform } of keys) {
    const short = foldName(transform === "identity" ? column : transform.replace(/\(.*/, ""));
    const name = taken.has(short) ? `${short}_${foldName(column)}` : short;
    if (taken.has(name)) {
      throw new LakehouseError("INVALID_STATEMENT", `Two partition keys would both be named "${name}".`, {
        hint: "Leave one of them out, or rename its column.",
      });
    }
    taken.add(name);
  }
}
