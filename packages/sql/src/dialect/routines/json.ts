/** `json` and `jsonb`. Both are the engine's JSON, which holds a `jsonb` as the text that Postgres would print. */
import { quoteText } from "../../quote.ts";
import { coerce } from "../casts.ts";
import { outputOf } from "../output.ts";
import { isFloat, isNumber, mistake, text, typeCalled } from "../types.ts";
import { fail, fill, type Locale, runtime, type Value } from "../values.ts";
import { each, forms, type Invocation, type Routine, scalar, typed } from "./routine.ts";

/** SQL for a value as JSON text, which is NULL if the value is. */
export function jsonOf(value: Value, locale: Locale): string {
  const { sql, type, fields } = value;
  const member = (each: Value): string => `coalesce(${jsonOf(each, locale)}, 'null')`;
  if (fields) {
    const members = fields.map(
      (field, at) => `${quoteText(`${at ? "," : ""}${JSON.stringify(field.name)}:`)}, ${member(field)}`,
    );
    const object = `concat('{', ${members.join(", ")}, '}')`;
    return sql.startsWith("row(") ? object : `(CASE WHEN ${sql} IS NOT NULL THEN ${object} END)`;
  }
  if (type.element)
    return listed("[", `list_transform($1, lambda __j: ${member({ sql: "__j", type: type.element })})`, ",", "]", sql);
  if (type.name === "other") return `CAST(to_json(${sql}) AS VARCHAR)`;
  if (/^(bool|jsonb?)$/.test(type.name)) return `CAST(${sql} AS VARCHAR)`;
  const output = outputOf(type.name === "unknown" ? coerce(value, text, locale) : value, locale);
  if (isFloat(type)) return fill(`CASE WHEN regexp_matches($1, '[IN]') THEN '"' || $1 || '"' ELSE $1 END`, output);
  if (isNumber(type)) return output;
  if (!type.name.startsWith("timestamp"))
    return fill(
      `CASE WHEN regexp_matches($1, '[\\x00-\\x1f"\\\\]') THEN ${runtime("json_string", "$1")} ELSE '"' || $1 || '"' END`,
      output,
    );
  return `('"' || regexp_replace(regexp_replace(${output}, ' ', 'T'), '(:[0-9.]+[-+][0-9]{2})( BC)?\\z', '\\1:00\\2') || '"')`;
}

export function listed(opener: string, items: string, separator: string, closer: string, list: string): string {
  return fill(
    `CASE WHEN $1 IS NOT NULL THEN concat('${opener}', list_aggregate(${items}, 'string_agg', '${separator}'), '${closer}') END`,
    list,
  );
}

export function keyOf(value: Value, locale: Locale): string {
  if (value.fields || value.type.element || /^json/.test(value.type.name))
    throw mistake("key value must be scalar, not array, composite, or json");
  return fill(
    `CASE WHEN $1 IS NULL THEN ${fail("null value not allowed for object key")} WHEN starts_with($1, '"') THEN $1 ELSE '"' || $1 || '"' END`,
    jsonOf(value, locale),
  );
}

export const asJson = (sql: string, type: string): Value =>
  typed(`CAST(${type === "jsonb" ? runtime("jsonb", sql) : sql} AS JSON)`, typeCalled(type));

function built(type: string, isObject: boolean) {
  return ({ args, ...locale }: Invocation): Value => {
    if (isObject && args.length % 2 === 1) throw mistake("argument list must have even number of elements");
    const parts = args.flatMap((arg, at) => {
      const isKey = isObject && at % 2 === 0;
      return [
        at === 0 ? "''" : isObject && !isKey ? "' : '" : "', '",
        isKey ? keyOf(arg, locale) : `coalesce(${jsonOf(arg, locale)}, 'null')`,
      ];
    });
    return asJson(`concat(${[isObject ? "'{'" : "'['", ...parts, isObject ? "'}'" : "']'"].join(", ")})`, type);
  };
}

const list = (sql: string): string => `to_json(${sql})`;
const texts = (sql: string): string => `from_json(${sql}, '["VARCHAR"]')`;
const members = (form: string): string =>
  `from_json(${runtime("json_members", "$1", `'${form}'`)}, '[{"key": "VARCHAR", "value": "VARCHAR"}]')`;
