/**
 * Works out where in a statement's text to put each detour. The plan has an expression's type, but not its range in the
 * text. So this marks every candidate site, binds the marked text, and finds the marks in the new plan.
 */

import type { Range, Source } from "@lakehouse/sql";
import { Cursor, type Edit, edited, insertAt, parseWrite, placeholders, quoteName } from "@lakehouse/sql";
import type { TreeNode } from "../tree.ts";
import { castTemplate } from "./casts.ts";
import { detoursIn } from "./functions.ts";
import { markOf, uncast } from "./plan-nodes.ts";
import { type Site, sitesIn } from "./sites.ts";
import { around, type Detour, halvesOf, type Template } from "./templates.ts";

export interface Wrap extends Range {
  template: Template;
}

/** The text that was bound, to which its nodes' locations refer, and those nodes. */
export interface Bound {
  sql: string;
  nodes: TreeNode[];
}

/** Returns undefined if the SQL can't be bound, or its plan can't be serialised. */
export type Bind = (sql: string) => Promise<Bound | undefined>;

/** Turns wraps into edits. If two wraps have the same range, the earlier one goes outside. */
export function wrapping(wraps: Wrap[]): Edit[] {
  const outerFirst = wraps.toSorted((a, b) => a.start - b.start || b.end - a.end);
  const half = ({ template }: Wrap, index: number): string => ` ${halvesOf(template)[index]} `;
  return [
    ...outerFirst.toReversed().map((wrap) => insertAt(wrap.end, half(wrap, 1))),
    ...outerFirst.map((wrap) => insertAt(wrap.start, half(wrap, 0))),
  ];
}

/** A plan's detours are placed as they are, or else with each one's fallback in its place. */
export type Manner = "plain" | "fallback";

/** The wraps, new names and repeats that put these detours into the text, and whether all required ones are there. */
export async function placeDetours(
  source: Source,
  wanted: Detour[],
  bind: Bind,
  manner: Manner,
): Promise<{ wraps: Wrap[]; names: Edit[]; repeats: Wrap[]; isWhole: boolean }> {
  const found = sitesIn(source, [...new Set(wanted.flatMap(({ at }) => at))]);
  const sites = [...new Map(found.map((site) => [`${site.operand.start} ${site.operand.end}`, site])).values()];
  const marks = sites.map(({ operand }, index): Wrap => ({ ...operand, template: `coalesce(…, NULL/*${index}*/)` }));
  const marked = sites.length > 0 ? await bind(edited(source.text, wrapping(marks))) : undefined;
  const { detours, unplaced } = marked
    ? detoursBySite(sites, marked, manner)
    : { detours: new Map(), unplaced: wanted };
  const twins = new Map([...detours].map(([{ spelling }, detour]) => [spelling, detour]));

  // A repeated aggregate or grouping key appears in the plan only once, so its copies take the same detour.
  const placed = sites.map((site): Partial<Detour> & { site: Site } => ({
    site,
    ...(detours.has(site) ? detours.get(site) : twins.get(site.spelling)),
  }));
  const wraps = placed.flatMap(({ site, call, operand }) => [
    ...(call && site.call ? [{ ...site.call, template: call }] : []),
    ...(operand ? [{ ...site.operand, template: operand }] : []),
  ]);
  const names = placed.flatMap(({ site, name }) => (name && site.name ? { ...site.name, text: name } : []));
  // A repeated `?` would be a new parameter, so number each.
  const numbered = placeholders(source.tokens).map(([token, name]) => ({ ...token, text: ` $${name} ` }));
  function textOf(range: Range): string {
    const inner = wraps.filter(({ start, end }) => start >= range.start && end <= range.end);
    return edited(source.text, [...wrapping(inner), ...names, ...numbered], range);
  }
  const repeats = placed.flatMap(
    ({ site: { call, operand, clausesAt = 0, isDistinct = false }, repeat }): Wrap | [] => {
      if (!repeat || !call) return [];
      const clauses = textOf({ start: clausesAt, end: call.end });
      return { ...call, template: repeat({ operand: textOf(operand), isDistinct, clauses, whole: textOf(call) }) };
    },
  );
  return { wraps, names, repeats, isWhole: !unplaced.some(({ isRequired }) => isRequired) };
}

/** Maps each site marked in the plan to its detour. A site that COLUMNS expands to several types can take only a fallback. */
function detoursBySite(sites: Site[], { sql, nodes }: Bound, manner: Manner) {
  const bytes = Buffer.from(sql);
  const siteOf = (node: TreeNode): Site | undefined => {
    const at = markOf(node)?.query_location;
    if (!(at < bytes.length)) return undefined;
    const [, index] = /^NULL\/\*(\d+)/.exec(bytes.toString("latin1", at, at + 20)) ?? [];
    return sites[Number(index)];
  };
  const byMark = new Map<TreeNode, Detour>();
  for (const [node, detour] of detoursIn(nodes))
    byMark.set(node.child ?? uncast(node.left ?? node.children[0]), detour);

  const detours = new Map<Site, Detour | undefined>();
  for (const [site, marks] of Map.groupBy(nodes, siteOf)) {
    if (!site) continue;
    const types = new Set(marks.map(({ return_type }) => JSON.stringify(return_type)));
    const detour = marks.map((mark) => byMark.get(mark)).find(Boolean);
    const fallback =
      manner === "fallback" && detour?.fallback ? { at: detour.at, operand: detour.fallback } : undefined;
    const taken = fallback ?? (types.size === 1 ? detour : undefined);
    detours.set(site, taken);
    if (taken) for (const mark of marks) byMark.delete(mark);
  }
  return { detours, unplaced: [...byMark.values()] };
}

/** An INSERT's implicit casts have no site in the text, so this wraps its query in a SELECT that has the detours. */
export function wrapInsertedQuery(source: Source, nodes: TreeNode[]): Wrap[] {
  const insert = nodes.find(({ type }) => type === "LOGICAL_INSERT");
  const values: TreeNode[] = insert?.children?.[0].expressions ?? [];
  const templates = values.map(castTemplate);
  if (!insert || !templates.some(Boolean)) return [];
  const { query, byName } = parseWrite(new Cursor(source));
  const list = templates.map((template, index) => {
    const column = insert.table_info.columns.columns[insert.column_index_map?.internal_vector.indexOf(index)];
    const value = around(template, `#${index + 1}`);
    return byName ? `${value} AS ${quoteName(column.name)}` : value;
  });
  return query ? [{ ...query, template: `SELECT ${list.join(", ")} FROM (…)` }] : [];
}
