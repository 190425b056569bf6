/** `printf` garbles an integer that is given to a float conversion with a thousands separator, such as `%,.2f`. */
import { quoteValue } from "@lakehouse/sql";
import type { TreeNode } from "../tree.ts";
import { constantOf, typeOf } from "./plan-nodes.ts";
import { type Detour, failIf } from "./templates.ts";

const conversions = /%[^a-z%]*[a-z%]/gi;
const unmendable = "%\0";
const isInteger = (value: TreeNode | undefined): boolean => /INT$/.test(typeOf(value) ?? "");

/** The format with `%,d` for each such integer, and its decimal zeros as literal text. */
function mended({ children: [first, ...values] }: TreeNode): string | undefined {
  const format = constantOf(first);
  // With `$` or `*`, conversions and values don't pair off in order.
  if (typeof format !== "string" || /%\d+\$|%[^a-z%]*\*/i.test(format)) return undefined;
  return format.replace(conversions, (conversion) => {
    if (conversion === "%%") return conversion;
    if (!isInteger(values.shift()) || !/,.*f$/.test(conversion)) return conversion;
    const [plain, places = "6"] = /^%,(?:\.(\d\d?))?f$/.exec(conversion) ?? [];
    if (!plain) return unmendable;
    return Number(places) > 0 ? `%,d.${"0".repeat(Number(places))}` : "%,d";
  });
}

/** For a format whose conversions can't be paired with the values beforehand. */
const withoutSeparatedFloats = failIf(
  "regexp_matches(__v, '%[^a-zA-Z%]*,[^a-zA-Z%]*[fF]')",
  "A format such as %,.2f can garble an integer. Cast the integers to DOUBLE, or write the format as a literal.",
);

export function printfDetour(call: TreeNode): Detour | undefined {
  const format = mended(call);
  const hasInteger = call.children.slice(1).some(isInteger);
  if (format === undefined) return hasInteger ? { at: ["printf"], operand: withoutSeparatedFloats } : undefined;
  if (format === constantOf(call.children[0]) || garblesInteger(call)) return undefined;
  return { at: ["printf"], operand: `(list_reverse([…, ${quoteValue(format)}])[1])`, isRequired: true };
}

/** Whether the conversion has a width or a flag, so that no other format gives the same text. */
export function garblesInteger(call: TreeNode): boolean {
  return !!mended(call)?.includes(unmendable);
}
