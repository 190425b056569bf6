/** Stands in for a table or a view in a query whose lineage is to be traced. */
import { markedColumn } from "@lakehouse/engine";
import { foldName, quoteName } from "@lakehouse/sql";
import { fold } from "../governance/effective-policy.ts";
import { shownMarks, textOf } from "../governance/inherited-policies.ts";
import { targetKey } from "../governance/names.ts";
import type { AppliedPolicy } from "../governance/own-policies.ts";
import { isTemporary } from "../governance/temporary.ts";
import { type Read, withRenames } from "../lineage/derivation.ts";
import { noLineage } from "../lineage/lineage.ts";
import type { Expansion, Scope } from "./expansion.ts";
import { type Restricted, survivingColumns } from "./policy-query.ts";
import type { PastTable } from "./resolve.ts";

/** Notes the read, and gives the name of a CTE with the columns and types that the writer gets under these policies. */
export async function markRead(
  expansion: Expansion,
  restricted: Restricted,
  past: PastTable | undefined,
  policies: AppliedPolicy[],
  { subject }: Scope,
): Promise<string> {
  const { context, traced } = expansion;
  const { place, relation, from } = restricted;
  const present =
    relation.kind === "table" ? relation.columns : await context.parser.describe(expansion.complete(`FROM ${from}`));
  const columns =
    policies.length > 0 ? survivingColumns(restricted) : present.map((today) => ({ name: today.name, today }));
  const masks = fold(policies)?.masks;
  const marked = columns.map(({ name, today }) => {
    const mask = masks?.get(foldName(today.name));
    const value = mask?.kind === "digest" ? `CAST(${quoteName(name)} AS VARCHAR)` : quoteName(name);
    return `${value} AS ${markedColumn(traced.length, name, !!mask)}`;
  });

  const lineage = past?.lineage ?? place.schema.lineages.get(place.name) ?? noLineage;
  const isOwn = context.session?.own.has(relation);
  const key = targetKey(place.schema, place.name);
  const nameThen = new Map(columns.map(({ name, today }) => [foldName(today.name), foldName(name)]));
  const read: Read = {
    key,
    schemaId: place.schema.id,
    names: past?.names ?? [place.name],
    columns: present.map(({ name, type }) => [foldName(name), type]),
    tableId: relation.id,
    columnIds: relation.kind === "table" ? relation.columns.map(({ id }) => id) : undefined,
    snapshotId: lineage === noLineage || isOwn ? undefined : (past?.snapshot.id ?? context.project.shapeId),
    ...(isOwn && { lineage }),
    ...(isTemporary(place.schema) && { isTransparent: true }),
    narrowing: policies.flatMap((policy) => narrowingOf(policy, key, subject.id, nameThen)),
  };
  traced.push({ read: withRenames(context.shape, read), lineage });
  return expansion.hoist(
    `FROM (SELECT ${marked} FROM ${from}) AS marked(${columns.map(({ name }) => quoteName(name))})`,
  );
}

function narrowingOf(
  { filter, masks, tag, inherited }: AppliedPolicy,
  key: string,
  writerId: string,
  nameThen: Map<string, string>,
): Read["narrowing"] {
  const rules = [
    ...(filter ? [{ name: "", column: "", rule: filter }] : []),
    ...masks.flatMap((mask) =>
      nameThen.has(mask.column)
        ? { name: nameThen.get(mask.column) ?? "", column: mask.column, rule: textOf(mask) }
        : [],
    ),
  ];
  return rules.map(({ name, column, rule }) => ({
    name,
    ancestor: inherited?.ancestor ?? key,
    column: inherited?.column ?? column,
    marks: shownMarks(writerId, tag, inherited?.rule ?? rule),
  }));
}
