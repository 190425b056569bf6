/**
 * On a connection in DuckDB's dialect, turns what the driver asks about the catalog into DuckDB's SQL. It decides
 * nothing: the guard gets its result as it would get any other text.
 */
import { LakehouseError } from "@lakehouse/runtime/errors";
import { maxNesting, maxStatementBytes } from "../source.ts";
import { is, nesting, type Token, tokenize } from "../tokens.ts";
import { isCatalogTable } from "./catalog-tables.ts";
import { catalogFunctions as inBothDialects, type Template } from "./functions.ts";
import { type Connection, quotedIfNeeded, referenceTypes } from "./references.ts";

/** A token, or brackets with all that they hold, or the SQL that has replaced several of either. */
interface Part {
  /** What stood between it and the part before. */
  gap: string;
  text: string;
  token?: Token;
  /** For round brackets. */
  inside?: Part[];
  /** Its value is a name, so a cast to `regclass` and its kin looks it up. */
  isName?: boolean;
}

type Context = Connection & { bounded(added: string | undefined): string };

const catalogFunctions: Record<string, Template> = {
  ...inBothDialects,
  quote_ident: ([name = "NULL"]) => quotedIfNeeded(name),
  array_lower: ([list]) => `CASE WHEN len(${list}) > 0 THEN 1 END`,
  array_upper: ([list]) => `nullif(len(${list}), 0)`,
  json_build_object: (args) => `json_object(${args})`,
  _pg_expandarray: ([list]) => `unnest(list_transform(${list}, lambda x, n: {x: x, n: n}))`,
  pg_partition_ancestors: ([oid]) => `unnest([CAST(${oid} AS BIGINT)])`,
  pg_get_keywords: () => "(SELECT 'qualify' AS word)",
};

const ownWords = [...Object.keys(catalogFunctions), ...Object.keys(referenceTypes)];
const mayNeedIt = new RegExp(`\\b(pg_|${ownWords.join("|")})`, "i");
const clauses = ["select", "from", "where", "group", "order", "having", "limit", "union", "except", "intersect"];
const print = (parts: Part[]): string => parts.map(({ gap, text }) => gap + text).join("");
const sees = (part: Part | undefined, ...values: string[]): boolean => is(part?.token, ...values);
const has = (table: object, part: Part | undefined): boolean =>
  part?.token?.kind === "word" && Object.hasOwn(table, part.token.value);

export function fromPostgres(sql: string, connection: Connection): string {
  if (!mayNeedIt.test(sql)) return sql;
  const tokens = tokenize(sql).filter(({ kind }) => kind !== "comment");
  // Only a query of the catalog was written for Postgres itself. In any other, `~` keeps DuckDB's meaning.
  const ofCatalog = tokens.some(({ kind, value }) => kind === "word" && isCatalogTable(value));
  let index = 0;
  let grown = 0;

  /** Caps the total expansion. A template may repeat its argument, so nested calls grow exponentially. */
  function bounded(added = ""): string {
    grown += added.length;
    if (grown <= maxStatementBytes) return added;
    throw new LakehouseError("STATEMENT_TOO_LARGE", "The statement has too many of Postgres's catalog functions.");
  }
  const context = { ...connection, bounded };

  function takeParts(depth: number): Part[] {
    if (depth > maxNesting) throw new LakehouseError("STATEMENT_TOO_LARGE", "Brackets nest too deep.");
    const parts: Part[] = [];
    for (let token = tokens[index]; token && !(depth > 0 && nesting(token) < 0); token = tokens[index]) {
      const gap = sql.slice(tokens[index++ - 1]?.end ?? 0, token.start);
      const text = sql.slice(token.start, token.end);
      if (nesting(token) <= 0) {
        parts.push({ gap, text, token, isName: token.kind === "string" || token.kind === "parameter" });
        continue;
      }
      const inside = takeParts(depth + 1);
      const closer = sql.slice(tokens[index - 1]?.end, tokens[index++]?.end);
      parts.push({ gap, text: text + print(inside) + closer, inside: text === "(" ? inside : undefined });
    }
    const plain = withoutQualifiers(parts);
    return withCalls(withCasts(ofCatalog ? withSpacedOptions(withCatalogNames(plain)) : plain, context), context);
  }
  return print(takeParts(0));
}

