/** Builds the query that a reader gets in place of a table: its row filters as WHERE, its masks in the select list. */
import type { RelationShape } from "@lakehouse/ducklake";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { type Column, foldName, quoteName } from "@lakehouse/sql";
import type { EffectivePolicy, Origin } from "../governance/effective-policy.ts";
import type { ColumnMask } from "../governance/state.ts";
import { detached, rowBarrier } from "./barrier.ts";
import type { Expansion, Scope } from "./expansion.ts";
import { fromView, passedAs, type View, viewFor } from "./foreign-rules.ts";
import { tableHeld } from "./inheritance.ts";
import { ownPrefix } from "./inspect.ts";
import { type Row, ruleSql } from "./policy-expression.ts";
import type { Place } from "./resolve.ts";
import { isZoned, needsUtc } from "./time-zone.ts";
import { isRefusal } from "./view.ts";
import { columnsOf } from "./view-definition.ts";

export interface Restricted {
  place: Place;
  /** What is read, which may be from the past, and the SQL that names it. */
  relation: RelationShape;
  from: string;
  /** The relation as it is now. Policies refer to its present column names. */
  today: RelationShape;
  /** Further columns of `from`, which are passed on as they are. */
  passed?: Column[];
}

/** A rule's SQL, and the row that it needs if that is not the table's own. */
interface Rule {
  sql: string;
  view?: View;
}

export async function policyQuery(
  expansion: Expansion,
  restricted: Restricted,
  { filters, masks, unseen }: EffectivePolicy,
  scope: Pick<Scope, "reader" | "subject" | "trail" | "inPolicy">,
): Promise<[guarded: string, open: string]> {
  const { place, today } = restricted;
  const isThere = (column: string): boolean => columnsOf(today).some(({ name }) => foldName(name) === column);
  const lost = masks.values().find(({ column, dormant, inherited }) => !dormant && !inherited && !isThere(column));
  if (lost) throw new LakehouseError("INVALID_STATEMENT", `There is no column "${lost.column}" to mask.`);
  const columns = survivingColumns(restricted);
  if (columns.length === 0)
    throw new LakehouseError("INVALID_STATEMENT", "None of the columns that it had then is left.");
  for (const column of restricted.passed ?? [])
    columns.push({ name: column.name, sql: quoteName(column.name), today: column });
  const { subject, trail } = scope;
  const row: Row = { place, subject, trail, columns: columns.map((column) => column.today), riskyColumns: new Set() };

  async function ruleOf(text: string, origin: Origin, masked?: Column): Promise<Rule> {
    const { inherited } = origin;
    const view = viewFor(row, text, origin, unseen);
    const there = inherited && view?.columns.find(({ name }) => name === inherited.column);
    const sql = await ruleSql(expansion, view ?? row, text, masked && (there || masked)).catch((error) => {
      if (!inherited || !isRefusal(error)) throw error;
      throw tableHeld(
        expansion.context,
        scope,
        place,
        inherited,
        "a policy on its source doesn't fit what it has of it",
      );
    });
    for (const [index, { name }] of view?.columns.entries() ?? [])
      if (view?.riskyColumns.has(foldName(name))) row.riskyColumns.add(view.carriers[index] ?? "");
    return { sql: masked && there && there.type !== masked.type ? `TRY_CAST(${sql} AS ${masked.type})` : sql, view };
  }

  const masking = new Map<string, Rule>();
  for (const column of row.columns) {
    const mask = masks.get(foldName(column.name));
    if (mask?.kind === "expression") masking.set(column.name, await ruleOf(mask.expression ?? "", mask, column));
    else if (mask) masking.set(column.name, { sql: fixedMask(expansion, place, column, mask) });
  }
  const conditions = await Array.fromAsync(filters, (each) => ruleOf(each.filter, each));

  // Detach what a fallible policy expression reads, or one bad entry of a Parquet dictionary would fail every row.
  const originals = columns.map(({ sql, today: { name } }) =>
    row.riskyColumns.has(foldName(name)) ? detached(sql) : sql,
  );
  // A rule from a source gets its columns by casts from this table's types.
  const seen = [...conditions, ...masking.values()].flatMap(({ view }) => view?.columns ?? []);
  const isRecast = ({ name, type }: Column): boolean =>
    type.includes("TIME ZONE") && !row.columns.some((own) => own.name === name && own.type === type);
  if (isZoned(expansion) && seen.some(isRecast)) throw needsUtc("A policy that applies to you");
  const rows = rowsUnder(restricted, row.columns, originals, conditions, masking);
  const selected = (barred: boolean): string[] =>
    columns.map(({ name, today }) => {
      const hides = barred && (masking.has(today.name) || filters.length > 0);
      return `${hides ? detached(quoteName(today.name)) : quoteName(today.name)} AS ${quoteName(name)}`;
    });
  return [
    `SELECT ${selected(true).join(", ")} FROM (${rows}${filters.length > 0 ? ` ${rowBarrier}` : ""})`,
    `SELECT ${selected(false).join(", ")} FROM (${rows})`,
  ];
}

