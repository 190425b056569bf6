/** Decides a load: staged Parquet into a table, in one commit. */

import { type ColumnShape, type TableShape, templateToken } from "@lakehouse/ducklake";
import { ignoredDefaults, refuseUnusableColumn } from "@lakehouse/engine/faults";
import { stagedFileRows } from "@lakehouse/plans";
import type { LoadWork } from "@lakehouse/proto/internal";
import { WriteMode } from "@lakehouse/proto/v1";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { foldName, parseType, quoteName, storedType, widens } from "@lakehouse/sql";
import type { NewColumn } from "../../core/decide/columns.ts";
import { carriedOver, checkColumnName, columnSql, commentSteps, createTableSteps } from "../../core/decide/columns.ts";
import { rulesOf } from "../../core/decide/constraints.ts";
import { type Asker, change, definition, type Step, type WriteDecision } from "../../core/decide/decision.ts";
import { ownRows } from "../../core/decide/derivations.ts";
import { withLineage } from "../../core/decide/protection.ts";
import {
  engineName,
  existingTarget,
  newTarget,
  refuseIfMaterialized,
  requireKind,
  targetOf,
  visibleTarget,
} from "../../core/decide/targets.ts";
import { requireWritingToken } from "../../core/governance/access.ts";
import { dottedName } from "../../core/governance/names.ts";
import { didYouMean } from "../../core/governance/near-names.ts";
import type { Place } from "../../core/guard/resolve.ts";
import { joined, traceDeclared } from "./declared-sources.ts";
import { emptyPartition, onePartitionCheck } from "./partition.ts";
import { asLoader, decideRetraction, stampOf } from "./raw-loads.ts";

export const staged = stagedFileRows;

export function stagingKey(statementId: string): string {
  return `_system/staging/${statementId}.parquet`;
}

/** Resolves a load's target. `kept` is the existing table, unless the load creates or replaces it. */
export function loadTarget(
  given: Asker,
  { schema, table, mode, mustCreate }: Pick<LoadWork, "schema" | "table" | "mode" | "mustCreate">,
): { place: Place; kept?: TableShape } {
  const asker = asLoader(given, mode);
  requireWritingToken(asker.caller);
  if (mustCreate && visibleTarget(asker, [schema, table])) {
    throw new LakehouseError(
      "VERSION_CONFLICT",
      `"${dottedName(schema, table)}" already exists. Nothing was imported.`,
      {
        hint: "Choose another name, or import into the table that is there.",
      },
    );
  }
  if (mode !== WriteMode.REPLACE && visibleTarget(asker, [schema, table])) {
    const place = existingTarget(asker, [schema, table], "table", "rows");
    refuseIfMaterialized(given, place);
    return { place, kept: place.relation };
  }
  const place = newTarget(asker, [schema, table]);
  requireKind(place, "table");
  refuseIfMaterialized(given, place);
  return { place };
}

