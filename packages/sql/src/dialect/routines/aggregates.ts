/** Aggregates and window functions. */
import { exact, intervalFrom } from "../casts.ts";
import { intervalParts } from "../output.ts";
import { arrayOf, decimal, isQuotient, quotient, type Type, unsupported } from "../types.ts";
import { fail, fill, runtime, type Value } from "../values.ts";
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

/** Postgres fails where a sum, or a sum of squares, overflows. The engine would give an infinity or NaN. */
const below = (limit: string, isCounted: string, sql: string, value = "abs($1)"): string =>
  `CASE WHEN @bool_or(${value} >= ${limit} AND ${isCounted}) THEN ${fail(`value out of range: this aggregate takes floats below ${limit}`)} ELSE ${sql} END`;
const ofPairs = (name: string, sql: string): Routine[] =>
  aggregate(`${name}(float8, float8) float8`, below("1e150", "true", sql, "abs($1) + abs($2)"));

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

/** A numeric as whole numbers whose products can be summed, each with the decimal places that it stands for. */
function limbsOf({ sql, type: { scale = 0 } }: Value): [string, number][] {
  const wide = `CAST(${sql} AS DECIMAL(38,${scale}))`;
  if (scale <= 6) return [[`CAST(${wide} * ${10 ** scale} AS HUGEINT)`, scale]];
  const places = [0, 9, 18, 27].filter((each) => each < scale + 9);
  let rest = wide;
  return places.map((each) => {
    const limb = `CAST(trunc(${rest}) AS HUGEINT)`;
    rest = `(${rest} % 1 * 1000000000)`;
    return [limb, each];
  });
}

/** The engine's own works in floats, which lose the digits of values that lie close together. */
function exactSpread(name: string): Routine["sql"] {
  return withCalls((call) => {
    const value = exact(argumentOf(call));
    const limbs = limbsOf(value);
    const squares = limbs.flatMap(([a, first], at) =>
      limbs
        .slice(at)
        .map(
          ([b, second], apart) =>
            `${call.aggregated(`@sum($1 * $2) * ${apart ? 2 : 1}`, a, b)} || 'e-${first + second}'`,
        ),
    );
    const [count, sum] = ["@count($1)", "@sum($1)"].map((template) => call.aggregated(template, value.sql)) as [
      string,
      string,
    ];
    const places = String(value.type.varies ? 0 : 2 * (value.type.scale ?? 0));
    return {
      sql: `CAST(${runtime("spread", `'${name}'`, places, count, sum, ...squares)} AS DOUBLE)`,
      type: quotient,
      isRaw: true,
    };
  });
}

const floatSpread = (name: string): string =>
  `CASE WHEN abs(@avg($1)) > 1e7 * nullif(@stddev_pop($1), 0) THEN ${fail("These floats lie too close together for their spread to be worked out. Cast them to numeric.")}
   ELSE ${below("1e150", "true", `@${name}($1)`)} END`;

export const aggregateRoutines: Routine[] = [
  ...aggregate("count() int8", "@count(*)"),
  ...aggregate("count(any) int8"),
  ...each("int2 int4", (T) => aggregate(`sum(${T}) int8`, "@sum($1)")),
  ...each("float4 float8", (T) =>
    aggregate(`sum(${T}) ${T}`, below(T === "float4" ? "1e37" : "1e300", "isfinite($1)", "@sum($1)")),
  ),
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
  ...aggregate("avg(float8) float8", below("1e150", "isfinite($1)", "@avg($1)")),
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
    ...aggregate(`${name}(float8) float8`, floatSpread(own)),
    ...each("int2 int4 int8 numeric", (T) => aggregate(`${name}(${T}) numeric`, exactSpread(own))),
  ]),
  ..."covar_pop covar_samp regr_avgx regr_avgy regr_sxx regr_syy regr_sxy"
    .split(" ")
    .flatMap((name) => ofPairs(name, `@${name}($1, $2)`)),
  ...aggregate("regr_count(float8, float8) int8", `coalesce(${pairs}, 0)`),
  ...ofPairs("corr", unlessFlat("@corr($1, $2)", "regr_sxx", "regr_syy")),
  ...["regr_slope", "regr_intercept", "regr_r2"].flatMap((name) =>
    ofPairs(name, unlessFlat(`@${name}($1, $2)`, "regr_sxx")),
  ),
  ...each("float8 _float8", (T) => [
    ...aggregate(`percentile_cont(${T}, float8) ${T}`, percentile(true)),
    ...aggregate(`percentile_disc(${T}, element) ${T === "float8" ? "element" : "array"}`, percentile(false)),
  ]),
  ...aggregate("mode(element) element"),

  ...window("row_number rank dense_rank() int8"),
  ...window("percent_rank cume_dist() float8"),
  ...window("ntile(int4) int4", ({ args }) => {
    if (args[0]?.text === undefined) throw unsupported("ntile takes a constant.");
    return "@ntile($1)";
  }),
  ...["element", "element, int4", "element, int4, element"].flatMap((takes) => window(`lag lead(${takes}) element`)),
  ...window("first_value last_value(element) element"),
  ...window(
    "nth_value(element, int4) element",
    "@nth_value($1, CASE WHEN $2 <= 0 THEN error('argument of nth_value must be greater than zero') ELSE $2 END)",
  ),
];
