/** Arithmetic and the mathematical functions. */
import { coerce, exact, held, settled } from "../casts.ts";
import { failure } from "../runtime/failure.ts";
import { anyNumeric, decimal, float8, isQuotient, quotient, unsupported, wholeDigits } from "../types.ts";
import { fail, fill, type Locale, runtime, type Value } from "../values.ts";
import { each, type Invocation, type Routine, scalar } from "./routine.ts";

const byZero = fail("division by zero");
const overflow = fail("value out of range: overflow");
const underflow = fail("value out of range: underflow");

/** A divisor that is a constant needs no test. */
const divided =
  (sql: string) =>
  ({ args: [dividend, divisor] }: Invocation): string => {
    if (Number(divisor?.text ?? 0) !== 0) return sql;
    // Postgres works constants out first, so it fails even where no row would get there.
    if (divisor?.text && dividend?.text && dividend.text !== "NaN") throw failure("division by zero");
    return `CASE WHEN $2 = 0 AND $1 IS NOT NULL THEN ${byZero} ELSE ${sql} END`;
  };

/** The engine lets a float become infinite or zero, where Postgres fails. */
function checked(sql: string, mayBeInfinite: string, mayBeZero = "true"): string {
  const tiny = mayBeZero === "true" ? "" : ` WHEN ${sql} = 0 AND NOT (${mayBeZero}) THEN ${underflow}`;
  return `CASE WHEN isinf(${sql}) AND NOT (${mayBeInfinite}) THEN ${overflow}${tiny} ELSE ${sql} END`;
}

const eitherInfinite = "isinf($1) OR isinf($2)";

/** A quotient's arithmetic is a float's. It is rounded only at the end. */
function approximate(template: string, { args, ...locale }: Invocation): Value {
  const floats = args.map((arg) => (isQuotient(arg.type) ? arg : coerce(arg, float8, locale)).sql);
  return { sql: fill(template, ...floats), type: quotient, isRaw: true };
}

/** Where a sum cancels, it keeps only the places that its operands are sure of, so that 1001 / 1000.0 - 1 is 0.001. */
const withoutNoise = (sum: string): string =>
  `CASE WHEN abs(${sum}) < abs($1) / 2 THEN round(${sum}, 14 - CAST(floor(log10(greatest(abs($1), abs($2)))) AS INTEGER)) ELSE ${sum} END`;

function exactly(symbol: "+" | "-" | "*" | "%") {
  return (invocation: Invocation): Value => {
    const given = invocation.args as [Value, Value];
    if (symbol !== "%" && given.some(({ type }) => isQuotient(type)))
      return approximate(symbol === "*" ? "$1 * $2" : withoutNoise(`($1 ${symbol} $2)`), invocation);
    const [left, right] = given.map(exact) as [Value, Value];
    const [a = 0, b = 0] = [left.type.scale, right.type.scale];
    if (symbol === "*" && a + b > 24 && (left.type.varies || right.type.varies || a + b > 38))
      return longProduct([left, right], invocation);
    const scale = symbol === "*" ? a + b : Math.max(a, b);
    const [x, y] = [wholeDigits(left.type), wholeDigits(right.type)];
    const type = decimal(
      scale,
      left.type.varies || right.type.varies,
      Math.min((symbol === "*" ? x + y : Math.max(x, y) + 1) + scale, 38),
    );
    // The engine turns a remainder into a float if it could need more digits.
    if (symbol === "%")
      return {
        sql: fill(
          divided("$1 % $2")(invocation),
          ...[left, right].map((arg) => held(arg, decimal(scale), invocation).sql),
        ),
        type,
      };
    return { sql: `(${left.sql} ${symbol} ${right.sql})`, type };
  };
}

/** Two factors of 18 places would leave their product no whole digits, so it is made of their whole and fractional parts. */
function longProduct(factors: Value[], invocation: Invocation): Value {
  const whole = (arg: string): string => `CAST(trunc(${arg}) AS DECIMAL(38,0))`;
  const part = (arg: string): string => `CAST(${arg} - ${whole(arg)} AS DECIMAL(19,18))`;
  const small = `${part("$1")} * ${part("$2")}`;
  const lost = fail(
    "A product of two numerics holds 18 decimal places, and this one has more. Round them, or cast one to float8.",
  );
  const sum = `${whole("$1")} * $2 + ${part("$1")} * ${whole("$2")} + CAST(${small} AS DECIMAL(38,18))`;
  const template = `CASE WHEN round(${small}, 18) <> ${small} THEN ${lost} ELSE ${sum} END`;
  return {
    sql: fill(template, ...factors.map((factor) => held(factor, anyNumeric, invocation).sql)),
    type: anyNumeric,
  };
}