export async function decideLoad(asker: Asker, statementId: string, load: LoadWork): Promise<WriteDecision> {
  if (load.retract) return decideRetraction(asker, load);
  const { place, kept } = loadTarget(asker, load);
  const table = engineName(asker, place);
  const columns: NewColumn[] = load.columns.map(({ name, type, comment }) => ({
    name: checkColumnName(name),
    type: storedType(name, type),
    comment: templateToken.test(comment) || comment.includes("\0") ? null : comment,
  }));
  for (const column of columns) refuseUnusableColumn(column);
  const stamp = stampOf(asker, place.schema.name, columns, load.source ? load.loadId : statementId);
  columns.push(...stamp.columns);
  const shape = kept ?? { ...carriedOver(place, columns), columns };
  const reshape = kept ? evolve(table, kept, columns) : createTableSteps(table, shape);
  if (kept && reshape.length > 0) newTarget(asLoader(asker, load.mode), [load.schema, load.table]);
  asker.expansion.flags.meetsTemplateTokens ||= !!kept?.holdsTemplateTokens;

  const merges = load.mode === WriteMode.MERGE;
  const partitions = load.mode === WriteMode.REPLACE_PARTITION;
  if ((merges || partitions) !== load.keys.length > 0)
    throw new LakehouseError("INVALID_REQUEST", "A merge or a partition needs key columns, and only they take them.");
  const keys = load.keys.map((key) => quoteName(findKey(columns, key)));
  const omitted = ignoredDefaults(kept?.columns ?? []).filter(
    ({ name }) => !columns.some((column) => foldName(column.name) === foldName(name)),
  );
  const defaults = omitted.map((column) => `, (${column.default}) AS ${quoteName(column.name)}`).join("");
  const insert =
    merges && kept
      ? mergeSql(table, columns, keys, omitted)
      : `INSERT INTO ${table} BY NAME SELECT *${stamp.values}${defaults} FROM ${staged}`;
  const room = partitions ? [onePartitionCheck(staged, keys), emptyPartition(table, staged, keys)] : [];
  const steps = [...(merges ? [keyCheck(keys)] : []), ...reshape, ...room, change(insert)];
  const decision = { steps, targets: [targetOf(place)], stagedKey: stagingKey(statementId), ...rulesOf(shape) };
  const inFile = load.columns.map(({ name }) => foldName(name));
  const declared = await traceDeclared(asker, place, inFile, load);
  if (!merges || !kept)
    return declared.reads.length > 0
      ? withLineage(asker, place, decision, declared, kept ? "kept" : "replaced")
      : decision;
  // A row that keeps some values may no longer hold those by which an inherited filter judges it.
  const given = columns.map(({ name }) => foldName(name));
  const isWhole = kept.columns.every(({ name }) => given.includes(foldName(name)));
  const overwritten = given.filter((name) => isWhole || !keys.some((key) => foldName(key) === quoteName(name)));
  const traced = ownRows(
    place,
    kept,
    place.schema.lineages.get(place.name),
    asker.context.project.shapeId,
    overwritten,
  );
  return withLineage(asker, place, decision, joined(declared, traced), "kept");
}

/** New columns are added and narrow ones widened. Any other difference is refused. */
function evolve(table: string, kept: TableShape, columns: NewColumn[]): Step[] {
  return columns.flatMap((column) => {
    const existing = kept.columns.find(({ name }) => foldName(name) === foldName(column.name));
    if (!existing)
      return [definition(`ALTER TABLE ${table} ADD COLUMN ${columnSql(column)}`), ...commentSteps(table, [column])];
    const inFile = parseType(column.type);
    const inTable = parseType(existing.type);
    if (widens(inFile, inTable)) return [];
    if (widens(inTable, inFile))
      return [definition(`ALTER TABLE ${table} ALTER COLUMN ${quoteName(existing.name)} TYPE ${column.type}`)];
    throw new LakehouseError(
      "FILE_REFUSED",
      `Column "${column.name}" is ${column.type} in the file, and ${existing.type} in the table.`,
    );
  });
}

function findKey(columns: NewColumn[], key: string): string {
  const named = (text: string | null | undefined): boolean => foldName(text ?? "") === foldName(key);
  const column = columns.find(({ name }) => named(name)) ?? columns.find(({ comment }) => named(comment));
  if (column) return column.name;
  const names = columns.map(({ name }) => name);
  throw new LakehouseError("FILE_REFUSED", `The file has no key column "${key}".`, { hint: didYouMean(key, names) });
}

function keyCheck(keys: string[]): Step {
  const hasNull = keys.map((key) => `${key} IS NULL`).join(" OR ");
  const value = `SELECT CASE WHEN ${hasNull} THEN 'A row of the file has no value in a key column.'
      ELSE format('The file has {} rows with the key {}, and a merge takes one.', count(*), concat_ws(', ', ${keys})) END
    FROM ${staged} GROUP BY ${keys} HAVING count(*) > 1 OR ${hasNull} LIMIT 1`;
  return { kind: { case: "check", value } };
}

/** New rows get the defaults of the `omitted` columns. */
function mergeSql(table: string, columns: NewColumn[], keys: string[], omitted: ColumnShape[]): string {
  const names = columns.map(({ name }) => quoteName(name));
  const inserted = [...names, ...omitted.map(({ name }) => quoteName(name))];
  const values = [...names.map((name) => `new.${name}`), ...omitted.map((column) => `(${column.default})`)];
  return `MERGE INTO ${table} AS old USING (FROM ${staged}) AS new ON ${keys.map((key) => `old.${key} = new.${key}`).join(" AND ")}
    WHEN MATCHED THEN UPDATE SET ${names.map((name) => `${name} = new.${name}`).join(", ")}
    WHEN NOT MATCHED THEN INSERT (${inserted}) VALUES (${values})`;
}