/** Drops `pg_catalog.` before all but a table, `OPERATOR(…)` round an operator, and Postgres's collations. */
function withoutQualifiers(given: Part[]): Part[] {
  const parts: Part[] = [];
  for (let at = 0; at < given.length; at++) {
    const [part, next, third] = given.slice(at, at + 3) as [Part, Part?, Part?];
    const isTable = third?.token?.value.startsWith("pg_") && !has(catalogFunctions, third) && !given[at + 3]?.inside;
    const isQualifier = sees(part, "pg_catalog")
      ? !isTable
      : sees(part, "information_schema") && has(catalogFunctions, third);
    if (isQualifier && sees(next, ".") && third) {
      parts.push({ ...third, gap: `${part.gap} ` });
      at += 2;
    } else if (sees(part, "operator") && next?.inside?.every(({ token }) => token?.kind === "symbol")) {
      parts.push(...next.inside);
      at++;
    } else parts.push(part);
    if (sees(parts.at(-2), "collate") && /^(default|c)$/i.test(parts.at(-1)?.token?.value ?? "")) parts.length -= 2;
  }
  return parts;
}

/** Qualifies tables such as `pg_class`, makes `~` match substrings, and lets `= ANY` take an outer query's list. */
function withCatalogNames(parts: Part[]): Part[] {
  let clause = "";
  return parts.map((part, at) => {
    const [before, { kind, value } = { kind: "", value: "" }] = [parts[at - 1], part.token];
    if (sees(part, ...clauses)) clause = value;
    const isTable = sees(before, "from", "join") || (clause === "from" && sees(before, ","));
    if (isTable && kind === "word" && isCatalogTable(value)) return { ...part, text: `pg_catalog.${value}` };
    if (namesSeries(parts, at)) return { ...part, text: `${part.text}(${part.text})` };
    if (isAnyOfList(parts, at)) return { ...part, text: " IN " };
    if (isAnyOfList(parts, at - 1)) return { ...part, text: "list_concat" };
    if (kind !== "string" || !sees(before, "~") || sees(parts[at - 2], "~")) return part;
    return { ...part, text: `('(?s).*(?:' || ${part.text} || ').*')` };
  });
}

/** Postgres sends `indoption` as numbers with spaces between, and SQLAlchemy splits it. */
function withSpacedOptions(parts: Part[]): Part[] {
  const end = parts.findIndex((part, at) => sees(part, "indoption") && sees(parts[at + 1], ",", "from")) + 1;
  const head = parts.slice(0, end);
  if (
    !sees(
      head.findLast((part) => sees(part, ...clauses)),
      "select",
    )
  )
    return parts;
  const column = print(head.splice(operandStart(head)));
  return [...head, { gap: " ", text: `array_to_string(${column}, ' ') AS indoption` }, ...parts.slice(end)];
}

/** In Postgres the alias of `generate_series(…) s` names its column too. */
function namesSeries(parts: Part[], at: number): boolean {
  const call = at - (sees(parts[at - 1], "as") ? 3 : 2);
  const isAlias = parts[at]?.token?.kind === "word" && !sees(parts[at], "as", "join", ...clauses);
  return isAlias && sees(parts[call], "generate_series") && !parts[at + 1]?.inside;
}

function isAnyOfList(parts: Part[], at: number): boolean {
  const isEquals = sees(parts[at], "=") && !sees(parts[at - 1], "<", ">", "!");
  return isEquals && sees(parts[at + 1], "any") && !sees(parts[at + 2]?.inside?.[0], "select");
}

