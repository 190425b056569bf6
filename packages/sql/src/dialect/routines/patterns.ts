/** LIKE, SIMILAR TO and regular expressions. */
import { quoteText } from "../../quote.ts";
import { unknownConstant } from "../literals.ts";
import { callRuntime } from "../runtime/index.ts";
import { groupCount, toRe2, toRe2Replacement } from "../runtime/patterns.ts";
import { mistake, text, typeCalled, unsupported } from "../types.ts";
import { fail, fill, runtime, type Value } from "../values.ts";
import { constantIn, forms, type Invocation, type Routine, scalar, typed } from "./routine.ts";

/** Works a constant out at once, so that the engine gets a plain pattern, by which it can skip files. */
const folded =
  (name: string) =>
  ({ args }: Invocation): Value =>
    args.every((arg) => arg.text !== undefined)
      ? {
          ...unknownConstant(
            callRuntime(
              name,
              args.map((arg) => arg.text ?? null),
            ),
          ),
          type: text,
        }
      : typed(runtime(name, ...args.map(({ sql }) => sql)), text);

function like(words: string) {
  return (call: Invocation): string => {
    const pattern = constantIn(call, 1);
    if (/(?<!\\)(\\\\)*\\$/.test(pattern ?? "")) throw mistake("LIKE pattern must not end with escape character");
    return `$1 ${words} $2${pattern === undefined || pattern.includes("\\") ? " ESCAPE '\\'" : ""}`;
  };
}

function matches(not: string, given = "") {
  return (call: Invocation): string => {
    const [pattern, flags = given] = [constantIn(call, 1), constantIn(call, 2)];
    if (flags.includes("g")) throw mistake('This function does not support the "global" option.');
    const isKnown = pattern !== undefined && (!call.args[2] || constantIn(call, 2) !== undefined);
    const regex = isKnown
      ? quoteText(toRe2(pattern, flags, false))
      : runtime("regex", "$2", call.args[2] ? "$3" : `'${given}'`, "'tests'");
    return fillFirst(`${not}regexp_matches(`, regex, call, isKnown);
  };
}

/** A constant pattern may itself hold `$1`, so it is put in as an argument. */
function fillFirst(opening: string, regex: string, call: Invocation, isKnown: boolean): string {
  if (isKnown) call.args[1] = { ...(call.args[1] as Value), sql: regex };
  return `${opening}$1, ${isKnown ? "$2" : regex})`;
}

interface Extraction {
  /** The pattern with its groups, for `$2`. */
  regex: string;
  groups: number;
  flags: string;
}

/** For a function whose answer is made of matches. Its pattern, its flags and its replacement are constants. */
function extracting(
  type: string,
  flagsAt: number,
  template: (found: Extraction, call: Invocation) => [sql: string, third?: string],
) {
  return (call: Invocation): Value => {
    const [subject, ...others] = call.args as [Value, ...Value[]];
    if (others.some((arg) => arg.text === undefined))
      throw unsupported("This function's pattern and options must be constants.");
    const result = typeCalled(type);
    if (others.some((arg) => arg.text === null)) return typed(`CAST(NULL AS ${result.engine})`, result);
    const [pattern = "", flags = ""] = [constantIn(call, 1), constantIn(call, flagsAt)];
    const regex = toRe2(pattern, flags, true);
    const [sql, third = "NULL"] = template({ regex, groups: groupCount(pattern), flags }, call);
    return typed(fill(sql, subject.sql, quoteText(regex), third), result);
  };
}

/** For each match, a group's text, or NULL if it took no part. */
const groupLists = (groups: number): string[] =>
  (groups === 0 ? [0] : Array.from({ length: groups }, (_, index) => index + 1)).map(
    (group) => `regexp_extract_all($1, $2, ${group})`,
  );

function requireLocal(flags: string): void {
  if (flags.includes("g")) throw mistake('This function does not support the "global" option.');
}

/** RE2 passes over an empty match that follows another, and Postgres doesn't. */
const refusesEmpty = (sql: string): string =>
  `CASE WHEN regexp_full_match('', $2) AND list_contains(regexp_extract_all($1, $2), '') IS NOT NULL AND len(list_filter(regexp_extract_all($1, $2), lambda __e: __e <> '')) > 0
   THEN ${fail("A pattern that is applied throughout must not match both the empty text and more. Use + for *.")} ELSE ${sql} END`;
