/** `printf` lets an integer through a float's conversion if that has a thousands separator, and then garbles it. */
import { quoteValue } from "@lakehouse/sql";
import type { TreeNode } from "../tree.ts";
import { constantOf, typeOf } from "./plan-nodes.ts";
import type { Detour } from "./templates.ts";

const conversions = /%[^a-z%]*[a-z%]/gi;
const unmendable = "%\0";

/** The format in which such an integer is printed as one, and its zeros are plain text. */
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

/** With a width or a flag, no other format gives the same text. */
export function garblesInteger(call: TreeNode): boolean {
  return !!mended(call)?.includes(unmendable);
}