/** Where the value that ends the parts begins: at a name with its dots, perhaps called, indexed or cast. */
function operandStart(parts: Part[]): number {
  let at = parts.length - 1;
  for (;;) {
    const isCall = parts[at]?.inside && parts[at - 1]?.token?.kind === "word" && !parts[at]?.gap;
    if (isCall || parts[at]?.text.startsWith("[")) at--;
    else if (sees(parts[at - 1], ".")) at -= 2;
    else if (sees(parts[at - 1], ":") && sees(parts[at - 2], ":")) at -= 3;
    else return Math.max(at, 0);
  }
}

function withCasts(given: Part[], context: Context): Part[] {
  const parts: Part[] = [];
  for (const part of given) {
    const isType = sees(parts.at(-1), ":") && sees(parts.at(-2), ":");
    const wrapped = sees(parts.at(-1), "cast") && sees(part.inside?.at(-2), "as") ? part.inside : undefined;
    if (isType && has(referenceTypes, part)) {
      parts.length -= 2;
      const operand = withCalls(parts.splice(operandStart(parts)), context);
      parts.push({ gap: operand[0]?.gap ?? "", text: reference(operand, part, context) });
    } else if (wrapped && has(referenceTypes, wrapped.at(-1))) {
      const text = reference(wrapped.slice(0, -2), wrapped.at(-1) as Part, context);
      parts.push({ gap: parts.pop()?.gap ?? "", text });
    } else parts.push(isType && sees(part, "name") ? { ...part, text: "VARCHAR" } : part);
  }
  return parts;
}

function reference(operand: Part[], type: Part, context: Context): string {
  const isName = operand[0]?.isName || (sees(operand[0], "cast") && operand[1]?.inside?.[0]?.isName);
  const form = referenceTypes[type.token?.value ?? ""]?.[isName ? "number" : "name"];
  return ` (${context.bounded(form?.(print(operand).trim(), context))})`;
}

function withCalls(given: Part[], context: Context): Part[] {
  const parts: Part[] = [];
  let inList = false;
  for (let at = 0; at < given.length; at++) {
    const [part, { inside } = {} as Part, after] = given.slice(at, at + 3) as [Part, Part?, Part?];
    if (sees(part, ...clauses)) inList = sees(part, "select");
    const name = part.token?.value ?? "";
    // After these words it is a table's name, and the brackets hold its columns.
    if (!inside || !has(catalogFunctions, part) || sees(given[at - 1], ".", "as", "into", "table", "with")) {
      parts.push(part);
      continue;
    }
    const args = argumentsIn(inside);
    const sql = context.bounded(keepingParameters(args, catalogFunctions[name]?.(args, context) ?? ""));
    const isItem = inList && sees(given[at - 1], "select", ",") && (!after || sees(after, ",", ...clauses));
    // A table function, which WITH ORDINALITY follows, can't stand in brackets.
    const text = ` ${sees(after, "with") ? sql : `(${sql})`}${isItem ? ` AS ${name}` : ""}`;
    parts.push({ gap: part.gap, text, isName: name === "pg_get_serial_sequence" });
    at++;
  }
  return parts;
}

/** Keeps parameters that a template dropped, since the client still sends them. A NULL gives NULL, as in Postgres. */
function keepingParameters(args: string[], sql: string): string {
  const dropped = args.filter((arg) => /\$\d/.test(arg) && !sql.includes(arg));
  return dropped.reduce((inner, arg) => `CASE WHEN (${arg}) IS NOT NULL THEN (${inner}) END`, sql);
}

function argumentsIn(inside: Part[]): string[] {
  const args: Part[][] = inside.length > 0 ? [[]] : [];
  for (const part of inside) {
    if (sees(part, ",")) args.push([]);
    else args.at(-1)?.push(part);
  }
  return args.map((parts) => print(parts).trim());
}
