/** Finds what breaks the conventions. It refuses nothing. Pure. */

import type { Column } from "@lakehouse/sql";
import { isRaw } from "../../core/governance/layout.ts";
import type { Actor } from "../../core/governance/state.ts";
import type { ProjectContext } from "../../core/guard/context.ts";
import { hidesColumns } from "../../core/guard/inheritance.ts";
import { everyRelation, fullName, readable } from "../../core/guard/resolve.ts";
import { columnsOf, definitionOf } from "../../core/guard/view-definition.ts";
import type { Derivation } from "../../core/store/lineage.ts";

export interface Remark {
  table: string;
  column: string;
  rule: string;
  message: string;
}

/** Words that DuckDB, Postgres or Trino reserves, and that a column is likely to be given. */
const reserved = new Set(
  `all alter analyze and any array as asc between both by case cast check collate column constraint create cross cube
  current_date current_time current_timestamp current_user default delete desc describe distinct do drop else end escape
  except execute exists extract false fetch for foreign from full grant group having in inner insert intersect into is
  join lateral leading left like limit natural not null offset on only or order outer pivot primary qualify references
  returning right rollup select show some table then to trailing true union unique unpivot user using values when where
  window with`.split(/\s+/),
);

const isTime = (type: string): boolean => type.startsWith("TIMESTAMP");
const isFlag = (name: string): boolean => /^_*(is|has)_/.test(name);

const columnRules: [rule: string, breaks: (column: Column) => boolean, message: string][] = [
  ["snake_case", ({ name }) => !/^[a-z_][a-z0-9_]*$/.test(name), "The name isn't snake_case."],
  ["reserved_word", ({ name }) => reserved.has(name.toLowerCase()), "The name is a reserved word of SQL."],
  ["id_suffix", ({ name }) => /^id_|[a-z]I[dD]$|_(uuid|guid|identifier)$/.test(name), "An identifier ends in _id."],
  [
    "date_suffix",
    ({ name, type }) => (type === "DATE") !== name.endsWith("_date"),
    "Dates, and only they, end in _date.",
  ],
  [
    "ts_suffix",
    ({ name, type }) => isTime(type) !== name.endsWith("_ts"),
    "Timestamps, and only they, end in _ts, not _at.",
  ],
  [
    "ts_utc",
    ({ type }) => isTime(type) && type !== "TIMESTAMP WITH TIME ZONE",
    "Nothing says that this time is in UTC. Make it a TIMESTAMPTZ.",
  ],
  [
    "flag_prefix",
    ({ name, type }) => (type === "BOOLEAN") !== isFlag(name),
    "Booleans, and only they, start with is_ or has_.",
  ],
];

export function lint(context: ProjectContext, caller: Actor, lineage: Derivation[]): Remark[] {
  const { layers } = context.project.layout;
  const derived = derivedFromRaw(context, lineage);
  return readable(context, caller).flatMap((place) => {
    const table = fullName(place);
    const pastRaw = layers.some(({ name, raw }) => name === place.schema.name && !raw);
    const remarks = (hidesColumns(context, caller, place) ? [] : columnsOf(place.relation)).flatMap(
      (column): Remark[] => {
        const remark = (rule: string, message: string) => ({ table, column: column.name, rule, message });
        if (column.name.startsWith("_dlt_")) return pastRaw ? [remark("dlt_column", "dlt's columns stay in raw.")] : [];
        return columnRules.filter(([, breaks]) => breaks(column)).map(([rule, , message]) => remark(rule, message));
      },
    );
    if (!pastRaw || derived.has(table)) return remarks;
    const message = "Its rows were never derived from raw, so it could not be rebuilt.";
    return [...remarks, { table, column: "", rule: "not_from_raw", message }];
  });
}

/** Finds the relations derived from raw. Live tables match lineage by id, and dropped ones by name. */
function derivedFromRaw(context: ProjectContext, lineage: Derivation[]): Set<string> {
  const readsOf = (rows: Derivation[] = []): string[] => rows.flatMap(({ reads }) => reads);
  const byId = Map.groupBy(lineage, ({ tableId }) => tableId);
  const inputs = new Map([...Map.groupBy(lineage, ({ name }) => name)].map(([name, rows]) => [name, readsOf(rows)]));
  for (const { relation, ...place } of everyRelation(context)) {
    const reads = relation.kind === "view" ? definitionOf(relation)?.reads : readsOf(byId.get(relation.id));
    inputs.set(fullName(place), reads ?? []);
  }
  const edges = [...inputs].flatMap(([reader, reads]) => reads.map((read) => ({ reader, read })));
  const readers = Map.groupBy(edges, ({ read }) => read);
  const derived = new Set(readers.keys().filter((name) => isRaw(context.project, name.split(".")[0] ?? "")));
  // Iterating a Set also visits the entries that the loop adds.
  for (const name of derived) for (const { reader } of readers.get(name) ?? []) derived.add(reader);
  return derived;
}
