/** The functions and operators for text and bytes. */
import { quoteText } from "../../quote.ts";
import { coerce } from "../casts.ts";
import { outputOf } from "../output.ts";
import { text } from "../types.ts";
import { fail, fill, runtime } from "../values.ts";
import { constantIn, each, forms, type Invocation, type Routine, scalar, typed } from "./routine.ts";

const outputs = ({ args, ...locale }: Invocation, from = 0): string[] =>
  args.slice(from).map((arg) => outputOf(arg.type.name === "unknown" ? coerce(arg, text, locale) : arg, locale));
const asText = ({ args, ...locale }: Invocation): string[] =>
  args.map((arg) => coerce(arg, text, locale, "explicit").sql);

/** A start before the first character still counts towards the length. */
function substring(call: Invocation): string {
  const [start, count = "0"] = [constantIn(call, 1), call.args[2] ? (constantIn(call, 2) ?? "-1") : undefined];
  if (Number(start) > 0 && Number(count) >= 0) return call.args[2] ? "substring($1, $2, $3)" : "substring($1, $2)";
  const from = "CASE WHEN $2 < 1 THEN 1 ELSE $2 END";
  if (!call.args[2]) return `substring($1, ${from})`;
  const length = "CASE WHEN $2 >= 1 THEN $3 WHEN $2::BIGINT + $3 < 1 THEN 0 ELSE $2::BIGINT + $3 - 1 END";
  return `CASE WHEN $3 < 0 AND $1 IS NOT NULL AND $2 IS NOT NULL THEN ${fail("negative substring length not allowed")} ELSE substring($1, ${from}, ${length}) END`;
}

const overlay = (count: string): string =>
  `CASE WHEN $3 < 1 AND $1 || $2 IS NOT NULL AND ${count} IS NOT NULL THEN ${fail("negative substring length not allowed")}
   ELSE left($1, $3 - 1) || $2 || substring($1, CASE WHEN $3 + ${count} < 1 THEN 1 ELSE $3 + ${count} END) END`;

const padded = (name: string, fill: string): string =>
  `CASE WHEN $2 < 0 THEN left($1 || ${fill}, 0) WHEN ${fill} = '' THEN left($1, $2) ELSE ${name}($1, $2, ${fill}) END`;

const split =
  "CASE WHEN $1 = '' THEN []::VARCHAR[] WHEN $2 IS NULL THEN string_split($1, '') WHEN $2 = '' AND $1 IS NOT NULL THEN [$1] ELSE string_split($1, $2) END";

