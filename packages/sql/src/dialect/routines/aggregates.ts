/** Aggregates and window functions. */
import { coerce, intervalFrom } from "../casts.ts";
import { intervalParts } from "../output.ts";
import { arrayOf, decimal, float8, isQuotient, quotient, type Type, unsupported } from "../types.ts";
import { fill, runtime, type Value } from "../values.ts";
import { asJson, jsonOf, keyOf, listed } from "./json.ts";
import { each, forms, type Invocation, type Routine, typed } from "./routine.ts";

const aggregate = (signature: string, sql?: Routine["sql"]): Routine[] => forms("aggregate", signature, sql);
const window = (signature: string, sql?: Routine["sql"]): Routine[] => forms("window", signature, sql);

/** The engine has no sum of intervals. */
const intervalSum = `to_months(CAST(@sum(year($1) * 12 + month($1)) AS INTEGER)) + to_days(CAST(@sum(day($1)) AS INTEGER))
  + to_microseconds(CAST(@sum(hour($1) * 3600000000 + minute($1) * 60000000 + microsecond($1)) AS BIGINT))`;

const spreads = {
  stddev: "stddev_samp",
  stddev_samp: "stddev_samp",
  stddev_pop: "stddev_pop",
  variance: "var_samp",
  var_samp: "var_samp",
  var_pop: "var_pop",
};
const pairs = "@regr_count($1, $2)";
const unlessFlat = (sql: string, ...sums: string[]): string =>
  `CASE WHEN ${sums.map((sum) => `@${sum}($1, $2) <> 0`).join(" AND ")} THEN ${sql} END`;

export interface AggregateInvocation extends Invocation {
  /** Fills the template's `@name(…)` calls. */
  aggregated(template: string, ...args: string[]): string;
}

const withCalls = (make: (call: AggregateInvocation) => Value): Routine["sql"] => make as Routine["sql"];
const argumentOf = ({ args }: Invocation, index = 0): Value => args[index] as Value;

function jsonAggregate(type: string, isObject: boolean): Routine["sql"] {
  return withCalls((call) => {
    const value = argumentOf(call, isObject ? 1 : 0);
    const json = `coalesce(${jsonOf(value, call)}, 'null')`;
    const items = call.aggregated(
      "@list($1)",
      isObject ? `${keyOf(argumentOf(call), call)} || ' : ' || ${json}` : json,
    );
    const separator = !isObject && (value.fields || value.type.element) ? ", \n " : ", ";
    return asJson(
      isObject ? listed("{ ", "$1", separator, " }", items) : listed("[", "$1", separator, "]", items),
      type,
    );
  });
}

function percentile(isContinuous: boolean): Routine["sql"] {
  return withCalls((call) => {
    const [fraction, { sql, type }] = call.args as [Value, Value];
    if (fraction.text === undefined) throw unsupported("A percentile's fraction must be a constant.");
    const at = (part: string): string => {
      const place = `(${part} * (len($1) - 1))`;
      const [low, high] = [`$1[CAST(floor(${place}) AS BIGINT) + 1]`, `$1[CAST(ceil(${place}) AS BIGINT) + 1]`];
      const chosen = isContinuous
        ? `CASE WHEN floor(${place}) = ${place} THEN ${low} ELSE ${low} + (${high} - ${low}) * (${place} - floor(${place})) END`
        : `$1[greatest(CAST(ceil(${part} * len($1)) AS BIGINT), 1)]`;
      return `CASE WHEN ${part} NOT BETWEEN 0 AND 1 THEN error('percentile value is not between 0 and 1') WHEN ${part} IS NOT NULL AND len($1) > 0 THEN ${chosen} END`;
    };
    const values = call.aggregated("list_filter(@list($1), lambda __e: __e IS NOT NULL)", sql);
    if (!fraction.type.element)
      return typed(
        fill(`list_transform([$1], lambda __l: ${at("$2").replaceAll("$1", "__l")})[1]`, values, fraction.sql),
        type,
      );
    return typed(
      fill(
        `list_transform([$1], lambda __l: CASE WHEN len(__l) > 0 THEN list_transform($2, lambda __p: ${at("__p").replaceAll("$1", "__l")}) END)[1]`,
        values,
        fraction.sql,
      ),
      arrayOf(type),
    );
  });
}