const mayBeEmpty = (regex: string): boolean =>
  /[*?]|\{0|\|[|)]|\(\||\|$/.test(regex.replace(/^\(\?\w+\)|\(\?:|\\.|\[[^\]]*\]/g, "x"));
const throughout = (regex: string, sql: string): string => (mayBeEmpty(regex) ? refusesEmpty(sql) : sql);

/** The engine lists an anchor's empty match again for each character before it. */
function eachMatch(regex: string, sql: string): string {
  if (/^\(\?\w+\)([$^()|]|\\[AzbB])+$/.test(regex))
    throw unsupported("A pattern whose matches are listed must match a character.");
  return throughout(regex, sql);
}

const firstMatch = extracting("_text", 2, ({ groups, flags }) => {
  requireLocal(flags);
  return [
    `CASE WHEN regexp_matches($1, $2) THEN [${groupLists(groups)
      .map((list) => `${list}[1]`)
      .join(", ")}] END`,
  ];
});

const replacedByConstants = extracting("text", 3, ({ regex, groups, flags }, call) => [
  flags.includes("g") ? throughout(regex, "regexp_replace($1, $2, $3, 'g')") : "regexp_replace($1, $2, $3)",
  quoteText(toRe2Replacement(constantIn(call, 2) ?? "", groups)),
]);

function replaced(call: Invocation): Value | string {
  if (call.args.slice(1).every(({ text }) => text !== undefined)) return replacedByConstants(call);
  const flags = call.args[3] ? constantIn(call, 3) : "";
  if (flags === undefined) throw unsupported("regexp_replace's options must be a constant.");
  const [subject, pattern, replacement] = call.args.map(({ sql }) => sql) as [string, string, string];
  const template = flags.includes("g") ? refusesEmpty("regexp_replace($1, $2, $3, 'g')") : "regexp_replace($1, $2, $3)";
  const regex = runtime("regex", pattern, quoteText(flags), "'extracts'");
  return typed(fill(template, subject, regex, runtime("replacement", replacement, pattern)), text);
}

const pieces = extracting("_text", 2, ({ regex, flags }) => {
  requireLocal(flags);
  if (regex.endsWith(")") && /^\(\?\w+\)$/.test(regex)) return ["string_split($1, '')"];
  const empty = fail("A pattern that splits a text must not match the empty text.");
  const marked = "string_split(regexp_replace($1, $2, chr(0), 'g'), chr(0))";
  return [`CASE WHEN list_contains(regexp_extract_all($1, $2), '') THEN ${empty} ELSE ${marked} END`];
});

function allMatches(call: Invocation): Value {
  const lists = extracting("_text", 2, ({ regex, groups, flags }) => {
    const rows = `list_transform(list_zip(${groupLists(groups).join(", ")}), lambda __m: [${groupLists(groups)
      .map((_, index) => `__m[${index + 1}]`)
      .join(", ")}])`;
    return [flags.includes("g") ? eachMatch(regex, rows) : `${rows}[1:1]`];
  })(call);
  return { ...lists, sql: lists.sql.startsWith("CAST(NULL") ? "CAST(NULL AS VARCHAR[][])" : lists.sql };
}

const withFlags = (kind: Routine["kind"], name: string, takes: string, gives: string, sql: Routine["sql"]): Routine[] =>
  [takes, `${takes}, text`].flatMap((list) => forms(kind, `${name}(${list}) ${gives}`, sql));

export const patternRoutines: Routine[] = [
  ...["text", "bpchar"].flatMap((T) => [
    ...Object.entries({ "~~": "LIKE", "!~~": "NOT LIKE", "~~*": "ILIKE", "!~~*": "NOT ILIKE" }).flatMap(
      ([symbol, words]) => scalar(`${symbol}(${T}, text) bool`, like(words)),
    ),
    ...["~", "!~", "~*", "!~*"].flatMap((symbol) =>
      scalar(
        `${symbol}(${T}, text) bool`,
        matches(symbol.startsWith("!") ? "NOT " : "", symbol.endsWith("*") ? "i" : ""),
      ),
    ),
  ]),
  ...scalar("like_escape(text, text) text", folded("like_escape")),
  ...withFlags("scalar", "similar_to_escape", "text", "text", folded("similar")),
  ...withFlags("scalar", "regexp_like", "text, text", "bool", matches("")),
  ...withFlags("scalar", "regexp_match", "text, text", "_text", firstMatch),
  ...withFlags("set", "regexp_matches", "text, text", "_text", allMatches),
  ...withFlags("scalar", "regexp_replace", "text, text, text", "text", replaced),
  ...withFlags("scalar", "regexp_split_to_array", "text, text", "_text", pieces),
  ...withFlags("set", "regexp_split_to_table", "text, text", "text", (call) => ({ ...pieces(call), type: text })),
  ...scalar(
    "substring(text, text) text",
    extracting("text", 2, ({ groups }) => [`${groupLists(groups)[0]}[1]`]),
  ),
  ...scalar(
    "regexp_substr(text, text) text",
    extracting("text", 2, () => ["regexp_extract_all($1, $2)[1]"]),
  ),
  ...scalar(
    "regexp_count(text, text) int4",
    extracting("int4", 2, ({ regex }) => [`CAST(${eachMatch(regex, "len(regexp_extract_all($1, $2))")} AS INTEGER)`]),
  ),
];