/** Every rule sees original values: the masks take their place only in the last select list. */
function rowsUnder(
  { place, from }: Restricted,
  columns: Column[],
  originals: string[],
  conditions: Rule[],
  masking: Map<string, Rule>,
): string {
  const named = (values: string[]): string[] =>
    columns.map(({ name }, index) => `${values[index]} AS ${quoteName(name)}`);
  const values = new Map([...masking].map(([name, { sql }]) => [name, sql]));
  let own = `SELECT ${named(originals).join(", ")} FROM ${from}`;
  if ([...conditions, ...masking.values()].some(({ view }) => view)) {
    const passed = originals.map((_, index) => passedAs(index));
    let rows = `SELECT ${originals.map((sql, index) => `${sql} AS ${passed[index]}`).join(", ")} FROM ${from}`;
    for (const { sql, view } of conditions)
      if (view) rows = `SELECT ${passed.join(", ")} ${fromView(view, passed, rows)} WHERE ${sql}`;
    for (const [name, { sql, view }] of masking) {
      if (!view) continue;
      const result = quoteName(`${ownPrefix}mask_${passed.length}`);
      rows = `SELECT ${passed.join(", ")}, ${sql} AS ${result} ${fromView(view, passed, rows)}`;
      passed.push(result);
      values.set(name, result);
    }
    own = `SELECT ${[...named(passed), ...passed.slice(columns.length)].join(", ")} FROM (${rows})`;
  }
  const inner = columns.map(({ name }) =>
    values.has(name) ? `${values.get(name)} AS ${quoteName(name)}` : quoteName(name),
  );
  const left = conditions.flatMap(({ sql, view }) => (view ? [] : sql));
  const where = left.length > 0 ? ` WHERE ${left.join(" AND ")}` : "";
  return `SELECT ${inner.join(", ")} FROM (${own}) AS ${quoteName(place.name)}${where}`;
}

/** The columns that are read and still exist today, each with its present name, by which the policy knows it. */
export function survivingColumns({ relation, today }: Restricted): { name: string; sql: string; today: Column }[] {
  const keyOf = ({ id, name }: { id?: number; name: string }) => (relation.id === today.id && id ? id : foldName(name));
  const present = new Map(columnsOf(today).map((column) => [keyOf(column), column]));
  return columnsOf(relation).flatMap(({ id, name, type }) => {
    const now = present.get(keyOf({ id, name }));
    if (!now) return [];
    // A struct may have lost fields too.
    const recast = type !== now.type && type.includes("STRUCT(");
    const sql = recast ? `TRY_CAST(${quoteName(name)} AS ${now.type})` : quoteName(name);
    return [{ name, sql, today: { name: now.name, type: recast ? now.type : type } }];
  });
}

/** An inherited digest is that of the source's value, under the source's secret, so that the two still join. */
function fixedMask(
  expansion: Expansion,
  place: Place,
  column: Column,
  { kind, inherited }: ColumnMask & Origin,
): string {
  if (kind === "blank") return `CAST(NULL AS ${column.type})`;
  const schema = inherited?.schema ?? place.schema;
  const secret = expansion.variable(`digest_${schema.id}`, expansion.context.digestSecret(schema), "VARCHAR");
  const type = inherited?.row[0]?.type ?? column.type;
  if (isZoned(expansion) && /TIME ZONE|VARIANT/.test(type + column.type))
    throw needsUtc("A digest that applies to you");
  // Adding zero makes -0.0 the 0.0 that it equals.
  const textOf = (sql: string, of: string): string =>
    `CAST(${sql}${["FLOAT", "DOUBLE"].includes(of) ? " + 0" : ""} AS VARCHAR)`;
  const here = textOf(quoteName(column.name), column.type);
  // Rows from elsewhere may hold what the source's type can't, and text is as the source would print it.
  const isAsThere = type === column.type || column.type === "VARCHAR";
  const there = `TRY_CAST(${quoteName(column.name)} AS ${type})`;
  const text = isAsThere
    ? here
    : `CASE WHEN ${there} = ${quoteName(column.name)} THEN ${textOf(there, type)} ELSE ${here} END`;
  return `sha256(${secret} || ${text})`;
}
