/** Dates, times and intervals. The engine computes in UTC, so each step that depends on the session's zone names it. */
import { quoteText } from "../../quote.ts";
import { coerce, intervalFrom } from "../casts.ts";
import { intervalParts, offsetOf, outputOf } from "../output.ts";
import { zoneInValue } from "../runtime/zones.ts";
import { fromLocal, toLocal } from "../time-zones.ts";
import { decimal, float8, isQuotient, mistake, typeCalled, unsupported } from "../types.ts";
import { fail, fill, runtime, type Value } from "../values.ts";
import { each, forms, type Invocation, type Routine, scalar, typed } from "./routine.ts";

const finite = (sql: string, ...args: string[]): string =>
  `CASE WHEN ${args.map((arg) => `isinf(${arg})`).join(" OR ")} THEN ${fail("An infinite date or timestamp has no parts, and can't be subtracted.")} ELSE ${sql} END`;

const timeOf = (interval: string): string =>
  `(hour(${interval}) * 3600000000 + minute(${interval}) * 60000000 + microsecond(${interval}))`;
const viaParts = (name: string, ...others: string[]): string =>
  intervalFrom(runtime(name, intervalParts("$1"), ...others));

/** Months and days pass on the local clock, and the rest in real time. */
function shifted(moment: string, interval: string) {
  return (call: Invocation): string => {
    if (call.timeZone === "UTC") return fromLocal(`${toLocal(moment, call)} + ${interval}`, call);
    const time = `to_microseconds(${timeOf(interval)})`;
    const days = `CASE WHEN ${interval} = ${time} AND day(${interval}) = 0 THEN ${moment} ELSE ${fromLocal(`${toLocal(moment, call)} + (${interval} - ${time})`, call)} END`;
    return `CAST(CAST(${days} AS TIMESTAMP) + ${time} AS TIMESTAMPTZ)`;
  };
}

const synonyms: [RegExp, string][] = [
  [/^(microseconds?|usecs?|us)$/, "microsecond"],
  [/^(milliseconds?|msecs?|ms)$/, "millisecond"],
  [/^(millenni(um|a)|mils?)$/, "millennium"],
  [/^(centur(y|ies)|cent|c)$/, "century"],
  [/^(y|yrs?)$/, "year"],
  [/^mons?$/, "month"],
  [/^(mins?|m)$/, "minute"],
  [/^(secs?|s)$/, "second"],
  [/^(hrs?|h)$/, "hour"],
  [/^d$/, "day"],
];

/** The SQL for the unit that the first argument names. One that varies is chosen by CASE. */
function byUnit(call: Invocation, choices: Record<string, string>, type: string): string {
  const given = call.args[0]?.text;
  const unknown = (unit: string): string => `unit "${unit}" not supported for type ${type}`;
  if (typeof given !== "string") {
    const branches = Object.entries(choices).map(
      ([unit, sql]) => `WHEN lower($1) IN ('${unit}', '${unit}s') THEN ${sql}`,
    );
    return `CASE ${branches.join(" ")} WHEN $1 IS NOT NULL AND $2 IS NOT NULL THEN ${fail(unknown("…"))} END`;
  }
  const unit =
    synonyms.find(([names]) => names.test(given.toLowerCase()))?.[1] ??
    given.toLowerCase().replace(/(?<=(year|month|week|day|hour|minute|second|decade))s$/, "");
  if (!Object.hasOwn(choices, unit)) throw mistake(unknown(given.slice(0, 100)));
  return choices[unit] as string;
}

const places = (units: string, scale: number): string =>
  `CAST(${units} AS DECIMAL(30,0)) * 0.${"0".repeat(scale - 1)}1`;
const scales: Record<string, number> = { second: 6, millisecond: 3, epoch: 6 };

