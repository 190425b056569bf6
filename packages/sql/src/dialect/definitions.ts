/** Translates the types and the expressions in CREATE and ALTER. All else is passed on, with names in lower case. */
import { quoteName } from "../quote.ts";
import { widens } from "../stored-types.ts";
import { is } from "../tokens.ts";
import { parseType } from "../types.ts";
import { held } from "./casts.ts";
import { finished, translate, translateAs } from "./expressions.ts";
import { projected, type Result, translateQuery } from "./queries.ts";
import { runtimeFunction } from "./runtime/index.ts";
import { noSources, only, type Scope, within } from "./scope.ts";
import { tableOf } from "./sources.ts";
import { levels, parseExpression } from "./syntax/expressions.ts";
import { parseQuery } from "./syntax/queries.ts";
import type { Reader } from "./syntax/reader.ts";
import { parseTypeName } from "./syntax/type-names.ts";
import type { Translation } from "./translation.ts";
import { anyNumeric, bool, declared, isIdentifier, isQuotient, type Type, typeCalled, unsupported } from "./types.ts";
import type { Named } from "./values.ts";
import { stored } from "./writes.ts";

const constraintWords = ["constraint", "primary key", "unique", "check", "foreign key"];

/** The engine has no lengths and one type of JSON. So a CHECK upholds those, and its name says what was declared. */
function upheld({ name, sql, type }: Named): string {
  const { element = type, limit } = type;
  const isLimited = element.limit !== undefined && element.name !== "numeric";
  if (
    /^(name|char|_bpchar)$/.test(type.name) ||
    isIdentifier(element) ||
    (type.element && isLimited) ||
    (type.name === "bpchar" && !limit)
  )
    throw unsupported(`Column "${name}": a table can't uphold this type, or its length or precision.`);
  const isJsonb = (value: string): string => `${runtimeFunction}('jsonb', [CAST(${value} AS VARCHAR)])`;
  const isRounded = limit !== undefined && limit < 6 ? `microsecond(${sql}) % ${10 ** (6 - limit)} = 0` : undefined;
  const condition = {
    jsonb: `${isJsonb(sql)} = CAST(${sql} AS VARCHAR)`,
    _jsonb: `list_transform(${sql}, lambda __e: ${isJsonb("__e")}) = CAST(${sql} AS VARCHAR[])`,
    varchar: `length(${sql}) ${limit ? `<= ${limit}` : ">= 0"}`,
    _varchar: `len(${sql}) >= 0`,
    bpchar: `length(${sql}) = ${limit}`,
    time: isRounded,
    timestamp: isRounded,
    timestamptz: isRounded,
  }[type.name];
  const spelt = `${element.name}${limit === undefined ? "" : `(${limit})`}${type.element ? "[]" : ""}`;
  return condition ? ` CONSTRAINT ${quoteName(`${name}::${spelt}`)} CHECK (${condition})` : "";
}

/** The type that a constraint of this name stands for, if `upheld` made it. */
export function declaredBy(constraint: string): Type | undefined {
  const [, name, limit, isArray] =
    /::(jsonb|varchar|bpchar|time|timestamp|timestamptz)(?:\((\d+)\))?(\[\])?$/.exec(constraint) ?? [];
  return name ? { ...typeCalled(isArray ? `_${name}` : name), limit: limit ? Number(limit) : undefined } : undefined;
}

/** Parts that need the table's columns are worked out once all of those are known. */
type Part = string | ((scope: Scope) => string);

