/** The types that a statement may name, and intervals. */
import { is } from "../tokens.ts";
import { sparkName } from "./quote.ts";
import { spaced, type Walk } from "./walk.ts";

const scalars =
  `boolean tinyint byte smallint short int integer bigint long float real double decimal dec numeric string
  varchar char binary date timestamp timestamp_ntz timestamp_ltz`.split(/\s+/);
const units = "year month week day hour minute second millisecond microsecond"
  .split(" ")
  .flatMap((unit) => [unit, `${unit}s`]);

export function dataType(walk: Walk): string {
  if (walk.accept("interval")) return `INTERVAL ${unitRange(walk)}`;
  const container = walk.take("array", "map", "struct");
  if (container) {
    const member = (): string => (container === "STRUCT" ? structField(walk) : dataType(walk));
    return walk.nested(() => spaced(container, walk.need("<"), walk.commas(member), walk.need(">")));
  }
  const name = walk.take(...scalars);
  if (!name) throw walk.refuse("The guard for Spark doesn't know this type.");
  return name + (walk.sees("(") ? walk.brackets(() => walk.commas(() => walk.literal("number"))) : "");
}

function structField(walk: Walk): string {
  const name = sparkName(walk.identifier());
  walk.accept(":");
  return `${name}: ${dataType(walk)}`;
}

function unitRange(walk: Walk): string {
  const first = walk.take(...units);
  if (!first) throw walk.unexpected("a unit such as DAY");
  return spaced(
    first,
    walk.clause("to", () => walk.need(...units)),
  );
}

/** Undefined if none comes next: a column may be named `interval`. */
export function intervalLiteral(walk: Walk): string | undefined {
  const seesAmount = (ahead: number): boolean => {
    const at = ahead + (is(walk.peek(ahead), "-", "+") ? 1 : 0);
    return ["number", "string"].includes(walk.peek(at)?.kind ?? "") && is(walk.peek(at + 1), ...units);
  };
  if (!walk.sees("interval") || !(seesAmount(1) || walk.peek(1)?.kind === "string")) return undefined;
  const parts = [walk.need("interval")];
  if (!seesAmount(0)) parts.push(walk.text());
  while (seesAmount(0)) {
    const sign = walk.take("-", "+");
    parts.push(spaced(sign, walk.peek()?.kind === "number" ? walk.literal("number") : walk.text(), unitRange(walk)));
  }
  return parts.join(" ");
}
