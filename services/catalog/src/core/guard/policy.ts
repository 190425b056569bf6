/** Builds the query that a reader gets in place of a table: its row filters as WHERE, its masks in the select list. */
import type { RelationShape } from "@lakehouse/ducklake";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { type Column, foldName, quoteName } from "@lakehouse/sql";
import { owns } from "../governance/access.ts";
import { type AppliedPolicy, type EffectivePolicy, fold } from "../governance/effective-policy.ts";
import type { Actor, ColumnMask } from "../governance/state.ts";
import { detached, rowBarrier } from "./barrier.ts";
import type { ProjectContext } from "./context.ts";
import { Expansion, type Scope } from "./expansion.ts";
import { type Row, ruleSql } from "./policy-expression.ts";
import { fullName, type Occupied, type Place } from "./resolve.ts";
import { isRefusal } from "./view.ts";
import { columnsOf } from "./view-definition.ts";

interface Restricted {
  place: Place;
  /** What is read, which may be from the past, and the SQL that names it. */
  relation: RelationShape;
  from: string;
  /** The relation as it is now. Policies refer to its present column names. */
  today: RelationShape;
}

/** Adds the query as a CTE, and gives its name. If the policy doesn't bind, the read fails. Only the owner sees why. */
export async function applyPolicy(
  expansion: Expansion,
  restricted: Restricted,
  effective: EffectivePolicy,
  scope: Scope,
): Promise<string> {
  expansion.flags.restricted = true;
  expansion.influences.effectivePolicies.push(effective);
  try {
    return expansion.hoist(...(await policyQuery(expansion, restricted, effective, scope.subject, scope.trail)));
  } catch (error) {
    if (!isRefusal(error) || owns(scope.reader, restricted.place.schema)) throw error;
    const message = `A policy on "${fullName(restricted.place)}" doesn't fit the table, so it can't be read.`;
    throw new LakehouseError("FAILED_PRECONDITION", message, {
      hint: "Its owner can see why in the table's policy.",
    });
  }
}

/** A misspelt mask, and text without its quotes, are both read as a column. */
const unknownWordHint = "Text goes in single quotes. A mask is blank, digest or an expression.";

/** Why these policies would refuse the table's readers, for its owner. Undefined if they fit. */
export async function misfit(
  context: ProjectContext,
  place: Occupied,
  policies: AppliedPolicy[],
  anyone: Actor,
  into = new Expansion(context),
): Promise<LakehouseError | undefined> {
  const restricted = { place, relation: place.relation, today: place.relation, from: "" };
  for (const policy of policies) {
    try {
      await policyQuery(into, restricted, fold([policy]) as EffectivePolicy, anyone, []);
    } catch (error) {
      if (!isRefusal(error)) throw error;
      const which = policy.tag ? `The policy of the tag "${policy.tag}"` : "The policy";
      return new LakehouseError("INVALID_STATEMENT", `${which} doesn't fit "${fullName(place)}": ${error.message}`, {
        hint: error.hint || (error.message.startsWith("Referenced column") ? unknownWordHint : undefined),
      });
    }
  }
  return undefined;
}

async function policyQuery(
  expansion: Expansion,
  restricted: Restricted,
  { filters, masks }: EffectivePolicy,
  subject: Actor,
  trail: string[],
): Promise<[guarded: string, open: string]> {
  const { place, today } = restricted;
  const lost = masks
    .values()
    .find(({ column, dormant }) => !dormant && !columnsOf(today).some(({ name }) => foldName(name) === column));
  if (lost) throw new LakehouseError("INVALID_STATEMENT", `There is no column "${lost.column}" to mask.`);
  const columns = survivingColumns(restricted);
  if (columns.length === 0)
    throw new LakehouseError("INVALID_STATEMENT", "None of the columns that it had then is left.");
  const row: Row = { place, subject, trail, columns: columns.map((column) => column.today), riskyColumns: new Set() };

  const [inner, outer, open]: [string[], string[], string[]] = [[], [], []];
  for (const { name, today: column } of columns) {
    const mask = masks.get(foldName(column.name));
    const quoted = quoteName(column.name);
    inner.push(mask ? `${await maskSql(expansion, row, column, mask)} AS ${quoted}` : quoted);
    open.push(`${quoted} AS ${quoteName(name)}`);
    outer.push(`${mask || filters.length > 0 ? detached(quoted) : quoted} AS ${quoteName(name)}`);
  }
  const conditions: string[] = [];
  for (const { filter } of filters) conditions.push(await ruleSql(expansion, row, filter));

  // Detach what a fallible policy expression reads, or one bad entry of a Parquet dictionary would fail every row.
  const original = columns.map(({ sql, today: { name } }) => {
    const value = row.riskyColumns.has(foldName(name)) ? detached(sql) : sql;
    return `${value} AS ${quoteName(name)}`;
  });
  const from = `(SELECT ${original.join(", ")} FROM ${restricted.from}) AS ${quoteName(place.name)}`;
  const where = conditions.length > 0 ? ` WHERE ${conditions.join(" AND ")}` : "";
  const rows = `SELECT ${inner.join(", ")} FROM ${from}${where}`;
  return [
    `SELECT ${outer.join(", ")} FROM (${rows}${where && ` ${rowBarrier}`})`,
    `SELECT ${open.join(", ")} FROM (${rows})`,
  ];
}

/** The columns that are read and still exist today, each with its present name, by which the policy knows it. */
function survivingColumns({ relation, today }: Restricted): { name: string; sql: string; today: Column }[] {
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

async function maskSql(expansion: Expansion, row: Row, column: Column, mask: ColumnMask): Promise<string> {
  if (mask.kind === "expression") return ruleSql(expansion, row, mask.expression ?? "", column);
  if (mask.kind === "blank") return `CAST(NULL AS ${column.type})`;
  const { schema } = row.place;
  const secret = expansion.variable(`digest_${schema.id}`, expansion.context.digestSecret(schema), "VARCHAR");
  // Adding zero makes -0.0 the 0.0 that it equals.
  const value = quoteName(column.name) + (["FLOAT", "DOUBLE"].includes(column.type) ? " + 0" : "");
  return `sha256(${secret} || CAST(${value} AS VARCHAR))`;
}

/** The tables and views that these policies look up, as far as they fit. */
export async function lookedUpBy(
  context: ProjectContext,
  place: Occupied,
  policies: AppliedPolicy[],
  anyone: Actor,
): Promise<Set<string>> {
  const trial = new Expansion(context, "trial");
  await misfit(context, place, policies, anyone, trial);
  return trial.behind;
}