function toPlaces(name: "round" | "trunc" | "ceil" | "floor") {
  return ({ args: [given, wanted] }: Invocation): Value => {
    const value = exact(given as Value);
    if (wanted && wanted.text === undefined)
      return { sql: `CAST(${runtime(name, value.sql, wanted.sql)} AS ${anyNumeric.engine})`, type: anyNumeric };
    const places = Number(wanted?.text ?? 0);
    if (Math.abs(places) > 37) throw unsupported("A numeric has at most 38 digits.");
    const type = decimal(Math.max(places, 0));
    const digits = wanted?.text === null ? ", NULL" : wanted ? `, ${places}` : "";
    return {
      sql: `CAST(${name}(CAST(${value.sql} AS DECIMAL(38,${value.type.scale}))${digits}) AS ${type.engine})`,
      type,
    };
  };
}

const power = `CASE WHEN $1 = 0 AND $2 < 0 THEN ${fail("zero raised to a negative power is undefined")}
  WHEN $1 < 0 AND floor($2) <> $2 THEN ${fail("a negative number raised to a non-integer power yields a complex result")}
  ELSE ${checked("pow($1, $2)", eitherInfinite, `$1 = 0 OR ${eitherInfinite}`)} END`;

const rough = (sql: string): Value => ({ sql, type: quotient, isRaw: true });

/** Near 1, a float has too few digits of the distance from there, so that is taken while the value is exact. */
function logarithm(value: Value, locale: Locale): string {
  const float = coerce(value, float8, locale).sql;
  if (isQuotient(value.type)) return `ln(${float})`;
  const distance = `CAST(CAST(CAST(${value.sql} AS DECIMAL(38,${value.type.scale})) - 1 AS VARCHAR) AS DOUBLE)`;
  return fill("CASE WHEN $1 BETWEEN 0.5 AND 2 THEN 2 * atanh($2 / ($2 + 2)) ELSE ln($1) END", float, distance);
}

/** The whole part and the rest are raised apart, since a float's error in the exponent grows with it. */
function exponential(call: Invocation): Value {
  const [value] = call.args as [Value];
  const rest = isQuotient(value.type) ? value : { ...value, text: undefined, sql: `(${value.sql} % 1)` };
  return approximate(checked("(exp(round($1 - $2 % 1)) * exp($2 % 1))", "false", "false"), {
    ...call,
    args: [value, rest],
  });
}

/** Postgres gives a whole power 16 places, or as many as its base has. A large exponent would magnify the base's error. */
function numericPower(call: Invocation): Value {
  const [base, exponent] = call.args as [Value, Value];
  const raised = `CASE WHEN $1 <= 0 OR ((abs($2) <= 20 OR $1 % 0.5 = 0) AND ($2 % 0.25 = 0 OR abs($2 * $3) <= 20)) THEN ${power}
    WHEN abs($2 * $3) > 20 THEN ${fail("This power of a numeric has fewer than 15 digits that are sure. Cast it to float8.")} ELSE exp($2 * $3) END`;
  const template = `CASE WHEN floor($2) <> $2 OR NOT abs(pow($1, $2)) < 0.1 THEN ${raised}
    WHEN abs($1) < 0.1 AND round($1, 16) <> $1 THEN ${fail("The base of a whole power has at most 16 decimal places.")}
    ELSE round(${raised}, 16) + 0 END`;
  const positive = { ...base, text: undefined, sql: `(CASE WHEN ${base.sql} > 0 THEN ${base.sql} END)` };
  return rough(
    fill(template, ...[base, exponent].map((arg) => coerce(arg, float8, call).sql), logarithm(positive, call)),
  );
}

const transcendental: Record<string, string> = {
  "sqrt |/": "sqrt($1)",
  exp: checked("exp($1)", "isinf($1)", "isinf($1)"),
  ln: "ln($1)",
  "log log10": "log10($1)",
};

const outOfRange = fail("input is out of range");
const inDegrees = (name: string, exactAt: string): string =>
  `CASE WHEN $1 % 30 = 0 AND ${exactAt} THEN round(${name}(radians($1 % 360)) * 2) / 2 + 0 ELSE ${name}(radians($1 % 360)) END`;

