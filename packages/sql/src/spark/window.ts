import { expressions, sortKeys, value } from "./expression.ts";
import { spaced, type Walk } from "./walk.ts";

/** A window's name, or what it is made of. */
export function windowSpecification(walk: Walk): string {
  if (!walk.sees("(")) return walk.column();
  return walk.brackets(() =>
    spaced(
      walk.clause("partition by", expressions),
      walk.clause("order by", sortKeys),
      walk.clause("rows", frame) || walk.clause("range", frame),
    ),
  );
}

function frame(walk: Walk): string {
  return walk.clause("between", () => spaced(bound(walk), walk.need("and"), bound(walk))) || bound(walk);
}

function bound(walk: Walk): string {
  return walk.take("current row") || spaced(walk.take("unbounded") || value(walk), walk.need("preceding", "following"));
}
