/** What a statement means for the protection that follows data, and what its caller is told of that. Pure. */
import { isDeepStrictEqual } from "node:util";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { foldName, is, type Token } from "@lakehouse/sql";
import { inheritedPolicies } from "../governance/inherited-policies.ts";
import { keeperOf, knowsOf } from "../governance/keepers.ts";
import { targetKey } from "../governance/names.ts";
import type { ProjectContext } from "../guard/context.ts";
import type { Expansion } from "../guard/expansion.ts";
import { fullName, type Place } from "../guard/resolve.ts";
import { derive } from "../lineage/derivation.ts";
import { type Lineage, noLineage } from "../lineage/lineage.ts";
import type { Asker, WriteDecision } from "./decision.ts";
import type { Traced } from "./derivations.ts";

/** What becomes of the rows that the target has: they stay, they are deleted, or the whole table is made anew. */
export type OldRows = "kept" | "deleted" | "replaced";

/** Adds what catalog needs to record the write's lineage with its commit, unless that stays as it is. */
export function withLineage(
  asker: Asker,
  place: Place,
  decision: WriteDecision,
  { reads, parts }: Traced,
  oldRows: OldRows,
): WriteDecision {
  const old = oldRows !== "replaced" && place.relation?.kind === "table" ? place.relation : undefined;
  const before = (old && place.schema.lineages.get(place.name)) ?? noLineage;
  const key = targetKey(place.schema, place.name);
  const derivation = { afresh: oldRows !== "kept", reads: reads.map(({ read }) => read), parts };
  // A new table's columns get their names when it is committed.
  const columns =
    old?.columns.map(({ name }) => foldName(name)) ?? parts[0]?.trace?.columns.map((_, at) => `#${at}`) ?? [];
  const inherited = reads.map(({ lineage }) => lineage);
  const after = derive(derivation, { key, columns, lineage: before }, inherited);
  const warnings = [...(decision.warnings ?? []), ...narrowingWarnings(asker.expansion)];
  if (old ? isDeepStrictEqual(after, before) : reads.length === 0) return { ...decision, warnings };
  return {
    ...decision,
    intent: { ...decision.intent, derived: { ...derivation, key } },
    derives: old && BigInt(old.id),
    append: undefined,
    warnings: [...warnings, ...holdWarnings(asker, place, after)],
  };
}

function narrowingWarnings({ narrowed }: Expansion): string[] {
  return [...narrowed].flatMap(([name, { named }]) =>
    named ? `"${name}" was filtered or masked for you, so this write saw only part of it.` : [],
  );
}

function holdWarnings({ context, caller }: Asker, place: Place, lineage: Lineage): string[] {
  const warnings = inheritedPolicies(context.project, place.schema, place.name, lineage).flatMap(({ inherited }) => {
    if (inherited?.fallback !== "held") return [];
    const { schema, table } = inherited;
    const source = knowsOf(caller, inherited) ? `"${schema.name}.${table}"` : "a source";
    return `"${fullName(place)}" is held for those whom the filter on ${source} restricts, because that filter can't be applied to its rows. ${keeperOf(context.governance, schema)} can release it.`;
  });
  return [...new Set(warnings)];
}

/** Tells a reader of each column that is NULL only because an inherited mask can't be applied to it, if they may read it. */
export function blankWarnings({ governance }: ProjectContext, { narrowed, queries }: Expansion): string[] {
  const blanked = [...narrowed].flatMap(([table, { named, effective }]) =>
    [...effective.masks.values()].flatMap(({ column, inherited }) =>
      named && inherited?.fallback === "blank" ? { table, column, keeper: keeperOf(governance, inherited.schema) } : [],
    ),
  );
  return blanked
    .filter(({ column }) => queries.length === 0 || queries.some(({ tokens }) => maySelect(tokens, column)))
    .map(
      ({ table, column, keeper }) =>
        `"${table}.${column}" is NULL for you, because it was computed from a masked column. ${keeper} can release it.`,
    );
}

function maySelect(tokens: Token[], column: string): boolean {
  const isStar = (token: Token, index: number): boolean =>
    is(token, "columns") || (is(token, "*") && is(tokens[index - 1], "select", "distinct", ",", "."));
  return (
    !tokens.some((token) => is(token, "select")) ||
    tokens.some((token, at) => isStar(token, at) || foldName(token.value) === column)
  );
}

/** For a write that nobody watches, which would otherwise fill a table with NULLs or leave out rows unnoticed. */
export function refuseIfNarrowed({ narrowed }: Expansion, who: string): void {
  if (narrowed.size === 0) return;
  const [name] = [...narrowed].find(([, { named }]) => named) ?? [];
  const source = name ? `"${name}"` : "a table behind a view";
  throw new LakehouseError(
    "NARROWED_SOURCE",
    `A policy filters or masks ${source} for ${who}, so nothing was written.`,
    {
      hint: `Have it exempted from the policy. Or turn on its option acceptsNarrowed, if it should work on what it is shown.`,
    },
  );
}