const approximately = (template: string): Routine["sql"] =>
  withCalls((call) => ({ sql: call.aggregated(template, argumentOf(call).sql), type: quotient, isRaw: true }));

export const aggregateRoutines: Routine[] = [
  ...aggregate("count() int8", "@count(*)"),
  ...aggregate("count(any) int8"),
  ...each("int2 int4", (T) => aggregate(`sum(${T}) int8`, "@sum($1)")),
  ...each("float4 float8", (T) => aggregate(`sum(${T}) ${T}`, "@sum($1)")),
  ...each("int8 numeric", (T) =>
    aggregate(
      `sum(${T}) numeric`,
      withCalls((call) => {
        const { sql, type: given } = argumentOf(call);
        const type: Type = isQuotient(given) ? quotient : decimal(given.scale ?? 0, given.varies);
        return { sql: `CAST(${call.aggregated("@sum($1)", sql)} AS ${type.engine})`, type, isRaw: isQuotient(given) };
      }),
    ),
  ),
  ...aggregate("sum(interval) interval", intervalSum),
  ...each("int2 int4 int8 numeric", (T) => aggregate(`avg(${T}) numeric`, approximately("@avg($1)"))),
  ...aggregate("avg(float8) float8"),
  ...aggregate(
    "avg(interval) interval",
    withCalls((call) => {
      const { sql, type } = argumentOf(call);
      return typed(
        intervalFrom(
          runtime(
            "interval_over",
            intervalParts(call.aggregated(intervalSum, sql)),
            call.aggregated("@count($1)", sql),
          ),
        ),
        type,
      );
    }),
  ),
  ...aggregate("min max(element) element"),
  ...aggregate("bool_and bool_or(bool) bool"),
  ...aggregate("every(bool) bool", "@bool_and($1)"),
  ...each("int2 int4 int8", (T) => aggregate(`bit_and bit_or bit_xor(${T}) ${T}`)),
  ...aggregate("array_agg(element) array", "@list($1)"),
  ...aggregate("string_agg(text, text) text", ({ args }) =>
    args[1]?.text === null ? "@string_agg($1, '')" : "@string_agg($1, $2)",
  ),
  ...each("json jsonb", (T) => [
    ...aggregate(`${T}_agg(any) ${T}`, jsonAggregate(T, false)),
    ...aggregate(`${T}_object_agg(any, any) ${T}`, jsonAggregate(T, true)),
  ]),
  ...Object.entries(spreads).flatMap(([name, own]) => [
    ...aggregate(`${name}(float8) float8`, `@${own}($1)`),
    ...each("int2 int4 int8 numeric", (T) =>
      aggregate(
        `${name}(${T}) numeric`,
        withCalls((call) => ({
          sql: call.aggregated(`@${own}($1)`, coerce(argumentOf(call), float8, call).sql),
          type: quotient,
          isRaw: true,
        })),
      ),
    ),
  ]),
  ...aggregate("covar_pop covar_samp regr_avgx regr_avgy regr_sxx regr_syy regr_sxy(float8, float8) float8"),
  ...aggregate("regr_count(float8, float8) int8", `coalesce(${pairs}, 0)`),
  ...aggregate("corr(float8, float8) float8", unlessFlat("@corr($1, $2)", "regr_sxx", "regr_syy")),
  ...["regr_slope", "regr_intercept", "regr_r2"].flatMap((name) =>
    aggregate(`${name}(float8, float8) float8`, unlessFlat(`@${name}($1, $2)`, "regr_sxx")),
  ),
  ...each("float8 _float8", (T) => [
    ...aggregate(`percentile_cont(${T}, float8) ${T}`, percentile(true)),
    ...aggregate(`percentile_disc(${T}, element) ${T === "float8" ? "element" : "array"}`, percentile(false)),
  ]),
  ...aggregate("mode(element) element"),

  ...window("row_number rank dense_rank() int8"),
  ...window("percent_rank cume_dist() float8"),
  ...window("ntile(int4) int4"),
  ...["element", "element, int4", "element, int4, element"].flatMap((takes) => window(`lag lead(${takes}) element`)),
  ...window("first_value last_value(element) element"),
  ...window(
    "nth_value(element, int4) element",
    "@nth_value($1, CASE WHEN $2 <= 0 THEN error('argument of nth_value must be greater than zero') ELSE $2 END)",
  ),
];
