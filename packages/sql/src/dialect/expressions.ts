/** Translates expressions. */
import { LakehouseError } from "@lakehouse/runtime/errors";
import { foldName, quoteName } from "../quote.ts";
import { parseType, printType } from "../types.ts";
import { translateCall } from "./calls.ts";
import { coerce, held, settled, unified } from "./casts.ts";
import { comparable, compare, comparisonSymbols } from "./comparisons.ts";
import { constantOf, numberConstant, unknownConstant } from "./literals.ts";
import { nameOf } from "./names.ts";
import { applyOperator } from "./operators.ts";
import { projected, translateQuery } from "./queries.ts";
import { readArray } from "./runtime/arrays.ts";
import {
  carried,
  findColumn,
  findRelation,
  matching,
  noSources,
  only,
  rowOf,
  type Scope,
  wholeRow,
  within,
} from "./scope.ts";
import type { Expression, Query } from "./syntax/tree.ts";
import { arrayOf, bool, declared, int4, mistake, spelling, type Type, text, typeCalled, unsupported } from "./types.ts";
import { fail, fill, type Named, type Value } from "./values.ts";

type Of<Kind> = Expression & { kind: Kind };

/** An error gets the place of the innermost expression that it arose in. */
export function translate(node: Expression, scope: Scope): Value {
  try {
    return translated(node, scope);
  } catch (error) {
    throw error instanceof LakehouseError && !error.position
      ? error.with({ position: { offset: node.at, line: 0, column: 0 } })
      : error;
  }
}

export const translateAs = (node: Expression, type: Type, scope: Scope): string =>
  coerce(translate(node, scope), type, scope.translator).sql;

/** For a value that is shown, sorted or grouped. */
export function finished(value: Value, { translator }: Scope): Value {
  return settled(value.type.name === "unknown" || value.fields ? coerce(value, text, translator) : value);
}

function translated(node: Expression, scope: Scope): Value {
  const { translator } = scope;
  switch (node.kind) {
    case "constant":
      if (node.of === "boolean") return constantOf(node.text, bool, translator);
      return node.of === "number" ? numberConstant(node.text) : unknownConstant(node.of === "null" ? null : node.text);
    case "parameter":
      return parameterOf(node.number, scope);
    case "column": {
      const [column, fields] = findColumn(scope, node.parts);
      return fields.reduce(fieldOf, column);
    }
    case "star":
      if (node.parts.length === 0) throw mistake("A star stands only in a select list.");
      return wholeRow({ ...findRelation(scope, node.parts), columns: expandStar(node, scope) });
    case "call":
      return translateCall(node, scope);
    case "cast":
      return castOf(node, scope);
    case "logic": {
      const operands = node.operands.map((operand) => translateAs(operand, bool, scope));
      return { sql: node.word === "NOT" ? `(NOT ${operands[0]})` : `(${operands.join(` ${node.word} `)})`, type: bool };
    }
    case "is": {
      const operand = translate(node.operand, scope);
      const tested = node.test === "NULL" ? (operand.fields ?? [operand]) : [coerce(operand, bool, translator)];
      return {
        sql: `(${tested.map(({ sql }) => `${sql} IS ${node.negated ? "NOT " : ""}${node.test}`).join(" AND ") || "true"})`,
        type: bool,
      };
    }
    case "case":
      return caseOf(node, scope);
    case "in":
      return among(
        translate(node.operand, scope),
        node.items.map((item) => translate(item, scope)),
        scope,
      );
    case "quantified":
      return node.among.kind === "query" ? amongRows(node, node.among, scope) : amongItems(node, node.among, scope);
    case "subquery":
      return subqueryOf(node, scope);
    case "array":
      if (node.items.length === 0)
        throw mistake("cannot determine type of empty array", "Cast it, as in ARRAY[]::integer[].");
      return arrayFrom(
        unified(
          node.items.map((item) => translate(item, scope)),
          translator,
        ),
      );
    case "row":
      return rowOf(node.items.map((item, at) => ({ ...settled(translate(item, scope)), name: `f${at + 1}` })));
    case "subscript":
      return subscriptOf(node, scope);
    case "field":
      return fieldOf(translate(node.operand, scope), node.name);
    case "default":
      throw mistake("DEFAULT is not allowed in this context");
  }
}

