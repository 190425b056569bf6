/**
 * Works out a query's column lineage from DuckDB's bound plan, before the optimiser has run. There, stars, aliases,
 * macros and implicit casts are all spelt out, so the analysis needs no rule of SQL's scoping. Pure.
 */
import { foldName } from "@lakehouse/sql";
import { isJson, nodesIn, typeOf } from "../faults/plan-nodes.ts";
import type { TreeNode } from "../tree.ts";
import { grouped, pivoted, windowed } from "./aggregates.ts";
import { conjunctsOf, evaluate, readBy } from "./expressions.ts";
import {
  attached,
  carriedBy,
  changed,
  choosing,
  chosenBy,
  constant,
  derived,
  digest,
  distinctUses,
  type Flow,
  merged,
  replaced,
  sourcesOf,
  Unsure,
  uncarried,
  usesOf,
  type Value,
  withChoicesPlaced,
} from "./flow.ts";
import { filtered, joined } from "./joins.ts";
import { markOf, type Trace, type TraceRequest } from "./trace.ts";

/** A CTE is followed again for each mention, so a chain of them can double the work at each link. */
const maxOperators = 50_000;

interface Scope {
  /** By their `table_index`. */
  ctes: Map<number, () => Flow>;
  /** The outer values that the nearest correlated subquery reads. */
  correlated: Value[];
}

/** The plan must have its empty lists, or ROLLUP would lack a set. Undefined if it has anything that the analysis can't follow. */
export function tracePlan(plan: TreeNode, { labels, updated }: Omit<TraceRequest, "sql">): Trace | undefined {
  let operators = 0;
  let scans = 0;

  /** `required` has the positions that a filter above takes only if they are true. */
  function follow(node: TreeNode, scope: Scope, required: number[] = []): Flow {
    const prunes = ["projection_ids", "left_projection_map", "right_projection_map", "projections"];
    if (++operators > maxOperators || node.delim_flipped || prunes.some((name) => node[name]?.length))
      throw new Unsure();
    const { children, ...own } = node;
    const [first, second] = children;
    const input = (): Flow => follow(first, scope);
    switch (node.type) {
      case "LOGICAL_DUMMY_SCAN":
        return { values: [constant()], uses: [], key: [] };
      case "LOGICAL_CHUNK_GET":
        return { values: node.chunk_types.map(() => constant()), uses: [] };
      case "LOGICAL_PROJECTION":
        return projected(resolved(node.expressions, first), input());
      case "LOGICAL_EXPRESSION_GET":
        return listed(node.expressions, input());
      case "LOGICAL_GET":
        return generated(node, first ? input() : { values: [], uses: [] });
      case "LOGICAL_UNNEST": {
        const { values, uses } = input();
        const items = node.expressions.map((list: TreeNode) => evaluate(list, values));
        return { values: [...values, ...items], uses: distinctUses(uses, usesOf(items)) };
      }
      case "LOGICAL_FILTER": {
        const marks = node.expressions.flatMap(conjunctsOf).filter(({ type }: TreeNode) => type === "BOUND_REF");
        const positions = marks.map(({ index }: TreeNode) => index);
        const flow = filtered(follow(first, scope, positions), node.expressions);
        const kept = node.projection_map.map((index: number) => flow.values[index]);
        return kept.length > 0 ? { ...flow, values: kept } : flow;
      }
      case "LOGICAL_ORDER_BY":
      case "LOGICAL_LIMIT":
      case "LOGICAL_SAMPLE":
      case "LOGICAL_DISTINCT": {
        const flow = input();
        const key = node.distinct_targets && readBy(node.distinct_targets, flow.values);
        return { ...chosenBy(flow, readBy(own, flow.values)), key: key ?? flow.key };
      }
      case "LOGICAL_AGGREGATE_AND_GROUP_BY":
        return grouped(node, input());
      case "LOGICAL_WINDOW":
        return windowed(node, input());
      case "LOGICAL_PIVOT":
        return pivoted(node, input());
      case "LOGICAL_CROSS_PRODUCT":
      case "LOGICAL_COMPARISON_JOIN":
      case "LOGICAL_ANY_JOIN":
      case "LOGICAL_ASOF_JOIN":
      case "LOGICAL_POSITIONAL_JOIN":
      case "LOGICAL_DELIM_JOIN": {
        const left = follow(first, scope, required);
        const passed = node.duplicate_eliminated_columns?.map((each: TreeNode) => evaluate(each, left.values));
        const right = follow(second, node.type === "LOGICAL_DELIM_JOIN" ? { ...scope, correlated: passed } : scope);
        return joined(node, left, right, required.includes(left.values.length));
      }
      case "LOGICAL_DELIM_GET": {
        if (scope.correlated.length !== node.chunk_types.length) throw new Unsure();
        const values = scope.correlated.map(uncarried);
        return { values, uses: [], key: values };
      }
      case "LOGICAL_UNION":
        return united(children.map((child: TreeNode) => withChoicesPlaced(follow(child, scope))));
      case "LOGICAL_EXCEPT":
      case "LOGICAL_INTERSECT":
        return compared(input(), follow(second, scope), node.type === "LOGICAL_INTERSECT");
      case "LOGICAL_MATERIALIZED_CTE":
        return follow(
          second,
          defining(scope, node, () => follow(first, scope)),
        );
      case "LOGICAL_RECURSIVE_CTE":
        if (node.key_targets.length > 0) throw new Unsure();
        return recursed(input(), (earlier) =>
          follow(
            second,
            defining(scope, node, () => earlier),
          ),
        );
      case "LOGICAL_CTE_REF": {
        const flow = scope.ctes.get(node.cte_index)?.();
        if (flow?.values.length !== node.chunk_types.length) throw new Unsure();
        return flow as Flow;
      }
      default:
        throw new Unsure();
    }
  }

  function projected(expressions: TreeNode[], flow: Flow): Flow {
    const values = expressions.map((expression) => evaluate(expression, flow.values));
    const marks = expressions.map(({ alias }) => markOf(alias));
    const read = marks[0]?.read;
    if (read === undefined || read >= labels.length) return { ...flow, values };

    const id = `${labels.indexOf(labels[read] ?? "")}.${scans++}`;
    const use = { id, read, chooses: false, grouping: "", isUpdated: read === updated };
    const marked = values.map((value, index) => {
      const { column: given = "", masked = false } = marks[index] ?? {};
      const column = foldName(given);
      const sources = sourcesOf([value, { sources: new Map([[`${read} ${column}`, "copy"]]) }]);
      const carries = new Set(masked ? [] : [...value.carries, `${use.id} ${column}`]);
      // A table's column has no lineage here, and a view's keeps its own formula.
      return changed(value, {
        sources,
        carries,
        formula: value.sources.size ? value.formula : `=${labels[read]}.${column}`,
      });
    });
    const rows = { values: marked, uses: [...flow.uses, use] };
    return read === updated ? { ...replaced(rows, attached(rows)), uses: choosing(rows.uses) } : rows;
  }

  try {
    return traceOf(withChoicesPlaced(follow(plan, { ctes: new Map(), correlated: [] })), outputsOf(plan));
  } catch (error) {
    if (error instanceof Unsure) return undefined;
    throw error;
  }
}