const restAsPath =
  (form: string) =>
  ({ args }: Invocation): string =>
    runtime(
      "json_path",
      "$1",
      list(
        `[${args
          .slice(1)
          .map((_, at) => `$${at + 2}`)
          .join(", ")}]`,
      ),
      `'${form}'`,
    );

export const jsonRoutines: Routine[] = [
  ...each("json jsonb", (T) => [
    ...[
      ["->", "json", T],
      ["->>", "text", "text"],
    ].flatMap(([arrow = "", form = "", gives]) => {
      const suffix = form === "text" ? "_text" : "";
      return [
        ...scalar(`${arrow}(${T}, text) ${gives}`, runtime("json_key", "$1", "$2", `'${form}'`)),
        ...scalar(`${arrow}(${T}, int4) ${gives}`, runtime("json_item", "$1", "$2", `'${form}'`, `'${T}'`)),
        ...scalar(
          `${arrow.replace("-", "#")}(${T}, _text) ${gives}`,
          runtime("json_path", "$1", list("$2"), `'${form}'`),
        ),
        ...scalar(`${T}_extract_path${suffix}(${T}, text, ...) ${gives}`, restAsPath(form)),
        ...forms(
          "set",
          `${T}_array_elements${suffix}(${T}) value ${gives}`,
          `list_transform(${texts(runtime("json_items", "$1", `'${form}'`))}, lambda __e: {value: __e})`,
        ),
        ...forms("set", `${T}_each${suffix}(${T}) key text, value ${gives}`, members(form)),
      ];
    }),
    ...forms("set", `${T}_object_keys(${T}) text`, `list_transform(${members("json")}, lambda __e: __e.key)`),
    ...scalar(`${T}_typeof(${T}) text`, runtime("json_typeof", "$1")),
    ...scalar(`${T}_array_length(${T}) int4`, runtime("json_array_length", "$1")),
    ...scalar(`to_${T}(any) ${T}`, ({ args: [value], ...locale }) => asJson(jsonOf(value as Value, locale), T)),
    ...["", "any, ..."].flatMap((takes) => [
      ...scalar(`${T}_build_object(${takes}) ${T}`, built(T, true)),
      ...scalar(`${T}_build_array(${takes}) ${T}`, built(T, false)),
    ]),
  ]),
  ...["row_to_json(record) json", "array_to_json(array) json"].flatMap((form) =>
    scalar(form, ({ args: [value], ...locale }) => asJson(jsonOf(value as Value, locale), "json")),
  ),
  ...scalar("@>(jsonb, jsonb) bool", runtime("jsonb_contains", "$1", "$2")),
  ...scalar("<@(jsonb, jsonb) bool", runtime("jsonb_contains", "$2", "$1")),
  ...scalar(
    "? jsonb_exists(jsonb, text) bool",
    `CASE WHEN $2 IS NOT NULL THEN ${runtime("jsonb_has", "$1", list("[$2]"), "'any'")} END`,
  ),
  ...scalar("?| jsonb_exists_any(jsonb, _text) bool", runtime("jsonb_has", "$1", list("$2"), "'any'")),
  ...scalar("?& jsonb_exists_all(jsonb, _text) bool", runtime("jsonb_has", "$1", list("$2"), "'all'")),
  ...scalar("||(jsonb, jsonb) jsonb", runtime("jsonb_concat", "$1", "$2")),
  ...scalar(
    "-(jsonb, text) jsonb",
    `CASE WHEN $2 IS NOT NULL THEN ${runtime("jsonb_without", "$1", list("[$2]"))} END`,
  ),
  ...scalar("-(jsonb, _text) jsonb", runtime("jsonb_without", "$1", list("$2"))),
  ...scalar("-(jsonb, int4) jsonb", runtime("jsonb_without_item", "$1", "$2")),
  ...scalar("#-(jsonb, _text) jsonb", runtime("jsonb_without_path", "$1", list("$2"))),
  ...scalar("jsonb_set(jsonb, _text, jsonb) jsonb", runtime("jsonb_set", "$1", list("$2"), "$3", "true")),
  ...scalar("jsonb_set(jsonb, _text, jsonb, bool) jsonb", runtime("jsonb_set", "$1", list("$2"), "$3", "$4")),
  ...scalar("jsonb_strip_nulls(jsonb) jsonb", runtime("jsonb_strip_nulls", "$1")),
  ...scalar("jsonb_pretty(jsonb) text", runtime("jsonb_pretty", "$1")),
];