export const textRoutines: Routine[] = [
  ...each("text bytea", (T) => scalar(`||(${T}, ${T}) ${T}`)),
  ...["||(text, any) text", "||(any, text) text"].flatMap((form) =>
    scalar(form, (call) => typed(`(${asText(call).join(" || ")})`, text)),
  ),
  ...scalar("concat(any, ...) text", (call) => typed(`concat(${outputs(call).join(", ")})`, text)),
  ...scalar("concat_ws(text, any, ...) text", (call) => typed(`concat_ws(${outputs(call).join(", ")})`, text)),
  ...scalar("format(text) text", runtime("format", "$1", "'[]'")),
  ...scalar("format(text, any, ...) text", (call) =>
    typed(runtime("format", call.args[0]?.sql ?? "", `to_json([${outputs(call, 1).join(", ")}]::VARCHAR[])`), text),
  ),
  ...scalar("length char_length character_length(text) int4", "length($1)"),
  ...scalar("octet_length(text) int4", "strlen($1)"),
  ...scalar("octet_length(bpchar) int4", "strlen($1)"),
  ...scalar("length octet_length(bytea) int4", "octet_length($1)"),
  ...scalar("bit_length ascii(text) int4"),
  ...scalar("chr(int4) text", `CASE WHEN $1 <= 0 THEN ${fail("null character not permitted")} ELSE chr($1) END`),
  ...scalar("lower md5(text) text"),
  ...scalar("md5(bytea) text"),
  ...scalar("upper(text) text", "replace(upper($1), 'ẞ', 'ß')"),
  ...scalar("initcap(text) text", runtime("initcap", "$1")),
  // The engine's own keeps a letter and its accents together.
  ...scalar(
    "reverse(text) text",
    "CASE WHEN regexp_matches($1, '[^ -~]') THEN list_aggregate(list_reverse(string_split($1, '')), 'string_agg', '') ELSE reverse($1) END",
  ),
  ...scalar("left repeat(text, int4) text"),
  // Postgres can't negate the least integer.
  ...scalar("right(text, int4) text", "CASE WHEN $2 = -2147483648 THEN $1 ELSE right($1, $2) END"),
  ...scalar("replace translate(text, text, text) text"),
  ...scalar("strpos position(text, text) int4", "strpos($1, $2)"),
  ...scalar("starts_with ^@(text, text) bool"),
  ...["btrim", "ltrim", "rtrim"].flatMap((name) => [
    ...scalar(`${name}(text) text`, `${name.replace("b", "")}($1, ' ')`),
    ...scalar(`${name}(text, text) text`, `${name.replace("b", "")}($1, $2)`),
  ]),
  ...["lpad", "rpad"].flatMap((name) => [
    ...scalar(`${name}(text, int4) text`, padded(name, "' '")),
    ...scalar(`${name}(text, int4, text) text`, padded(name, "$3")),
  ]),
  ...scalar("substr substring(text, int4) text", substring),
  ...scalar("substr substring(text, int4, int4) text", substring),
  ...scalar("overlay(text, text, int4) text", overlay("CAST(length($2) AS INTEGER)")),
  ...scalar("overlay(text, text, int4, int4) text", overlay("$4")),
  ...scalar(
    "split_part(text, text, int4) text",
    `CASE WHEN $1 IS NULL OR $2 IS NULL OR $3 IS NULL THEN NULL WHEN $3 = 0 THEN ${fail("field position must not be zero")}
     WHEN $2 = '' THEN CASE WHEN abs($3) = 1 THEN $1 ELSE '' END ELSE split_part($1, $2, $3) END`,
  ),
  ...[
    ["text, text", split],
    ["text, text, text", `list_transform(${split}, lambda __e: nullif(__e, $3))`],
  ].flatMap(([takes, sql]) => [
    ...scalar(`string_to_array(${takes}) _text`, sql),
    ...forms("set", `string_to_table(${takes}) text`, sql),
  ]),
  ...scalar("quote_ident(text) text", runtime("quote_ident", "$1")),
  ...scalar("quote_literal(any) text", (call) => typed(runtime("quote_literal", ...asText(call)), text)),
  ...scalar("quote_nullable(any) text", (call) =>
    typed(fill(`coalesce(${runtime("quote_literal", "$1")}, 'NULL')`, ...asText(call)), text),
  ),
  ...scalar("to_hex(int4) text", "lower(to_hex(CAST($1 AS BIGINT) & 4294967295))"),
  ...scalar("to_hex(int8) text", "lower(to_hex($1))"),
  ...scalar("normalize(text) text", "nfc_normalize($1)"),
  ...scalar("encode(bytea, text) text", runtime("encode", "hex($1)", "$2")),
  ...scalar("decode(text, text) bytea", `unhex(${runtime("decode", "$1", "$2")})`),
  ...scalar("sha256(bytea) bytea", "unhex(sha256($1))"),
  ...scalar("convert_to(text, text) bytea", inUtf8("encode($1)")),
  ...scalar("convert_from(bytea, text) text", inUtf8("decode($1)")),
  ...scalar("gen_random_uuid() uuid"),
];

function inUtf8(sql: string): string {
  return `CASE WHEN upper($2) IN (${["UTF8", "UTF-8"].map(quoteText)}) THEN ${sql} WHEN $1 IS NOT NULL AND $2 IS NOT NULL THEN ${fail("The only encoding is UTF8.")} END`;
}