export function translateDefinition(reader: Reader, outer: Scope): Pick<Translation, "sql" | "query" | "columns"> {
  let view: Pick<Translation, "query" | "columns"> = {};
  const parts: Part[] = [];
  const columns: Named[] = [];
  let table = "";
  const copy = (): void => {
    const { kind, value = "", start, end } = reader.peek() ?? {};
    reader.index++;
    parts.push(kind === "word" ? value : reader.source.text.slice(start, end));
  };
  const copyUntil = (...stops: string[]): void => {
    for (let depth = 0; !reader.done && !(depth === 0 && reader.sees(...stops)); copy())
      depth += reader.sees("(") ? 1 : reader.sees(")") ? -1 : 0;
  };

  /** A column's or a constraint's options, up to the end of its definition. */
  function takeOptions(column?: () => Named): void {
    for (
      copyUntil(",", ")", "check (", "default");
      reader.sees("check (", "default");
      copyUntil(",", ")", "check (", "default")
    ) {
      if (is(reader.peek(-1), "drop") || (is(reader.peek(-1), "set") && is(reader.peek(-2), "delete", "update")))
        copy();
      else if (reader.accept("check")) {
        const condition = reader.bracketed(() => parseExpression(reader));
        parts.push((scope) => `CHECK (${translateAs(condition, bool, scope)})`);
      } else {
        reader.index++;
        const value = parseExpression(reader, levels.is);
        parts.push(
          (scope) => `DEFAULT ${stored(translate(value, within(outer, noSources)), column?.() as Named, scope)}`,
        );
      }
    }
  }

  function takeElement(): void {
    if (reader.sees("like", ...constraintWords)) takeOptions();
    else takeColumn();
  }

  function takeColumn(): void {
    const name = reader.label();
    const column = { name, sql: quoteName(name), type: declared(parseTypeName(reader)) };
    columns.push(column);
    parts.push(column.sql, column.type.engine + upheld(column));
    takeOptions(() => column);
  }

  const creates = reader.sees("create");
  copyUntil("table", "view", "schema", "index");
  const object = reader.peek()?.value;
  if (object === "table" || object === "view") {
    copy();
    while (reader.sees("if", "not", "exists") && !is(reader.peek(1), ".", "(")) copy();
    reader.accept("only");
    const at = reader.offset;
    const name = reader.dotted();
    table = name.at(-1) ?? "";
    parts.push(quoteName(...name));
    const names = creates && reader.sees("(") && is(reader.peek(2), ",", ")") ? reader.labels() : [];
    if (creates && reader.sees("(")) {
      do {
        copy();
        takeElement();
      } while (reader.sees(","));
    } else if (creates && !reader.sees("like")) {
      copyUntil("as");
      reader.expect("as");
      let rows = { sql: "", columns: [] } as Result;
      const query = reader.written(() => {
        rows = storedRows(reader, outer, object === "view");
      });
      if (names.length > 0)
        parts.splice(parts.indexOf(quoteName(...name)) + 1, 0, `(${names.map((each) => quoteName(each)).join(", ")})`);
      parts.push("AS", rows.sql);
      if (object === "view") view = { query, columns: rows.columns };
    } else if (object === "table" && reader.sees("add", "alter")) {
      const existing = (): Named[] =>
        tableOf({ kind: "table", at, parts: name, alias: { columns: [] }, past: [], sample: "" }, outer).columns.map(
          (each) => ({ ...each, sql: quoteName(each.name) }),
        );
      takeAlteration(existing);
    }
  }
  copyUntil();
  const scope = within(outer, { relations: [{ name: table, columns }], columns });
  return { ...view, sql: parts.map((part) => (typeof part === "string" ? part : part(scope))).join(" ") };

  function takeAlteration(existing: () => Named[]): void {
    const adds = reader.sees("add");
    copy();
    if (reader.sees("column")) copy();
    while (reader.sees("if not", "not exists", "exists")) copy();
    if (reader.source.tokens.some((token) => is(token, "check"))) columns.push(...existing());
    if (adds) takeElement();
    else takeChange(existing);
  }

  function takeChange(existing: () => Named[]): void {
    const name = reader.label();
    const column = (): Named => only(existing(), name) ?? { name, sql: "", type: typeCalled("text") };
    parts.push(quoteName(name));
    if (!reader.accept("set data type", "type")) {
      takeOptions(column);
      return;
    }
    const type = declared(parseTypeName(reader));
    const altered = { name, sql: quoteName(name), type };
    const using = reader.accept("using") ? parseExpression(reader) : undefined;
    parts.push(`TYPE ${type.engine}${upheld(altered)}`);
    if (!using && keepsValues(column().type, type)) return;
    const row = existing();
    const scope = within(outer, { relations: [{ name: table, columns: row }], columns: row });
    parts.push(`USING ${stored(using ? translate(using, scope) : column(), altered, scope)}`);
  }
}

/** Whether Postgres would leave each value as it is, or refuse it. A column can then change its type in place. */
function keepsValues(from: Type, to: Type): boolean {
  const isPlainText = ({ name }: Type): boolean => name === "text" || name === "varchar";
  if (isPlainText(from) && isPlainText(to)) return (to.limit ?? Infinity) >= (from.limit ?? Infinity);
  if (from.name === to.name && from.limit === to.limit && from.engine === to.engine) return true;
  return from.name === "other" || to.name === "other" || widens(parseType(from.engine), parseType(to.engine));
}

/** A table that is made so has no type for a quotient, and none that ignores a `character`'s padding. */
function storedRows(reader: Reader, scope: Scope, isView: boolean): Result {
  const { translator } = scope;
  const rows = translateQuery(parseQuery(reader), scope);
  return projected(rows, translator, (column) => {
    const type = isQuotient(column.type) ? anyNumeric : column.type.name === "bpchar" && typeCalled("text");
    return type && !isView ? held(column, type, translator) : finished(column, scope);
  });
}