function fieldsOf(type: string, call: Invocation): Record<string, string> {
  const x = type === "timestamptz" ? toLocal("$2", call) : "$2";
  const clock = {
    microsecond: `microsecond(${x})`,
    millisecond: places(`microsecond(${x})`, 3),
    second: places(`microsecond(${x})`, 6),
    minute: `minute(${x})`,
    hour: `hour(${x})`,
  };
  if (type === "time") return { ...clock, epoch: places("epoch_us($2)", 6) };
  if (type === "interval") {
    const epoch = `${places(timeOf("$2"), 6)} + year($2) * 31557600 + month($2) * 2592000 + day($2) * 86400`;
    return {
      ...clock,
      day: "day($2)",
      month: "month($2)",
      year: "year($2)",
      quarter: "month($2) // 3 + 1",
      decade: "year($2) // 10",
      century: "year($2) // 100",
      millennium: "year($2) // 1000",
      epoch,
    };
  }
  // Postgres has no year 0.
  const counted = (year: string): string => `${year} - CAST(${year} < 1 AS INTEGER)`;
  const named = Object.fromEntries(
    ["day", "month", "quarter", "week", "isodow", "century", "millennium"].map((name) => [name, `${name}(${x})`]),
  );
  const calendar = {
    ...named,
    year: counted(`year(${x})`),
    isoyear: counted(`isoyear(${x})`),
    decade: `floor(year(${x}) / 10)`,
    dow: `dayofweek(${x})`,
    doy: `dayofyear(${x})`,
  };
  const offset = offsetOf("$2", call);
  const zone = type === "timestamptz" && {
    timezone: offset,
    timezone_hour: `${offset} // 3600`,
    timezone_minute: `${offset} // 60 % 60`,
  };
  const all =
    type === "date"
      ? { ...calendar, epoch: "CAST(epoch($2) AS BIGINT)" }
      : { ...clock, ...calendar, ...zone, epoch: places("epoch_us($2)", 6) };
  return Object.fromEntries(Object.entries(all).map(([unit, sql]) => [unit, finite(sql, "$2")]));
}

function extract(type: string) {
  return (call: Invocation): Value => {
    const fields = fieldsOf(type, call);
    const sql = byUnit(call, fields, type);
    const unit = Object.keys(fields).find((each) => fields[each] === sql) ?? "epoch";
    const scale = type === "date" ? 0 : (scales[unit] ?? 0);
    const result = decimal(scale, false, scale > 0 ? 38 : 18);
    return typed(`CAST(${filled(sql, call)} AS ${result.engine})`, result);
  };
}

export const filled = (template: string, { args, timeZone }: Invocation): string =>
  fill(template.replaceAll("$zone", quoteText(timeZone)), ...args.map(({ sql }) => sql));

const dayUnits = ["day", "week", "month", "quarter", "year", "decade"];
const clockUnits = ["microsecond", "millisecond", "second", "minute", "hour"];

function truncations(x: string): Record<string, string> {
  const plain = [...clockUnits, ...dayUnits].map((unit) => [unit, `CAST(date_trunc('${unit}', ${x}) AS TIMESTAMP)`]);
  const early = fail("A date before the year 1 can't be cut to its decade, century or millennium.");
  const long = Object.entries({ decade: [10, 0], century: [100, 1], millennium: [1000, 1] }).map(
    ([unit, [years, first]]) => [
      unit,
      `CASE WHEN isinf(${x}) THEN ${x} WHEN year(${x}) < 1 THEN ${early} ELSE CAST(make_date((year(${x}) - ${first}) // ${years} * ${years} + ${first}, 1, 1) AS TIMESTAMP) END`,
    ],
  );
  return Object.fromEntries([...plain, ...long]);
}

/** Within a day the zone's offset is kept, so an hour that a clock repeats stays the one that it was. */
function truncatedInZone(call: Invocation): string {
  const x = toLocal("$2", call);
  const back = ([unit, sql]: [string, string]): [string, string] =>
    call.timeZone === "UTC" || !clockUnits.includes(unit)
      ? [unit, fromLocal(sql, call)]
      : [unit, `CASE WHEN isinf($2) THEN $2 ELSE CAST(CAST($2 AS TIMESTAMP) - (${x} - ${sql}) AS TIMESTAMPTZ) END`];
  return byUnit(call, Object.fromEntries(Object.entries(truncations(x)).map(back)), "timestamp with time zone");
}

function truncatedInterval(call: Invocation): string {
  const months = "(year($2) * 12 + month($2))";
  const byMonths = Object.entries({
    month: 1,
    quarter: 3,
    year: 12,
    decade: 120,
    century: 1200,
    millennium: 12_000,
  }).map(([unit, size]) => [unit, `to_months(${months} // ${size} * ${size})`]);
  const byTime = Object.entries({ microsecond: 1, millisecond: 1e3, second: 1e6, minute: 6e7, hour: 36e8 }).map(
    ([unit, size]) => [unit, `$2 - to_microseconds(${timeOf("$2")} % ${size})`],
  );
  return byUnit(
    call,
    { ...Object.fromEntries([...byMonths, ...byTime]), day: `$2 - to_microseconds(${timeOf("$2")})` },
    "interval",
  );
}

