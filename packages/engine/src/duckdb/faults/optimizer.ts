/** Finds the optimisers that would change a statement's answer. */
import type { TreeNode } from "../tree.ts";
import { conditionsIn, constantOf, nodesIn, readsColumn, spellingOf, typeOf, unwrapped } from "./plan-nodes.ts";
import { comparesWithConstant, filterShortcuts } from "./scans.ts";

/** No statement runs with these. */
export const unsoundOptimizers = ["common_subplan", "top_n_window_elimination", "window_self_join"];

const differences = ["COMPARE_NOTEQUAL", "COMPARE_DISTINCT_FROM"];
const isInequality = (node: TreeNode): boolean => /^COMPARE_(LESS|GREATER)THAN/.test(node.comparison ?? node.type);

/** The optimisers that would go wrong on this plan. */
export function unsoundFor(nodes: TreeNode[]): string[] {
  const misrewritten = nullSafeEqualities(nodes).length + comparedTruncations(nodes).length > 0;
  return [
    ...(correlatesByDifference(nodes) ? ["deliminator"] : []),
    ...(antiJoinsByInequality(nodes) ? ["statistics_propagation"] : []),
    ...(misrewritten || comparesLossyCast(nodes) ? ["expression_rewriter"] : []),
    ...(limitsByCastColumn(nodes) ? ["top_n"] : []),
    ...(groupsByChance(nodes) || distinctAlternatives(nodes).length > 0 ? filterShortcuts : []),
  ];
}

/** Any `<>` between two columns counts, since one of them may be the outer query's. */
function correlatesByDifference(nodes: TreeNode[]): boolean {
  const subqueries = nodes.filter(({ type }) => type === "LOGICAL_DELIM_JOIN").map(({ children }) => children[1]);
  return nodesIn(subqueries).some(
    ({ comparison, type, left, right }) =>
      differences.includes(comparison ?? type) && readsColumn(left) && readsColumn(right),
  );
}

const exactNumber = /^(DECIMAL|U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER)$/;
const nested = /^(LIST|ARRAY|STRUCT|MAP)$/;

/** The rewriter takes these casts off a column, and casts the constant that it is compared with instead. */
function comparesLossyCast(nodes: TreeNode[]): boolean {
  const isLossy = (cast: TreeNode): boolean => {
    const types = [typeOf(cast.child), typeOf(cast)];
    const areAll = (kind: RegExp): boolean => types.every((type) => kind.test(type ?? ""));
    return (areAll(nested) || (cast.try_cast && areAll(exactNumber))) && readsColumn(cast);
  };
  const compared = nodes.filter(comparesWithConstant);
  return nodesIn(compared).some((node) => node.type === "OPERATOR_CAST" && isLossy(node));
}

/** The plan's sort key is only a reference, so any such cast in a projection below ORDER BY … LIMIT counts. */
function limitsByCastColumn(nodes: TreeNode[]): boolean {
  const only = (type: string, among: TreeNode[]): TreeNode[] => among.filter((node) => node.type === type);
  const sorted = nodesIn(only("LOGICAL_ORDER_BY", nodesIn(only("LOGICAL_LIMIT", nodes))));
  const selected = only("LOGICAL_PROJECTION", sorted).flatMap(({ expressions = [] }) => expressions);
  return only("OPERATOR_CAST", selected).some(
    (cast) =>
      unwrapped(cast).type === "BOUND_REF" &&
      (cast.try_cast || [cast, cast.child].every((side) => exactNumber.test(typeOf(side) ?? ""))),
  );
}

function antiJoinsByInequality(nodes: TreeNode[]): boolean {
  return nodes.some(({ join_type, conditions }) => join_type === "ANTI" && conditions?.every(isInequality));
}

function groupsByChance(nodes: TreeNode[]): boolean {
  const keys = nodesIn(nodes.flatMap(({ groups }) => groups ?? []));
  return keys.some(({ name }) => ["random", "uuid", "uuidv4", "uuidv7", "gen_random_uuid"].includes(name));
}

/** The tests that a column `IS DISTINCT FROM` a constant, or `IS NOT TRUE`, among a condition's alternatives. */
export function distinctAlternatives(nodes: TreeNode[]): TreeNode[] {
  const alternatives = [...conditionsIn(nodes)].filter(({ type }) => type === "CONJUNCTION_OR");
  const compares = (column: TreeNode, constant: TreeNode): boolean =>
    unwrapped(column).type === "BOUND_REF" && !readsColumn(constant);
  return nodesIn(alternatives).filter(
    ({ type, left, right }) => type === "COMPARE_DISTINCT_FROM" && (compares(left, right) || compares(right, left)),
  );
}

/** The tests for NULL in `a = b OR (a IS NULL AND b IS NULL)`, where it matters that the whole can be NULL. */
export function nullSafeEqualities(nodes: TreeNode[]): TreeNode[] {
  const conditions = conditionsIn(nodes);
  const spelling = (node: TreeNode): string => spellingOf(unwrapped(node));
  return nodes
    .filter((node) => node.type === "CONJUNCTION_OR" && !conditions.has(node))
    .flatMap(({ children }) => {
      const alternatives = (wanted: string): TreeNode[] => children.filter(({ type }: TreeNode) => type === wanted);
      const equated = alternatives("COMPARE_EQUAL").flatMap(({ left, right }) => [spelling(left), spelling(right)]);
      return alternatives("CONJUNCTION_AND")
        .flatMap((both): TreeNode[] => both.children)
        .filter((test) => test.type === "OPERATOR_IS_NULL" && equated.includes(spelling(test.children[0])));
    });
}

/** The calls of `date_trunc` whose comparison with a constant would lose a NULL or an infinity. */
export function comparedTruncations(nodes: TreeNode[]): TreeNode[] {
  const conditions = conditionsIn(nodes);
  return nodes.flatMap((node) => {
    if (!node.left || !node.right) return [];
    const sides = [node.left, node.right];
    const truncations = sides.map(unwrapped).filter(({ name }) => name === "date_trunc" || name === "datetrunc");
    if (truncations.length === 0 || sides.every(readsColumn)) return [];
    const losesNull = node.type === "COMPARE_NOTEQUAL" || (node.type === "COMPARE_EQUAL" && !conditions.has(node));
    return losesNull || sides.some((side) => /inf/i.test(String(constantOf(side)))) ? truncations : [];
  });
}
