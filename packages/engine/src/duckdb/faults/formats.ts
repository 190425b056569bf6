/** `printf` lets an integer through a float's conversion if that has a thousands separator, and then garbles it. */
import { quoteValue } from "@lakehouse/sql/quote";
import type { TreeNode } from "../tree.ts";
import { constantOf, typeOf } from "./plan-nodes.ts";
import type { Detour } from "./templates.ts";

const conversions = /%[^a-z%]*[a-z%]/gi;

/** Gives the call another format, in which such an integer is printed as one, and its zeros are plain text. */
export function printfDetour({ children: [first, ...values] }: TreeNode): Detour | undefined {
  const format = constantOf(first);
  // With `$` or `*`, conversions and values don't pair off in order.
  if (typeof format !== "string" || /%\d+\$|%[^a-z%]*\*|…/i.test(format)) return undefined;
  const mended = format.replace(conversions, (conversion) => {
    if (conversion === "%%") return conversion;
    const isInteger = /INT$/.test(typeOf(values.shift()) ?? "");
    const [float, places = "6"] = /^%,(?:\.(\d\d?))?f$/.exec(conversion) ?? [];
    if (!float || !isInteger) return conversion;
    return Number(places) > 0 ? `%,d.${"0".repeat(Number(places))}` : "%,d";
  });
  return mended === format ? undefined : { at: ["printf"], operand: `coalesce(${quoteValue(mended)}, …)` };
}
