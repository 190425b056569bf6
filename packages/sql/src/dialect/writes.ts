/** Translates INSERT, UPDATE, DELETE and MERGE, as it reads them. Each value is cast as Postgres casts what it stores. */
import { quoteName } from "../quote.ts";
import { coerce, held } from "./casts.ts";
import { delivered, spelt } from "./delivery.ts";
import { translate, translateAs } from "./expressions.ts";
import { listOf, projected, rowsOf, translateItems, translateQuery } from "./queries.ts";
import { noSources, only, type Scope, within } from "./scope.ts";
import { both, type Translated, tableOf, translateFrom, translateFroms } from "./sources.ts";
import { parseExpression, parseExpressions } from "./syntax/expressions.ts";
import { parseAlias, parseFroms, parseSource } from "./syntax/from.ts";
import { parseItems, parseQuery, seesQuery } from "./syntax/queries.ts";
import type { Reader } from "./syntax/reader.ts";
import type { Expression } from "./syntax/tree.ts";
import { bool, mistake, unsupported } from "./types.ts";
import type { Named, Value } from "./values.ts";

export interface Written {
  sql: string;
  /** Of its RETURNING. */
  columns?: Named[];
}

export function translateWrite(reader: Reader, outer: Scope): Written {
  const verb = reader.label();
  if (verb !== "update") reader.expect(verb === "delete" ? "from" : "into");
  reader.accept("only");
  const at = reader.offset;
  const parts = reader.dotted();
  const alias =
    verb !== "insert"
      ? parseAlias(reader, "set")
      : { name: reader.accept("as") ? reader.label() : undefined, columns: [] };
  const target = tableOf({ kind: "table", at, parts, alias, past: [], sample: "" }, { ...outer, ctes: new Map() });
  const [body, scope] = { insert, update, delete: remove, merge }[verb as "insert"](reader, target, outer);
  const columns = reader.accept("returning")
    ? translateItems(parseItems(reader), scope).map((item) => ({
        ...spelt(delivered(item, scope), scope.translator),
        name: item.name,
      }))
    : undefined;
  reader.expectEnd();
  const returning = columns ? ` RETURNING ${listOf(columns)}` : "";
  return { sql: body + returning, columns };
}

function columnOf({ columns, relations }: Translated, name: string): Named {
  const column = only(columns, name);
  if (!column) throw mistake(`column "${name}" of relation "${relations[0]?.name}" does not exist`);
  return column;
}

/** A constant is left without a cast where it can be, so that small inserts still share a commit. */
export function stored(value: Value, { type }: Named, { translator }: Scope): string {
  const isLoose = type.name === "numeric" && type.limit === undefined;
  const made = isLoose ? held(value, type, translator, "assignment") : coerce(value, type, translator, "assignment");
  return made.plain ?? made.sql;
}

const assigned = (node: Expression, column: Named, scope: Scope): string =>
  node.kind === "default" ? "DEFAULT" : stored(translate(node, scope), column, scope);
const where = (reader: Reader, scope: Scope, word = "where"): string =>
  reader.accept(word) ? ` ${word.toUpperCase()} ${translateAs(parseExpression(reader), bool, scope)}` : "";

/** Without a list, the values go to the table's first columns. */
function filledColumns(target: Translated, names: string[] | undefined, count: number): Named[] {
  const columns = names?.map((name) => columnOf(target, name)) ?? target.columns.slice(0, count);
  if (columns.length !== count)
    throw mistake(
      `INSERT has more ${count > columns.length ? "expressions than target columns" : "target columns than expressions"}`,
    );
  return columns;
}

const namesOf = (columns: Named[]): string => `(${columns.map(({ name }) => quoteName(name)).join(", ")})`;

function insert(reader: Reader, target: Translated, outer: Scope): [string, Scope] {
  const byName = reader.accept("by name");
  const names = reader.sees("(") && !seesQuery(reader, 1) ? reader.labels() : undefined;
  const scope = within(outer, target);
  const source = within(outer, noSources);
  let rows = "DEFAULT VALUES";
  const query = reader.accept("default values") ? undefined : parseQuery(reader);
  if (query?.body.kind === "values" && !query.ctes.length && !query.orderBy.length && !query.limit && !query.offset) {
    const given = rowsOf(query.body);
    const columns = filledColumns(target, names, given[0]?.length ?? 0);
    rows = `${namesOf(columns)} VALUES ${given.map((row) => `(${row.map((item, at) => assigned(item, columns[at] as Named, source)).join(", ")})`).join(", ")}`;
  } else if (query) {
    const result = translateQuery(query, source);
    const columns = filledColumns(
      target,
      byName ? result.columns.map(({ name }) => name) : names,
      result.columns.length,
    );
    rows = `${namesOf(columns)} ${projected(result, outer.translator, (value, at) => ({ ...value, sql: stored(value, columns[at] as Named, source) })).sql}`;
  }
  return [`INSERT INTO ${target.sql} ${rows}${onConflict(reader, target, scope)}`, scope];
}

