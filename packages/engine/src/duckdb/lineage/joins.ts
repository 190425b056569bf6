/** The lineage of filters and joins. A subquery is a join by the time that it is bound. */
import { readsColumn } from "../faults/plan-nodes.ts";
import type { TreeNode } from "../tree.ts";
import { conjunctsOf, evaluate, isEquality, readBy } from "./expressions.ts";
import {
  attached,
  changed,
  choosing,
  chosenBy,
  derived,
  digest,
  distinctUses,
  equated,
  type Flow,
  replaced,
  sourcesOf,
  Unsure,
  uncarried,
  usesOf,
  type Value,
} from "./flow.ts";

export function filtered(flow: Flow, conditions: TreeNode[]): Flow {
  return conditions.flatMap(conjunctsOf).reduce(filteredBy, flow);
}

function filteredBy(rows: Flow, condition: TreeNode): Flow {
  const { values, uses } = rows;
  if (isEquality(condition.type)) {
    const { left, right } = condition;
    return equated(rows, evaluate(left, values), evaluate(right, values), !readsColumn(left) || !readsColumn(right));
  }
  // An outer join that keeps only the rows with no match is an anti-join.
  const unmatched = (condition.type === "OPERATOR_IS_NULL" && evaluate(condition.children[0], values).matches) || [];
  const left = uses.flatMap((use) => (unmatched.some(({ id }) => id === use.id) ? choosing([use]) : use));
  return chosenBy({ ...rows, uses: left }, readBy([condition], values));
}

/** `isRequired` says that a filter keeps only the rows whose mark is true, if the join gives one. */
export function joined(node: TreeNode, left: Flow, right: Flow, isRequired: boolean): Flow {
  const conditions = conditionsOf(node, left.values.length);
  const type = node.type === "LOGICAL_POSITIONAL_JOIN" ? "FULL" : (node.join_type ?? "INNER");
  if (type === "INNER") return filtered(product(left, right, equalPairs(conditions, left, right)), conditions);

  const read = readBy(conditions, [...left.values, ...right.values]);
  const pairs = equalPairs(conditions, left, right);
  const looked = distinctUses(right.uses, usesOf(read));
  const chosen = (rows: Flow): Flow => ({ ...rows, uses: distinctUses(rows.uses, choosing(looked)) });
  switch (type) {
    case "SEMI":
    case "ANTI":
      return chosen(tied(left, pairs, type === "SEMI"));
    case "MARK": {
      const rows = tied(left, pairs, isRequired);
      const formula = digest(read.map((value) => value.formula));
      return { ...rows, values: [...rows.values, { ...derived("computed", read, formula), uses: looked }] };
    }
    case "SINGLE":
      return outer(left, { ...right, key: [] }, pairs, read, false);
    case "LEFT":
      return outer(left, right, pairs, read, true);
    case "RIGHT": {
      const swapped = pairs.map((pair) => ({ ...pair, mine: pair.theirs, theirs: pair.mine }));
      const { values, uses } = outer(right, left, swapped, read, true);
      return { values: [...values.slice(right.values.length), ...values.slice(0, right.values.length)], uses };
    }
    case "FULL":
    case "OUTER": {
      const values = [...left.values, ...right.values].map((value) => uncarried(withSourcesOf(value, pairs)));
      return { values, uses: distinctUses(left.uses, looked) };
    }
    default:
      throw new Unsure();
  }
}

/** Each as an expression over both sides' columns. */
function conditionsOf({ conditions = [], condition, predicate }: TreeNode, leftWidth: number): TreeNode[] {
  const shifted = (part: TreeNode): TreeNode =>
    JSON.parse(JSON.stringify(part), (key, each) =>
      key !== "function_data" && each?.type === "BOUND_REF" ? { ...each, index: each.index + leftWidth } : each,
    );
  const compared = conditions.map(({ comparison, left, right }: TreeNode) => ({
    type: comparison,
    left,
    right: shifted(right),
  }));
  return [...compared, ...conjunctsOf(condition), ...conjunctsOf(predicate)];
}

/** Values that a join's condition makes equal: one of the left side, and one of the right. */
interface Pair {
  mine: Value;
  theirs: Value;
  neverNull: boolean;
}

function equalPairs(conditions: TreeNode[], left: Flow, right: Flow): Pair[] {
  const row = [...left.values, ...right.values];
  const within = (part: TreeNode, { values }: Flow): boolean =>
    readBy([part], row).every((value) => values.includes(value));
  return conditions.flatMap(({ type, left: a, right: b }) => {
    if (!isEquality(type)) return [];
    const [mine, theirs] = within(a, left) && within(b, right) ? [a, b] : [b, a];
    if (!within(mine, left) || !within(theirs, right)) return [];
    return { mine: evaluate(mine, row), theirs: evaluate(theirs, row), neverNull: type === "COMPARE_EQUAL" };
  });
}

const isUnique = ({ key }: Flow, equal: Value[]): boolean => !!key?.every((value) => equal.includes(value));

/** A side that gives at most one row for each of the other's only chooses among those, unless its values are taken. */
function product(left: Flow, right: Flow, pairs: Pair[]): Flow {
  const lookedUp = (side: Flow): Flow => ({ ...replaced(side, attached(side)), uses: choosing(side.uses) });
  const both = (a: Flow, b: Flow, key?: Value[]): Flow => ({
    values: [...a.values, ...b.values],
    uses: distinctUses(a.uses, b.uses),
    key,
  });
  const theirs = pairs.map((pair) => pair.theirs);
  if (isUnique(right, theirs)) return both(left, lookedUp(right), left.key);
  const mine = pairs.map((pair) => pair.mine);
  return isUnique(left, mine) ? both(lookedUp(left), right, right.key) : both(left, right);
}

/** Each row of `kept` depends only on the other side's rows that equal it, so its side of a pair carries theirs. */
function tied(kept: Flow, pairs: Pair[], copies: boolean): Flow {
  const replacements = Map.groupBy(pairs, ({ mine }) => mine)
    .entries()
    .map(([value, own]): [Value, Value] => {
      const carries = new Set([value, ...own.map(({ theirs }) => theirs)].flatMap((each) => [...each.carries]));
      return [value, changed(copies ? withSourcesOf(value, own) : value, { carries })];
    });
  return replaced(kept, new Map(replacements));
}

function withSourcesOf(value: Value, pairs: Pair[]): Value {
  const equals = pairs.flatMap(({ mine, theirs }) => (mine === value || theirs === value ? [mine, theirs] : []));
  return changed(value, { sources: sourcesOf([value, ...equals]) });
}

/** The optional side's columns carry nothing, since they are NULL in the rows that had no match. */
function outer(kept: Flow, optional: Flow, pairs: Pair[], read: Value[], copies: boolean): Flow {
  const rows = tied(kept, pairs, copies);
  const looked = distinctUses(optional.uses, usesOf(read));
  const theirs = pairs.map((pair) => pair.theirs);
  const once = isUnique(optional, theirs);
  const values = optional.values.map((value) => ({
    ...uncarried(withSourcesOf(value, pairs)),
    uses: distinctUses(value.uses, looked),
    matches: pairs.some((pair) => pair.theirs === value && pair.neverNull) ? optional.uses : undefined,
  }));
  const all = [...rows.values, ...values];
  return once ? { ...rows, values: all } : { values: all, uses: distinctUses(rows.uses, looked) };
}
