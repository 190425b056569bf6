/** Arrays, which have one dimension and start at 1, and the functions that make rows of them. */
import { outputOf } from "../output.ts";
import { type Type, text } from "../types.ts";
import { fail, fill, type Value } from "../values.ts";
import { each, forms, type Invocation, type Routine, scalar, typed } from "./routine.ts";

const first = (sql: string): string => `CASE WHEN $2 = 1 AND len($1) > 0 THEN ${sql} END`;
/** For a template in which `$low` and `$high` are the places of the array's first and last items. */
const bounded =
  (template: string) =>
  ({ args: [array] }: Invocation): string =>
    template
      .replaceAll("$low", array?.type.startsAtZero ? "0" : "1")
      .replaceAll("$high", array?.type.startsAtZero ? "len($$1) - 1" : "len($$1)");
const containing = (whole: string, part: string): string =>
  `CASE WHEN ${whole} IS NOT NULL AND ${part} IS NOT NULL THEN list_count(${part}) = len(${part}) AND list_has_all(${whole}, ${part}) END`;

function joined({ args: [array, ...others], ...locale }: Invocation): Value {
  const item = outputOf({ sql: "__e", type: array?.type.element as Type }, locale);
  const items = `list_filter(list_transform($1, lambda __e: coalesce(${item}, $3)), lambda __t: __t IS NOT NULL)`;
  const template = `CASE WHEN $1 IS NOT NULL AND $2 IS NOT NULL THEN CASE WHEN len(${items}) = 0 THEN '' ELSE list_reduce(${items}, lambda __a, __b: __a || $2 || __b) END END`;
  return typed(fill(template, ...[array as Value, ...others].map(({ sql }) => sql), "NULL"), text);
}

const step = `CASE WHEN $3 = 0 THEN ${fail("step size cannot equal zero")} ELSE $3 END`;

function decimalSeries({ args }: Invocation): Value {
  const scale = Math.max(...[args[0], args[2]].map((arg) => arg?.type.scale ?? (arg ? 18 : 0)));
  const type: Type = {
    name: "numeric",
    engine: `DECIMAL(38,${scale})`,
    scale,
    varies: args.some((arg) => (arg.type.scale ?? 0) !== scale || arg.type.varies),
  };
  const count = `CAST(floor(CAST(printf('%.14e', ($2 - $1) / (${step})) AS DOUBLE)) AS BIGINT)`;
  return typed(
    fill(
      `list_transform(generate_series(0, ${count}), lambda __e: CAST($1 + __e * $3 AS ${type.engine}))`,
      ...args.map(({ sql }) => sql),
      "1",
    ),
    type,
  );
}

export const arrayRoutines: Routine[] = [
  ...scalar(
    "|| array_cat(array, array) array",
    "CASE WHEN $1 IS NOT NULL OR $2 IS NOT NULL THEN list_concat($1, $2) END",
  ),
  ...scalar("|| array_append(array, element) array", "list_concat($1, [$2])"),
  ...scalar("|| array_prepend(element, array) array", "list_concat([$1], $2)"),
  ...scalar("@>(array, array) bool", containing("$1", "$2")),
  ...scalar("<@(array, array) bool", containing("$2", "$1")),
  ...scalar("&&(array, array) bool", "list_has_any($1, $2)"),
  ...scalar("cardinality(array) int4", "len($1)"),
  ...scalar("array_length(array, int4) int4", first("len($1)")),
  ...scalar("array_upper(array, int4) int4", bounded(first("$high"))),
  ...scalar("array_lower(array, int4) int4", bounded(first("$low"))),
  ...scalar("array_ndims(array) int4", "CASE WHEN len($1) > 0 THEN 1 END"),
  ...scalar("array_dims(array) text", "CASE WHEN len($1) > 0 THEN '[1:' || len($1) || ']' END"),
  ...scalar("array_position(array, element) int4", "list_position($1, $2)"),
  ...scalar(
    "array_positions(array, element) _int4",
    "list_filter(list_transform($1, lambda __e, __i: CASE WHEN __e IS NOT DISTINCT FROM $2 THEN __i END), lambda __t: __t > 0)",
  ),
  ...scalar("array_remove(array, element) array", "list_filter($1, lambda __e: __e IS DISTINCT FROM $2)"),
  ...scalar(
    "array_replace(array, element, element) array",
    "list_transform($1, lambda __e: CASE WHEN __e IS NOT DISTINCT FROM $2 THEN $3 ELSE __e END)",
  ),
  ...scalar(
    "trim_array(array, int4) array",
    `CASE WHEN $2 NOT BETWEEN 0 AND len($1) AND $1 IS NOT NULL THEN ${fail("number of elements to trim must be between 0 and the array's length")} ELSE $1[1:len($1) - $2] END`,
  ),
  ...["array, text", "array, text, text"].flatMap((takes) => scalar(`array_to_string(${takes}) text`, joined)),
  ...forms("set", "unnest(array) element", "$1"),
  ...forms(
    "set",
    "generate_subscripts(array, int4) int4",
    bounded(`CAST(${first("generate_series($low, $high)")} AS INTEGER[])`),
  ),
  ...each("int4 int8", (T) => [
    ...forms("set", `generate_series(${T}, ${T}) ${T}`, "generate_series($1, $2)"),
    ...forms("set", `generate_series(${T}, ${T}, ${T}) ${T}`, `generate_series($1, $2, ${step})`),
  ]),
  ...["numeric, numeric", "numeric, numeric, numeric"].flatMap((takes) =>
    forms("set", `generate_series(${takes}) numeric`, decimalSeries),
  ),
];