function arrayFrom({ values, type }: { values: Value[]; type: Type }): Value {
  const array = arrayOf(type);
  return { sql: `CAST([${values.map(({ sql }) => sql).join(", ")}] AS ${array.engine})`, type: array };
}

/** Its value goes into the text as a constant, so it is read by the same rules. */
function parameterOf(number: number, { translator }: Scope): Value {
  const parameter = translator.parameters[number - 1];
  if (!parameter) throw new LakehouseError("INVALID_REQUEST", `Parameter $${number} has no value.`);
  const { text = null, type } = parameter;
  if (type) return constantOf(text, type, translator);
  return {
    ...unknownConstant(text),
    infer(implied) {
      parameter.type ??= { ...implied, limit: undefined };
    },
  };
}

export function expandStar({ parts, excluded }: Of<"star">, scope: Scope): Named[] {
  const columns = parts.length === 0 ? scope.columns : findRelation(scope, parts)?.columns;
  if (!columns?.length)
    throw mistake(
      parts.length > 0
        ? `missing FROM-clause entry for table "${parts.join(".")}"`
        : "SELECT * with no tables specified is not valid",
    );
  const left = excluded.flatMap((name) =>
    matching(columns, name).length > 0
      ? matching(columns, name)
      : findColumn({ ...scope, ...noSources, outer: undefined }, [name])[0],
  );
  return columns.filter((column) => !left.includes(column));
}

function fieldOf({ sql, type, fields }: Value, name: string): Value {
  const own = fields && only(fields, name);
  if (own) return own;
  const struct = type.name === "other" ? parseType(type.engine) : undefined;
  const field =
    struct?.kind === "struct" ? struct.fields.find((each) => foldName(each.name) === foldName(name)) : undefined;
  if (!field) throw mistake(`A value of the type ${spelling(type)} has no field "${name}".`);
  return carried(`(${sql}).${quoteName(field.name)}`, printType(field.type));
}

function castOf({ operand, type: written, isTry }: Of<"cast">, scope: Scope): Value {
  const { translator } = scope;
  if (written.name === "interval" && written.modifiers.length > 0)
    return fieldedInterval(operand, written.modifiers, scope);
  const type = declared(written);
  const { element } = type;
  if (operand.kind === "array" && element) {
    const items = operand.items.map((item) => translate(item, scope));
    if (items.some((item) => item.type.element)) throw unsupported("An array has one dimension.");
    return arrayFrom({ values: items.map((item) => held(item, element, translator, "explicit")), type: element });
  }
  const value = translate(operand, scope);
  if (isTry || type.name === "other") {
    const sql = `${isTry ? "TRY_" : ""}CAST(${value.sql} AS ${type.engine})`;
    return type.name === "other"
      ? carried(sql, translator.describe(`SELECT CAST(NULL AS ${type.engine})`)[0]?.type ?? "")
      : { sql, type };
  }
  if (type.name === "char") {
    const { sql } = coerce(value, text, translator);
    return {
      sql: fill(
        `CASE WHEN regexp_matches($1, '^[^ -[\\]-~]') THEN ${fail('A "char" is one plain character.')} ELSE left($1, 1) END`,
        sql,
      ),
      type,
    };
  }
  // A length rounds or cuts the items of an array that is read from a string, too.
  const made = coerce(
    element && value.type.name === "unknown" && !value.infer ? coerce(value, typeCalled("_text"), translator) : value,
    type,
    translator,
    "explicit",
  );
  return made.type.name === "numeric" || made.type.element ? made : { ...made, type };
}