function bucket(type: string): string {
  // A quotient that is rounded could reach the end that the value lies just short of.
  const place =
    type === "numeric"
      ? "least(CAST(printf('%.14e', ($1 - $2) * $4 / ($3 - $2)) AS DOUBLE), $4 - 1)"
      : "$4 * ($1 - $2) / ($3 - $2)";
  const isBad = `$4 <= 0 OR $2 = $3${type === "numeric" ? "" : " OR isnan($1) OR NOT isfinite($2) OR NOT isfinite($3)"}`;
  return `CASE WHEN $1 IS NULL OR $2 IS NULL OR $3 IS NULL OR $4 IS NULL THEN NULL
    WHEN ${isBad} THEN ${fail("width_bucket needs a count above zero, and two finite bounds that differ")}
    WHEN CASE WHEN $2 < $3 THEN $1 < $2 ELSE $1 > $2 END THEN 0
    WHEN CASE WHEN $2 < $3 THEN $1 >= $3 ELSE $1 <= $3 END THEN $4 + 1 ELSE floor(${place}) + 1 END`;
}

/** A shift wraps round, as in C. */
function shifted(bits: number, type: string): Routine[] {
  const count = `($2 & ${Math.max(bits, 32) - 1})`;
  const [half, range] = [2n ** BigInt(bits - 1), 2n ** BigInt(bits)];
  return [
    ...scalar(
      `<<(${type}, int4) ${type}`,
      `((CAST($1 AS HUGEINT) * (1::HUGEINT << ${count}) + ${half}) & ${range - 1n}) - ${half}`,
    ),
    ...scalar(`>>(${type}, int4) ${type}`, `CAST($1 AS BIGINT) >> ${count}`),
  ];
}

