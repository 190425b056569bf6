/**
 * Postgres finds a table's columns by an index, and so lists them in order unasked. Clients have come to rely on that,
 * but the engine's joins shuffle rows. Pure.
 */
import { routines } from "./routines/index.ts";
import type { Call, From, Query } from "./syntax/tree.ts";

const byPlace = ["attrelid", "attnum"];
const orders = new Map([
  ["pg_attribute", byPlace],
  ["pg_catalog.pg_attribute", byPlace],
  ["information_schema.columns", ["table_schema", "table_name", "ordinal_position"]],
]);

/** Gives an ORDER BY to a plain listing of columns that has none. Any other query stays as it is. */
export function withImpliedOrder(query: Query): Query {
  const { body, ctes, orderBy } = query;
  if (body.kind !== "select" || orderBy.length > 0 || ctes.some(({ name }) => orders.has(name))) return query;
  const table = body.from
    .flatMap(tablesIn)
    .find(({ parts, alias }) => orders.has(parts.join(".")) && alias.columns.length === 0);
  const isPlain = !body.distinct && body.distinctOn.length === 0 && body.groupBy.length === 0 && !body.having;
  if (!table || !isPlain || mayAggregate(body.items)) return query;
  const { at, parts, alias } = table;
  const own = alias.name ? [alias.name] : parts.slice(-1);
  const keys = orders.get(parts.join(".")) ?? [];
  return {
    ...query,
    orderBy: keys.map((name) => ({
      key: { kind: "column", at, parts: [...own, name] },
      descending: false,
      nullsFirst: false,
    })),
  };
}

function tablesIn(from: From): (From & { kind: "table" })[] {
  if (from.kind !== "join") return from.kind === "table" ? [from] : [];
  return [from.left, ...(/^(SEMI|ANTI)/.test(from.words) ? [] : [from.right])].flatMap(tablesIn);
}

/** Subqueries count too, since an aggregate in one can belong to the outer query. */
function mayAggregate(node: unknown): boolean {
  if (typeof node !== "object" || !node) return false;
  const { kind, name = "", isOperator } = node as Partial<Call>;
  const isScalar = isOperator || name === "nullif" || routines.get(name)?.every((form) => form.kind === "scalar");
  return (kind === "call" && !isScalar) || Object.values(node).some(mayAggregate);
}