function defining(scope: Scope, { table_index: index }: TreeNode, rows: () => Flow): Scope {
  return { ...scope, ctes: new Map(scope.ctes).set(index, rows) };
}

/** DuckDB leaves the references in a table function's input as it bound them. */
function resolved(expressions: TreeNode[], input: TreeNode): TreeNode[] {
  for (const node of nodesIn(expressions)) {
    if (node.type === "BOUND_COLUMN_REF" && node.binding.table_index === input.table_index)
      Object.assign(node, { type: "BOUND_REF", index: node.binding.column_index });
  }
  return expressions;
}

function listed(rows: TreeNode[][], { values: input, uses }: Flow): Flow {
  return united(rows.map((row) => ({ values: row.map((cell) => uncarried(evaluate(cell, input))), uses })));
}

/** A table function's own columns, and then those of its input that it passes on. */
function generated({ name, column_indexes: columns, projected_input: passed }: TreeNode, input: Flow): Flow {
  if (columns.length === 0) throw new Unsure();
  const given = input.values.filter((_, index) => !passed.includes(index));
  const formula = digest(name, ...given.map((value) => value.formula));
  const values = columns.map(({ index }: TreeNode) => derived("row", given, digest(formula, index)));
  const uses = distinctUses(input.uses, usesOf(given));
  return { values: [...values, ...passed.map((index: number) => input.values[index])], uses };
}

function united(flows: Flow[]): Flow {
  const values = (flows[0] as Flow).values.map((_, index) => {
    const column = flows.map((flow) => flow.values[index] as Value);
    const formulas = [...new Set(column.map(({ formula }) => formula))];
    return merged(column, formulas.length === 1 ? (formulas[0] as string) : digest(formulas));
  });
  return { values, uses: distinctUses(...flows.map(({ uses }) => uses)) };
}

/** EXCEPT and INTERSECT: a row depends only on the right side's rows that equal it. */
function compared(left: Flow, right: Flow, copies: boolean): Flow {
  const values = left.values.map((value, index) => {
    const { carries, sources } = merged([value, right.values[index] as Value], "");
    return changed(value, { carries, ...(copies && { sources }) });
  });
  return chosenBy({ values, uses: distinctUses(left.uses, choosing(right.uses)) }, right.values);
}

/** It repeats until no column gains a source. Each round reads other rows, so nothing is carried. */
function recursed(start: Flow, step: (earlier: Flow) => Flow): Flow {
  const sourcesIn = ({ values }: Flow): string => JSON.stringify(values.map(({ sources }) => [...sources].sort()));
  const loose = ({ values, uses }: Flow): Flow => ({ values: values.map(uncarried), uses });
  for (let rows = loose(start); ; ) {
    const next = loose(united([rows, step(rows)]));
    if (sourcesIn(next) === sourcesIn(rows)) return next;
    rows = next;
  }
}

/** An expression for each column of the result, of which only the type counts. */
function outputsOf(node: TreeNode): TreeNode[] {
  if (node.type === "LOGICAL_PROJECTION") return node.expressions;
  const next = node.children[node.type === "LOGICAL_MATERIALIZED_CTE" ? 1 : 0];
  return next ? outputsOf(next) : [];
}

function traceOf({ values, uses }: Flow, outputs: TreeNode[]): Trace {
  const columns = values.map(({ sources, formula }, index) => ({
    sources: [...sources].map(([source, kind]) => {
      const space = source.indexOf(" ");
      return { read: Number(source.slice(0, space)), column: source.slice(space + 1), kind };
    }),
    formula: formula.startsWith("=") ? undefined : formula,
    isText: typeOf(outputs[index]) === "VARCHAR" && !isJson(outputs[index] ?? {}),
  }));
  const traced = distinctUses(uses, usesOf(values)).map((use) => {
    const pairs = values.flatMap((value, position) => carriedBy(value, use).map((column) => ({ column, position })));
    const carried = [...Map.groupBy(pairs, ({ column }) => column)].map(([column, each]): [string, number[]] => [
      column,
      each.map(({ position }) => position),
    ]);
    return { read: use.read, chooses: use.chooses, among: use.among, carried, grouping: use.grouping };
  });
  return { columns, uses: traced };
}