/** As in `INTERVAL '3' DAY`. Postgres would cut other constants to those fields. */
function fieldedInterval(operand: Expression, [unit, other]: string[], { translator }: Scope): Value {
  const isPlain = operand.kind === "constant" && !other && !Number(unit) && /^[-+]?\d+$/.test(operand.text);
  if (isPlain) return constantOf(`${operand.text} ${unit}`, typeCalled("interval"), translator);
  throw unsupported(
    "An interval with a field after it takes a whole number.",
    "Write the units in the string, as in '1 day 2 hours'.",
  );
}

function caseOf({ operand, branches, otherwise }: Of<"case">, scope: Scope): Value {
  const { translator } = scope;
  const subject = operand && finished(translate(operand, scope), scope);
  const results = [...(otherwise ? [otherwise] : []), ...branches.map(([, then]) => then)].map((each) =>
    translate(each, scope),
  );
  const { values, type } = unified(results, translator);
  const last = otherwise ? ` ELSE ${values.shift()?.sql}` : "";
  if (!subject) {
    const whens = branches.map(([when], at) => `WHEN ${translateAs(when, bool, scope)} THEN ${values[at]?.sql}`);
    return { sql: `(CASE ${whens.join(" ")}${last} END)`, type };
  }
  const [tested, ...whens] = comparable([subject, ...branches.map(([when]) => translate(when, scope))], translator);
  return {
    sql: `(CASE ${tested?.sql} ${whens.map(({ sql }, at) => `WHEN ${sql} THEN ${values[at]?.sql}`).join(" ")}${last} END)`,
    type,
  };
}

function among(operand: Value, items: Value[], { translator }: Scope): Value {
  // Several constants are first given one type with the operand, which may so stay a `real`.
  const isPlain = !operand.fields && !/^json/.test(operand.type.name);
  if (!isPlain)
    return { sql: `(${items.map((item) => compare("=", operand, item, translator).sql).join(" OR ")})`, type: bool };
  const isReal = operand.type.name === "float4" && items.length > 1;
  const [subject, ...others] = isReal
    ? unified([operand, ...items], translator).values
    : comparable([operand, ...items], translator);
  return { sql: `(${subject?.sql} IN (${others.map(({ sql }) => sql).join(", ")}))`, type: bool };
}

function amongRows({ operator, all, operand }: Of<"quantified">, query: Query, scope: Scope): Value {
  const { translator } = scope;
  const value = translate(operand, scope);
  const left = value.fields ?? [value];
  const rows = translateQuery(query, within(scope, noSources));
  if (rows.columns.length !== left.length)
    throw mistake(`subquery has too ${rows.columns.length > left.length ? "many" : "few"} columns`);
  if (!comparisonSymbols.includes(operator))
    throw unsupported(`${operator} can't be applied to the rows of a subquery.`, "Use EXISTS.");
  const pairs: Value[][] = [];
  const sql = projected(rows, translator, (column, at) => {
    pairs[at] = comparable([left[at] as Value, finished(column, scope)], translator);
    return pairs[at][1] as Value;
  }).sql;
  const subject = `(${pairs.map(([each]) => each?.sql).join(", ")})`;
  return {
    sql: `(${subject} ${operator === "=" && !all ? "IN" : `${operator} ${all ? "ALL" : "ANY"}`} (${sql}))`,
    type: bool,
  };
}

