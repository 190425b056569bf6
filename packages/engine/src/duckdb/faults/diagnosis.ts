/** Works out, from a statement's bound plan, what must be done so that none of the engine's faults can touch it. */
import type { Source } from "@lakehouse/sql/source";
import type { Edit } from "@lakehouse/sql/splice";
import { tokenize } from "@lakehouse/sql/tokens";
import type { TreeNode } from "../tree.ts";
import {
  boundWholeFrames,
  failUndecidedRows,
  sortsWholePartitions,
  standInsForOrdinality,
  tagPartitions,
} from "./clauses.ts";
import { type Bind, edited, placeDetours, type Wrap, wrapInsertedQuery, wrapping } from "./detours.ts";
import { detoursIn } from "./functions.ts";
import { mayCopyScans } from "./history.ts";
import { unsoundFor } from "./optimizer.ts";
import { type Refusal, refusalOf } from "./refusals.ts";
import { equatesUnhashable, filterShortcuts, ordersFloats, tablesComparedAsDecimals } from "./scans.ts";

export interface Diagnosis {
  /** Optimisers that must not run. */
  skip: string[];
  /** Lake tables, by name, whose scans go wrong if a column has gained decimal places. */
  unlessRescaled: string[];
  /** To be made in the statement's text. They keep its columns' types, but not the names of those without an alias. */
  edits: Edit[];
  refusal?: Refusal;
}

/** What a statement reads that its plan doesn't show. */
export interface Reads {
  /** The plan has empty stand-ins for them. */
  mounts?: boolean;
  /** A mounted Delta or Iceberg table that has floats. */
  foreignFloats?: boolean;
  history?: boolean;
}

export async function diagnose(sql: string, reads: Reads, bindAsIs: Bind): Promise<Diagnosis> {
  const bind: Bind = (text) =>
    bindAsIs(/ordinality/i.test(text) ? edited(text, standInsForOrdinality(sourceOf(text))) : text);
  const bound = await bind(sql);
  if (!bound) {
    const skip = [...filterShortcuts, "deliminator", ...(reads.history ? ["cte_inlining"] : [])];
    return { skip, unlessRescaled: [], edits: wrapping(clauseWraps(sql)) };
  }
  const mayGoWrong = bound.nodes.some(
    ({ partitions, join_type, conditions }) =>
      partitions?.length > 1 || (join_type === "MARK" && conditions?.length > 1),
  );
  const { edits, nodes } = await takeDetours(sql, bound.nodes, mayGoWrong ? clauseWraps(sql) : [], bind);
  const frames = nodes.some(sortsWholePartitions) ? boundWholeFrames(sourceOf(sql)) : [];
  const misfiltered = equatesUnhashable(nodes, !!reads.mounts) || (reads.foreignFloats && ordersFloats(nodes));
  return {
    skip: [
      ...(misfiltered ? filterShortcuts : []),
      ...(reads.history && mayCopyScans(nodes) ? ["cte_inlining"] : []),
      ...unsoundFor(nodes),
    ],
    unlessRescaled: tablesComparedAsDecimals(nodes),
    edits: [...edits, ...frames],
    refusal: refusalOf(nodes),
  };
}

function sourceOf(text: string): Source {
  return { text, tokens: tokenize(text).filter(({ kind }) => kind !== "comment") };
}

function clauseWraps(sql: string): Wrap[] {
  const source = sourceOf(sql);
  return [...tagPartitions(source), ...failUndecidedRows(source)];
}

/** The edits, with the plan in which the detours among them are taken. A detour that doesn't fit is left out. */
async function takeDetours(sql: string, nodes: TreeNode[], clauses: Wrap[], bind: Bind) {
  let taken = { edits: wrapping(clauses), nodes };
  const wanted = [...detoursIn(nodes).values()];
  if (wanted.length === 0) return taken;

  const source = sourceOf(sql);
  const placed = await placeDetours(source, wanted, bind);
  // An expression without an alias is named by its text, and a whole row as a struct would show the new name.
  const fields = fieldNamesIn(nodes);
  const attempt = async (wraps: Wrap[]): Promise<void> => {
    const edits = [...wrapping([...clauses, ...wraps]), ...placed.names];
    const bound = await bind(edited(sql, edits));
    if (bound && ![...fieldNamesIn(bound.nodes).difference(fields)].some((name) => name.includes("(")))
      taken = { edits, nodes: bound.nodes };
  };
  if (placed.wraps.length > 0) await attempt(placed.wraps);
  const around = wrapInsertedQuery(source, taken.nodes);
  if (around.length > 0) await attempt([...around, ...placed.wraps]);
  return taken;
}

function fieldNamesIn(nodes: TreeNode[]): Set<string> {
  return new Set(nodes.flatMap(({ child_types = [] }) => child_types.map(({ first = "" }: TreeNode) => first)));
}
