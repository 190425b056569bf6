/** `printf` garbles an integer that is given to a float conversion with a thousands separator, such as `%,.2f`. */
import { quoteValue } from "@lakehouse/sql";
import type { TreeNode } from "../tree.ts";
import { constantOf, typeOf } from "./plan-nodes.ts";
import type { Detour } from "./templates.ts";

const conversions = /%[^a-z%]*[a-z%]/gi;
const unmendable = "%\0";

/** The format with `%,d` for each such integer, and its decimal zeros as literal text. */
function mended({ children: [first, ...values] }: TreeNode): string | undefined {
  const format = constantOf(first);
  // With `$` or `*`, conversions and values don't pair off in order.
  if (typeof format !== "string" || /%\d+\$|%[^a-z%]*\*/i.test(format)) return undefined;
  return format.replace(conversions, (conversion) => {
    if (conversion === "%%") return conversion;
    const isInteger = /INT$/.test(typeOf(values.shift()) ?? "");
    if (!isInteger || !/,.*f$/.test(conversion)) return conversion;
    const [plain, places = "6"] = /^%,(?:\.(\d\d?))?f$/.exec(conversion) ?? [];
    if (!plain) return unmendable;
    return Number(places) > 0 ? `%,d.${"0".repeat(Number(places))}` : "%,d";
  });
}

export function printfDetour(call: TreeNode): Detour | undefined {
  const format = mended(call);
  if (format === undefined || format === constantOf(call.children[0]) || garblesInteger(call)) return undefined;
  return { at: ["printf"], operand: `(list_reverse([…, ${quoteValue(format)}])[1])` };
}

/** Whether the conversion has a width or a flag, so that no other format gives the same text. */
export function garblesInteger(call: TreeNode): boolean {
  return !!mended(call)?.includes(unmendable);
}