function amongItems({ operator, all, operand }: Of<"quantified">, node: Expression, scope: Scope): Value {
  const { translator } = scope;
  const left = settled(translate(operand, scope));
  const isList = (operator === "=" && !all) || (operator === "<>" && all);
  const listed = (items: Value[]): Value => {
    const { sql } = among(left, items, scope);
    return { sql: all ? `(NOT ${sql})` : sql, type: bool };
  };
  const given = translate(node, scope);
  const own = left.type.name === "unknown" ? text : { ...left.type, limit: undefined };
  const array = given.type.name === "unknown" ? coerce(given, arrayOf(own), translator) : given;
  const { element } = array.type;
  if (!element) throw mistake("op ANY/ALL (array) requires array on right side");
  // A list of constants lets the engine skip files.
  const constants =
    typeof array.text === "string" ? readArray(array.text).map((item) => constantOf(item, element, translator)) : [];
  const items =
    node.kind === "array"
      ? unified(
          node.items.map((item) => translate(item, scope)),
          translator,
        ).values
      : constants;
  if (isList && items.length > 0 && element.name !== "float4" && left.type.name !== "float4") return listed(items);

  const subject = left.type.name === "unknown" ? coerce(left, /~/.test(operator) ? text : element, translator) : left;
  const test = applyOperator(
    operator,
    [
      { sql: "__q.l", type: subject.type },
      { sql: "__x", type: element },
    ],
    translator,
  ).sql;
  const decided = `CASE WHEN list_contains(__r, ${!all}) THEN ${!all} WHEN list_count(__r) = len(__r) THEN ${all} END`;
  const results = `list_transform([struct_pack(l := ${subject.sql}, r := ${array.sql})], lambda __q: list_transform(__q.r, lambda __x: ${test}))`;
  return { sql: `(list_transform(${results}, lambda __r: ${decided})[1])`, type: bool };
}

function subqueryOf({ as, query }: Of<"subquery">, scope: Scope): Value {
  const rows = translateQuery(query, within(scope, noSources));
  if (as === "exists") return { sql: `(EXISTS (${rows.sql}))`, type: bool };
  if (rows.columns.length !== 1) throw mistake("subquery must return only one column");
  const { sql, columns } = projected(rows, scope.translator, (column) => finished(column, scope));
  const { type, name } = columns[0] as Named;
  return as === "array" ? { sql: `(ARRAY(${sql}))`, type: arrayOf(type) } : ({ sql: `(${sql})`, type, name } as Named);
}

/** The engine counts a place below 1 from the end. */
function subscriptOf({ operand, from, to, isSlice }: Of<"subscript">, scope: Scope): Value {
  const { translator } = scope;
  const array = translate(operand, scope);
  const { element, name, engine } = array.type;
  if (name === "jsonb" && from && !isSlice) {
    const step = coerce(translate(from, scope), text, translator, "explicit").sql;
    return applyOperator("#>", [array, { sql: `[${step}]`, type: typeCalled("_text") }], translator);
  }
  if (name === "other" && from && !isSlice) {
    const key = finished(translate(from, scope), scope);
    const probe = `SELECT CAST(NULL AS ${engine})[${key.text === undefined ? `CAST(NULL AS ${key.type.engine})` : key.sql}]`;
    return carried(`(${array.sql})[${key.sql}]`, translator.describe(probe)[0]?.type ?? "");
  }
  if (!element) throw mistake(`cannot subscript type ${spelling(array.type)} because it does not support subscripting`);
  const shifted = (place: string): string => (array.type.startsAtZero ? `(${place} + 1)` : place);
  const [low = "1", high = "2147483647"] = [from, to].map(
    (bound) => bound && shifted(coerce(translate(bound, scope), int4, translator, "assignment").sql),
  );
  if (!isSlice) return { sql: fill("($1)[CASE WHEN $2 > 0 THEN $2 END]", array.sql, low), type: element };
  return {
    sql: fill(
      "list_slice($1, CASE WHEN $2 < 1 THEN 1 ELSE $2 END, CASE WHEN $3 < 0 THEN 0 ELSE $3 END)",
      array.sql,
      low,
      high,
    ),
    type: array.type.startsAtZero ? arrayOf(element) : array.type,
  };
}

export function namedValue(node: Expression, scope: Scope, alias?: string): Named {
  const value = translate(node, scope);
  return { ...value, name: alias ?? nameOf(node, value) };
}
