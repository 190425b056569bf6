/** Tells from a bound plan whether its result could change with the engine's time zone. When in doubt, it could. */
import type { TreeNode } from "./tree.ts";

/** They look at the local clock, whatever their types. */
const local = /^(age|current_(date|time|localtime|localtimestamp)|get_current_time|localtime(stamp)?|today)$/;

/** They only make, move or compare instants, or are given their zone. */
const absolute = new Set(
  `now get_current_timestamp current_timestamp transaction_timestamp to_timestamp epoch epoch_ms epoch_us min max first last
  any_value arg_min arg_max arg_min_null arg_max_null count list array_agg least greatest isfinite isinf list_value
  list_extract array_extract struct_pack struct_extract row`.split(/\s+/),
);

const withOffset = /^\d{4}-\d\d-\d\d[ T]\d\d:\d\d(:[\d.]+)?(Z|[-+]\d\d(:?\d\d)?)$/;

/** The binder has already computed a table function's arguments and a LIMIT, so only the text shows what went into them. */
const instants = /\b(now|today|current_(date|time\w*|local\w+)|localtime\w*|timestamptz|to_timestamp|strptime)\b/i;

export function dependsOnZone(sql: string, plans: TreeNode[]): boolean {
  const mayBeFolded = instants.test(sql);
  const depends = (node: TreeNode): boolean =>
    (node.expression_class
      ? usesZone(node)
      : /^LOGICAL_(GET|LIMIT)$/.test(node.type) && (mayBeFolded || givesInstants(node))) ||
    Object.values(node).some((part) => part instanceof Object && depends(part));
  return plans.some(depends);
}

const isZoned = (type: unknown): boolean => /WITH TIME ZONE|VARIANT/.test(JSON.stringify(type ?? ""));

const typeOf = (node: TreeNode): unknown => node.return_type ?? node.value?.type;

const givesInstants = (node: TreeNode): boolean => isZoned(node.returned_types);

function usesZone(node: TreeNode): boolean {
  const { name, child, children = [] } = node;
  if (node.expression_class === "BOUND_CAST") {
    const [from, to] = [typeOf(child), typeOf(node)];
    const isInstant = node.return_type.id === "TIMESTAMP WITH TIME ZONE" && withOffset.test(child.value?.value);
    const isSame = child.value?.is_null || isInstant || JSON.stringify(from) === JSON.stringify(to);
    return !isSame && isZoned([from, to]);
  }
  if (!name || absolute.has(name) || (name === "timezone" && children.length === 2)) return false;
  return local.test(name) || isZoned([node, ...children].map(typeOf));
}