function onConflict(reader: Reader, target: Translated, scope: Scope): string {
  if (!reader.accept("on conflict")) return "";
  const key = reader.sees("(")
    ? namesOf(reader.labels().map((name) => columnOf(target, name)))
    : reader.accept("on constraint")
      ? `ON CONSTRAINT ${quoteName(reader.label())}`
      : "";
  if (reader.accept("do nothing")) return ` ON CONFLICT ${key} DO NOTHING`;
  reader.expect("do update");
  const columns = target.columns.map((column) => ({ ...column, sql: column.sql.replace(/\bt\d+\./, "excluded.") }));
  const seen = { ...scope, relations: [...scope.relations, { name: "excluded", columns }] };
  return ` ON CONFLICT ${key} DO UPDATE ${parseSet(reader)(target, seen)}${where(reader, seen)}`;
}

/** An UPDATE's FROM comes after the values that use it. */
function parseSet(reader: Reader): (target: Translated, scope: Scope) => string {
  reader.expect("set");
  const pairs = reader.list((): [string, Expression][] => {
    const names = reader.sees("(") ? reader.labels() : undefined;
    const name = names ? "" : reader.label();
    reader.expect("=");
    const value = parseExpression(reader);
    if (!names) return [[name, value]];
    if (value.kind !== "row" || value.items.length !== names.length)
      throw unsupported("A list of columns is set from a list of as many values.");
    return names.map((each, at) => [each, value.items[at] as Expression]);
  });
  return (target, scope) =>
    `SET ${pairs
      .flat()
      .map(
        ([name, value]) =>
          `${quoteName(columnOf(target, name).name)} = ${assigned(value, columnOf(target, name), scope)}`,
      )
      .join(", ")}`;
}

function joined(reader: Reader, word: string, target: Translated, outer: Scope): [string, Scope] {
  const others = translateFroms(reader.accept(word) ? parseFroms(reader) : [], outer);
  const scope = within(outer, both(target, others));
  return [`${others.sql && ` ${word.toUpperCase()} ${others.sql}`}${where(reader, scope)}`, scope];
}

function update(reader: Reader, target: Translated, outer: Scope): [string, Scope] {
  const set = parseSet(reader);
  const [rest, scope] = joined(reader, "from", target, outer);
  return [`UPDATE ${target.sql} ${set(target, scope)}${rest}`, scope];
}

function remove(reader: Reader, target: Translated, outer: Scope): [string, Scope] {
  const [rest, scope] = joined(reader, "using", target, outer);
  return [`DELETE FROM ${target.sql}${rest}`, scope];
}

function merge(reader: Reader, target: Translated, outer: Scope): [string, Scope] {
  reader.expect("using");
  const source = translateFrom(parseSource(reader), outer, noSources);
  const scope = within(outer, both(target, source));
  if (!reader.sees("on")) throw reader.unexpected("ON");
  let sql = `MERGE INTO ${target.sql} USING ${source.sql}${where(reader, scope, "on")}`;
  do {
    const rows = reader.written(() =>
      reader.expect("when matched", "when not matched by source", "when not matched by target", "when not matched"),
    );
    const seen = /source$/i.test(rows) ? within(outer, target) : /not/i.test(rows) ? within(outer, source) : scope;
    sql += ` ${rows}${where(reader, seen, "and")} THEN `;
    reader.expect("then");
    sql += mergeAction(reader, target, seen);
  } while (reader.sees("when"));
  return [sql, scope];
}

function mergeAction(reader: Reader, target: Translated, scope: Scope): string {
  if (reader.accept("update")) return `UPDATE ${parseSet(reader)(target, scope)}`;
  const plain = reader.written(() => reader.accept("delete", "do nothing", "insert default values"));
  if (plain) return plain;
  reader.expect("insert");
  const names = reader.sees("(") ? reader.labels() : undefined;
  reader.expect("values");
  const values = reader.bracketed(() => parseExpressions(reader));
  const columns = filledColumns(target, names, values.length);
  return `INSERT ${namesOf(columns)} VALUES (${values.map((value, at) => assigned(value, columns[at] as Named, scope)).join(", ")})`;
}
