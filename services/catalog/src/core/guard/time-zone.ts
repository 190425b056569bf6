/**
 * In DuckDB's dialect a time zone is the engine's setting, and so would reach all of a statement. Stored SQL computes in UTC.
 * So under another zone it is bound by itself, and the statement is refused if the zone could change what that gives.
 */
import type { TableShape } from "@lakehouse/ducklake";
import { variables } from "@lakehouse/plans";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { checkedRow, conditionSql, nullRow } from "@lakehouse/sql";
import type { Expansion } from "./expansion.ts";

export const isZoned = ({ variables: values }: Expansion): boolean => variables.zone in values;

/** `what` is the subject of a sentence. */
export function needsUtc(what: string): LakehouseError {
  return new LakehouseError(
    "ZONE_CONFLICT",
    `${what} computes in UTC, which DuckDB's dialect can't mix with another time zone.`,
    {
      hint: "Write the statement in Postgres's dialect, or set the zone to UTC and use AT TIME ZONE.",
    },
  );
}

/** `query` binds without the lake. */
export async function requireZoneFree(expansion: Expansion, what: string, query: string): Promise<void> {
  if (isZoned(expansion) && (await expansion.context.parser.dependsOnZone(query))) throw needsUtc(what);
}

/** For a write: a row's partition, its defaults and its CHECKs are the same whoever writes it. */
export async function requireZoneFreeRules(expansion: Expansion, { columns, partitionKeys, constraints }: TableShape) {
  if (!isZoned(expansion)) return;
  const isInstant = (name: string): boolean =>
    columns.some((each) => each.name === name && each.type.includes("TIME ZONE"));
  if (partitionKeys.some(({ column }) => isInstant(column))) throw needsUtc("The table's partitioning");
  const rules = [
    ...columns.flatMap(({ default: value, type }) => (value ? `CAST((${value}) AS ${type})` : [])),
    ...constraints.flatMap((each) => (each.kind === "check" ? `(${conditionSql(each)})` : [])),
  ];
  const query = `SELECT ${["1", ...rules].join(", ")} FROM (${nullRow(columns)}) AS ${checkedRow}`;
  await requireZoneFree(expansion, "A default or a CHECK of the table", query);
}