export const numberRoutines: Routine[] = [
  ...each("int2 int4 int8", (T) => [
    ...scalar(`+ - * & |(${T}, ${T}) ${T}`),
    ...scalar(`/(${T}, ${T}) ${T}`, divided("$1 // $2")),
    ...scalar(`% mod(${T}, ${T}) ${T}`, (call) =>
      divided(
        call.args[1]?.text && call.args[1].text !== "-1" ? "$1 % $2" : "$1 % nullif(abs(CAST($2 AS HUGEINT)), 0)",
      )(call),
    ),
    ...scalar(`#(${T}, ${T}) ${T}`, "xor($1, $2)"),
    ...scalar(`- ~ abs(${T}) ${T}`),
    ...shifted(Number(T[3]) * 8, T),
  ]),
  ...each("int4 int8", (T) => scalar(`gcd lcm(${T}, ${T}) ${T}`)),
  ...each("int2 int4 int8 float4 float8 numeric", (T) => [
    ...scalar(`+(${T}) first`, "$1"),
    ...scalar(`@(${T}) first`, "abs($1)"),
  ]),
  ...each("float4 float8", (T) => [
    ...scalar(`+(${T}, ${T}) ${T}`, checked("($1 + $2)", eitherInfinite)),
    ...scalar(`-(${T}, ${T}) ${T}`, checked("($1 - $2)", eitherInfinite)),
    ...scalar(`*(${T}, ${T}) ${T}`, checked("($1 * $2)", eitherInfinite, "$1 = 0 OR $2 = 0")),
    ...scalar(`/(${T}, ${T}) ${T}`, (call) =>
      divided(checked("($1 / $2)", "isinf($1)", "$1 = 0 OR isinf($2)"))(call).replace(
        "$1 IS NOT NULL",
        "NOT isnan($1)",
      ),
    ),
    ...scalar(`- abs(${T}) ${T}`),
  ]),
  ...scalar("+(numeric, numeric) numeric", exactly("+")),
  ...scalar("-(numeric, numeric) numeric", exactly("-")),
  ...scalar("*(numeric, numeric) numeric", exactly("*")),
  ...scalar("% mod(numeric, numeric) numeric", exactly("%")),
  ...scalar("/(numeric, numeric) numeric", (call) => approximate(divided("$1 / $2")(call), call)),
  ...scalar("div(numeric, numeric) numeric", ({ args, ...locale }) => {
    const operands = args.map(exact);
    const scale = Math.max(...operands.map(({ type }) => type.scale ?? 0));
    const units = operands.map(
      (arg) => `CAST(replace(CAST(${held(arg, decimal(scale), locale).sql} AS VARCHAR), '.', '') AS HUGEINT)`,
    );
    return {
      sql: `CAST(${fill(divided("$1 // $2")({ args, ...locale }), ...units)} AS DECIMAL(38,0))`,
      type: decimal(0),
    };
  }),
  ...scalar("- abs(numeric) first"),
  ...(["round", "trunc"] as const).flatMap((name) => [
    ...scalar(`${name}(numeric) numeric`, toPlaces(name)),
    ...scalar(`${name}(numeric, int4) numeric`, toPlaces(name)),
  ]),
  ...scalar("ceil ceiling(numeric) numeric", toPlaces("ceil")),
  ...scalar("floor(numeric) numeric", toPlaces("floor")),
  ...scalar("sign(numeric) numeric", ({ args }) => ({
    sql: `CAST(sign(${args[0]?.sql}) AS DECIMAL(1,0))`,
    type: decimal(0, false, 1),
  })),
  ...scalar("trim_scale(numeric) numeric", ({ args: [value] }) => ({
    ...settled(value as Value),
    type: { ...(value as Value).type, varies: true },
  })),
  ...scalar("round(float8) float8", "CASE WHEN abs($1 - trunc($1)) = 0.5 THEN 2 * round($1 / 2) ELSE round($1) END"),
  ...scalar("trunc ceil ceiling floor sign cbrt(float8) float8"),
  ...scalar("||/(float8) float8", "cbrt($1)"),
  ...Object.entries(transcendental).flatMap(([names, sql]) => scalar(`${names}(float8) float8`, sql)),
  ...scalar("sqrt(numeric) numeric", (call) => approximate("sqrt($1)", call)),
  ...scalar("exp(numeric) numeric", exponential),
  ...scalar("ln(numeric) numeric", (call) => rough(logarithm(call.args[0] as Value, call))),
  ...scalar("log log10(numeric) numeric", (call) => rough(`(${logarithm(call.args[0] as Value, call)} / ln(10))`)),
  ...scalar("log(numeric, numeric) numeric", (call) =>
    rough(
      fill(
        `CASE WHEN $1 = 0 AND $2 IS NOT NULL THEN ${byZero} ELSE $2 / $1 END`,
        ...call.args.map((arg) => logarithm(arg, call)),
      ),
    ),
  ),
  ...scalar("^ power pow(float8, float8) float8", power),
  ...scalar("^ power pow(numeric, numeric) numeric", numericPower),
  ...scalar("factorial(int8) numeric", ({ args }) => ({
    sql: fill(
      `CASE WHEN $1 < 0 THEN ${fail("factorial of a negative number is undefined")} ELSE CAST(factorial(CAST($1 AS INTEGER)) AS DECIMAL(38,0)) END`,
      args[0]?.sql ?? "",
    ),
    type: decimal(0),
  })),
  ...scalar("pi random() float8"),
  ...scalar("sin cos tan asin acos atan sinh cosh tanh asinh(float8) float8"),
  ...scalar("atan2(float8, float8) float8"),
  ...scalar("cot(float8) float8", "1 / tan($1)"),
  ...scalar("acosh(float8) float8", `CASE WHEN $1 < 1 THEN ${outOfRange} ELSE acosh($1) END`),
  ...scalar("atanh(float8) float8", `CASE WHEN abs($1) > 1 AND NOT isnan($1) THEN ${outOfRange} ELSE atanh($1) END`),
  ...scalar("degrees(float8) float8", checked("($1 / (pi() / 180))", "isinf($1)")),
  ...scalar("radians(float8) float8", checked("($1 * (pi() / 180))", "isinf($1)", "$1 = 0")),
  ...scalar(
    "sind(float8) float8",
    `CASE WHEN isinf($1) THEN ${outOfRange} ELSE ${inDegrees("sin", "abs($1) % 180 NOT IN (60, 120)")} END`,
  ),
  ...scalar(
    "cosd(float8) float8",
    `CASE WHEN isinf($1) THEN ${outOfRange} ELSE ${inDegrees("cos", "abs($1) % 180 NOT IN (30, 150)")} END`,
  ),
  ...each("float8 numeric", (T) => scalar(`width_bucket(${T}, ${T}, ${T}, int4) int4`, bucket(T))),
];