/** As a call in that zone. It must be a constant, since the engine reads some names in another way. */
function inZone(call: Invocation, index: number): Invocation {
  const name = call.args[index]?.text;
  if (name === undefined) throw unsupported("A time zone must be a constant.");
  return { ...call, timeZone: name === null ? "UTC" : zoneInValue(name) };
}

function atZone(type: string, convert: typeof toLocal) {
  return (call: Invocation): Value => {
    if (call.args[0]?.text === undefined)
      return typed(filled(`timezone(${runtime("zone", "$1")}, $2)`, call), typeCalled(type));
    const there = inZone(call, 0);
    return typed(
      filled(call.args[0]?.text === null ? `CAST(NULL AS ${typeCalled(type).engine})` : convert("$2", there), there),
      typeCalled(type),
    );
  };
}

const ageOf = (later: string, earlier: string): string => intervalFrom(runtime("age", later, earlier));
const today = (call: Invocation): string => `CAST(CAST(${toLocal("now()", call)} AS DATE) AS TIMESTAMP)`;
const moment = (x: string, offset: string, zone: string): string =>
  `CASE WHEN isfinite($1) THEN ${runtime("format_moment", `epoch_us(${x})`, "$2", offset, zone)} END`;
const seconds = (sql: string): string => `to_microseconds(CAST(${sql} * 1000000 AS BIGINT))`;
const badField = fail("date/time field value out of range");
const madeDate = `CASE WHEN $1 = 0 THEN ${badField} ELSE make_date($1 + CAST($1 < 0 AS INTEGER), $2, $3) END`;
const madeClock = (hour: string, minute: string, second: string): string =>
  `CASE WHEN ${hour} NOT BETWEEN 0 AND 23 OR ${minute} NOT BETWEEN 0 AND 59 OR NOT (${second} >= 0 AND ${second} < 60) THEN ${badField}
   ELSE to_minutes(${hour} * 60 + ${minute}) + ${seconds(second)} END`;
const madeTimestamp = `(${madeDate}) + ${madeClock("$4", "$5", "$6")}`;
const binned = (x: string, origin: string): string =>
  `CASE WHEN $1 IS NULL OR $2 IS NULL OR $3 IS NULL THEN NULL
   WHEN year($1) <> 0 OR month($1) <> 0 OR epoch_us($1) <= 0 THEN ${fail("A stride must be greater than zero, and have no months or years.")} WHEN isinf(${x}) THEN ${x}
   WHEN isinf(${origin}) THEN ${fail("origin out of range")}
   ELSE ${x} - to_microseconds(((epoch_us(${x}) - epoch_us(${origin})) % epoch_us($1) + epoch_us($1)) % epoch_us($1)) END`;
const ordered = (a: string, b: string): [string, string] => [`least(${a}, ${b})`, `greatest(${a}, ${b})`];
const overlapping = (([start, end], [otherStart, otherEnd]): string =>
  `CASE WHEN $1 IS NULL OR $2 IS NULL OR $3 IS NULL OR $4 IS NULL THEN ${fail("OVERLAPS takes no NULL.")}
   ELSE ${start} = ${otherStart} OR (${start} < ${otherEnd} AND ${otherStart} < ${end}) END`)(
  ordered("$1", "$2"),
  ordered("$3", "$4"),
);

function series(call: Invocation): string {
  const isZoned = call.args[0]?.type.name === "timestamptz";
  const zero = `CASE WHEN $3 = INTERVAL 0 DAY THEN ${fail("step size cannot equal zero")} ELSE $3 END`;
  if (!isZoned) return `generate_series($1, $2, ${zero})`;
  const inUtc = `CAST(generate_series(CAST($1 AS TIMESTAMP), CAST($2 AS TIMESTAMP), ${zero}) AS TIMESTAMPTZ[])`;
  if (call.timeZone === "UTC") return inUtc;
  const onClock = `list_transform(generate_series(${toLocal("$1", call)}, ${toLocal("$2", call)}, ${zero}), lambda __e: ${fromLocal("__e", call)})`;
  return `CASE WHEN $3 = to_microseconds(${timeOf("$3")}) AND day($3) = 0 THEN ${inUtc} WHEN ${timeOf("$3")} = 0 THEN ${onClock}
    WHEN $3 IS NOT NULL THEN ${fail("Outside UTC, a step is either whole days or a time.")} END`;
}

/** The engine's dates reach further than Postgres's. */
function daysLater(sql: string, days: Value | undefined): string {
  if (Math.abs(Number(days?.text)) < 1e6) return sql;
  return `CASE WHEN isfinite(${sql}) AND ${sql} NOT BETWEEN DATE '4714-11-24 (BC)' AND DATE '5874897-12-31' THEN ${fail("date out of range")} ELSE ${sql} END`;
}

export const intervalArguments = ["years", "months", "weeks", "days", "hours", "mins", "secs"];

export const timeRoutines: Routine[] = [
  ...scalar("+(date, int4) date", (call) => daysLater("$1 + $2", call.args[1])),
  ...scalar("+(int4, date) date", (call) => daysLater("$2 + $1", call.args[0])),
  ...scalar("-(date, int4) date", (call) => daysLater("$1 - $2", call.args[1])),
  ...scalar("-(date, date) int4", finite("$1 - $2", "$1", "$2")),
  ...[
    "+(date, time) timestamp",
    "+(time, date) timestamp",
    "+ -(date, interval) timestamp",
    "+(interval, date) timestamp",
  ].flatMap((form) => scalar(form)),
  ...[
    "+ -(timestamp, interval) timestamp",
    "+(interval, timestamp) timestamp",
    "+ -(time, interval) time",
    "+(interval, time) time",
  ].flatMap((form) => scalar(form)),
  ...["+ -(interval, interval) interval", "-(interval) interval"].flatMap((form) => scalar(form)),
  ...scalar("+(timestamptz, interval) timestamptz", shifted("$1", "$2")),
  ...scalar("+(interval, timestamptz) timestamptz", shifted("$2", "$1")),
  ...scalar("-(timestamptz, interval) timestamptz", shifted("$1", "(- $2)")),
  ...each("timestamp timestamptz", (T) =>
    scalar(`-(${T}, ${T}) interval`, "CAST($1 AS TIMESTAMP) - CAST($2 AS TIMESTAMP)"),
  ),
  ...scalar("-(time, time) interval", "to_microseconds(epoch_us($1) - epoch_us($2))"),
  ...[0, 1].flatMap((at) => {
    const [interval, factor] = [`$${at + 1}`, `$${2 - at}`];
    const times = (takes: string): string =>
      `*(${(at === 0 ? ["interval", takes] : [takes, "interval"]).join(", ")}) interval`;
    const general = intervalFrom(runtime("interval_times", intervalParts(interval), factor));
    return [...scalar(times("int4"), `${interval} * CAST(${factor} AS BIGINT)`), ...scalar(times("float8"), general)];
  }),
  ...scalar("/(interval, float8) interval", viaParts("interval_over", "$2")),
  ...["hours", "days", "interval"].flatMap((what) =>
    scalar(`justify_${what}(interval) interval`, viaParts("justify", `'${what}'`)),
  ),
  ...each("date time timestamp timestamptz interval", (T) => scalar(`extract(text, ${T}) numeric`, extract(T))),
  ...each("time timestamp timestamptz interval", (T) =>
    scalar(`date_part(text, ${T}) float8`, (call) => coerce(extract(T)(call), float8, call)),
  ),
  ...scalar("date_part(text, date) float8", ({ args: [unit, date], ...locale }) =>
    coerce(
      extract("timestamp")({
        ...locale,
        args: [unit as Value, coerce(date as Value, typeCalled("timestamp"), locale)],
      }),
      float8,
      locale,
    ),
  ),
  ...scalar("date_trunc(text, timestamp) timestamp", (call) =>
    byUnit(call, truncations("$2"), "timestamp without time zone"),
  ),
  ...scalar("date_trunc(text, timestamptz) timestamptz", truncatedInZone),
  ...scalar("date_trunc(text, timestamptz, text) timestamptz", (call) =>
    typed(filled(truncatedInZone(inZone(call, 2)), inZone(call, 2)), typeCalled("timestamptz")),
  ),
  ...scalar("date_trunc(text, interval) interval", truncatedInterval),
  ...scalar("date_bin(interval, timestamp, timestamp) timestamp", binned("$2", "$3")),
  ...scalar(
    "date_bin(interval, timestamptz, timestamptz) timestamptz",
    `CAST(${binned("CAST($2 AS TIMESTAMP)", "$3")} AS TIMESTAMPTZ)`,
  ),
  ...scalar("timezone(text, timestamptz) timestamp", atZone("timestamp", toLocal)),
  ...scalar("timezone(text, timestamp) timestamptz", atZone("timestamptz", fromLocal)),
  ...scalar("now current_timestamp transaction_timestamp statement_timestamp clock_timestamp() timestamptz", "now()"),
  ...scalar("localtimestamp() timestamp", (call) => toLocal("now()", call)),
  ...scalar("current_date() date", (call) => toLocal("now()", call)),
  ...scalar("localtime() time", (call) => `CAST(${toLocal("now()", call)} AS TIME)`),
  ...scalar("age(timestamp, timestamp) interval", ageOf("$1", "$2")),
  ...scalar("age(timestamptz, timestamptz) interval", (call) => ageOf(toLocal("$1", call), toLocal("$2", call))),
  ...scalar("age(timestamp) interval", (call) => ageOf(today(call), "$1")),
  ...scalar("age(timestamptz) interval", (call) => ageOf(today(call), toLocal("$1", call))),
  ...each("date timestamp timestamptz", (T) => scalar(`isfinite(${T}) bool`)),
  ...scalar("isfinite(interval) bool", "CASE WHEN $1 IS NOT NULL THEN true END"),
  ...each("timestamp timestamptz time", (T) => scalar(`overlaps(${T}, ${T}, ${T}, ${T}) bool`, overlapping)),
  ...scalar("make_date(int4, int4, int4) date", madeDate),
  ...scalar("make_time(int4, int4, float8) time", `TIME '00:00' + ${madeClock("$1", "$2", "$3")}`),
  ...scalar("make_timestamp(int4, int4, int4, int4, int4, float8) timestamp", madeTimestamp),
  ...scalar("make_timestamptz(int4, int4, int4, int4, int4, float8) timestamptz", (call) =>
    fromLocal(madeTimestamp, call),
  ),
  ...scalar("make_timestamptz(int4, int4, int4, int4, int4, float8, text) timestamptz", (call) => {
    // Here, unlike anywhere else, a positive offset lies east.
    if (!/^[a-z]/i.test(call.args[6]?.text ?? ""))
      throw unsupported("make_timestamptz takes a zone's name, as a constant.");
    return fromLocal(madeTimestamp, inZone(call, 6));
  }),
  ...scalar(
    "make_interval(int4, int4, int4, int4, int4, int4, float8) interval",
    `to_years($1) + to_months($2) + to_weeks($3) + to_days($4) + to_hours($5) + to_minutes($6) + ${seconds("$7")}`,
  ),
  ...scalar(
    "to_timestamp(float8) timestamptz",
    `CAST(TIMESTAMP '2000-01-01' + ${seconds("($1 - 946684800)")} AS TIMESTAMPTZ)`,
  ),
  ...scalar("to_timestamp(text, text) timestamptz", (call) =>
    fromLocal(`CAST(${runtime("read_moment", "$1", "$2")} AS TIMESTAMP)`, call),
  ),
  ...scalar("to_date(text, text) date", `CAST(${runtime("read_moment", "$1", "$2")} AS TIMESTAMP)`),
  ...scalar("to_char(timestamp, text) text", moment("$1", "0", "''")),
  ...scalar("to_char(timestamptz, text) text", (call) => moment(toLocal("$1", call), offsetOf("$1", call), "$zone")),
  ...scalar("to_char(interval, text) text", runtime("format_interval", intervalParts("$1"), "$2")),
  ...each("int4 int8 numeric float4 float8", (T) =>
    scalar(`to_char(${T}, text) text`, ({ args: [value, format], ...locale }) => {
      const { sql, type } = value as Value;
      // A float is rounded from its binary value, and shows no more digits than it is sure of.
      const isBinary = T.startsWith("float");
      const digits = isBinary
        ? `printf('%.40e', CAST(${sql} AS DOUBLE))`
        : isQuotient(type)
          ? outputOf({ sql, type }, locale)
          : sql;
      return typed(
        runtime("format_number", digits, format?.sql ?? "", ...(isBinary ? [T === "float4" ? "6" : "15"] : [])),
        typeCalled("text"),
      );
    }),
  ),
  ...scalar("to_number(text, text) numeric", runtime("read_number", "$1", "$2")),
  ...each("timestamp timestamptz", (T) => forms("set", `generate_series(${T}, ${T}, interval) ${T}`, series)),
];
