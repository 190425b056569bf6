/**
 * Translates a statement from Postgres's dialect into DuckDB's. It knows each expression's type, as Postgres would, and so
 * gives Postgres's answer or refuses. It decides nothing: the guard gets its result as it would get any other text.
 */
import { LakehouseError } from "@lakehouse/runtime/errors";
import { positionIn, readSource, type Source } from "../source.ts";
import { edited } from "../splice.ts";
import { is } from "../tokens.ts";
import type { Column } from "../types.ts";
import { translateDefinition } from "./definitions.ts";
import { delivered, spelt } from "./delivery.ts";
import { withImpliedOrder } from "./implied-order.ts";
import { constantOf, unknownConstant } from "./literals.ts";
import { projected, translateCtes, translateQuery } from "./queries.ts";
import { type Rule, translateRule, withPlaceholdersNamed } from "./rules.ts";
import { noSources, type Parameter, type Scope, type TableColumn, type Translator } from "./scope.ts";
import { isOnlyDuckDb } from "./syntax/duckdb-forms.ts";
import { parseCtes, parseQuery, seesQuery } from "./syntax/queries.ts";
import { Reader } from "./syntax/reader.ts";
import { type Type, text, unsupported } from "./types.ts";
import type { Locale } from "./values.ts";
import { translateWrite } from "./writes.ts";

/** The names of each table's columns, by the table's name as the statement has it. */
export type ColumnsSeen = Record<string, string[]>;

export interface Surroundings extends Locale, Pick<Translator, "isForWire" | "isBinary"> {
  parameters?: Parameter[];
  /** For a view's query: the `columnsSeen` of the statement that made it. */
  columnsSeen?: ColumnsSeen;
  /** The text is no statement, but an expression of a policy. */
  rule?: Rule;
  /** Each answers as the statement's caller would get it, like its namesake in `Translator`. */
  describe(sql: string): Promise<Column[]>;
  columnsOf(table: string[], version: string): Promise<TableColumn[]>;
}

export interface Translation {
  /** It has the parameters' values in it. */
  sql: string;
  /** For a query: SQL to put round it, which spells its values for the wire. It holds nothing of the caller's but names. */
  spelling?: { before: string; after: string };
  /** Of its result, unless that is the engine's own, as for EXPLAIN, or of the view that it makes. */
  columns?: { name: string; type: Type }[];
  /** As given, or as the statement implies them. */
  parameterTypes: Type[];
  /** For CREATE VIEW: its query as it was written. */
  query?: string;
  columnsSeen?: ColumnsSeen;
  /** It has a form that only DuckDB's grammar has, so all of it keeps DuckDB's meaning. */
  isDuckDbs?: boolean;
}

/** The translation is pure, so it stops for what it has to look up, and starts again with the answer. */
class LookUp {
  readonly key: string;
  readonly ask: () => Promise<TableColumn[]>;

  constructor(key: string, ask: () => Promise<TableColumn[]>) {
    [this.key, this.ask] = [key, ask];
  }
}

const maxLookUps = 500;

export async function fromPostgresDialect(given: string, surroundings: Surroundings): Promise<Translation> {
  const { rule } = surroundings;
  const source = readSource(rule ? withPlaceholdersNamed(given) : given);
  const answers = new Map<string, PromiseSettledResult<TableColumn[]>>();
  function lookUp(key: string, ask: LookUp["ask"]): TableColumn[] {
    const answer = answers.get(key);
    if (!answer) throw new LookUp(key, ask);
    if (answer.status === "fulfilled") return answer.value;
    throw answer.reason instanceof LakehouseError ? answer.reason.with({ position: undefined }) : answer.reason;
  }

  while (answers.size < maxLookUps) {
    let names = 0;
    const columnsSeen: ColumnsSeen = {};
    const translator: Translator = {
      ...surroundings,
      parameters: (surroundings.parameters ?? []).map((parameter) => ({ ...parameter })),
      nextName: () => `t${++names}`,
      describe: (sql) => lookUp(sql, () => surroundings.describe(sql)),
      columnsOf(table, version) {
        const key = JSON.stringify([table, version]);
        const columns = lookUp(key, () => surroundings.columnsOf(table, version));
        columnsSeen[key] = columns.map(({ name }) => name);
        return withoutAdded(columns, surroundings.columnsSeen?.[key]);
      },
    };
    const parameterTypes = (): Type[] => translator.parameters.map(({ type }) => type ?? text);
    try {
      const reader = new Reader(source);
      if (reader.sees("create macro", "create or replace macro", "create function", "create or replace function"))
        return { sql: asDuckDb(source, surroundings), parameterTypes: [], isDuckDbs: true };
      const scope = { translator, ctes: new Map(), ...noSources };
      if (rule) return { sql: translateRule(reader, scope, rule), parameterTypes: [] };
      const made = translateStatement(reader, scope);
      const columns = made?.columns?.map(({ name, type }) => ({ name, type }));
      return { sql: given, ...made, columns, columnsSeen, parameterTypes: parameterTypes() };
    } catch (error) {
      if (error instanceof LookUp) answers.set(error.key, (await Promise.allSettled([error.ask()]))[0]);
      else if (error instanceof RangeError) break;
      else if (!(error instanceof LakehouseError)) throw error;
      else if (source.tokens.some(isOnlyDuckDb))
        return { sql: asDuckDb(readSource(given), surroundings), parameterTypes: parameterTypes(), isDuckDbs: true };
      else throw error.position ? error.with({ position: positionIn(given, error.position.offset) }) : error;
    }
  }
  throw new LakehouseError("STATEMENT_TOO_LARGE", "The statement is too complex to translate from Postgres's dialect.");
}

/**
 * As in Postgres, a column that is added later changes neither a view's `*`, nor its natural joins, nor what its names mean.
 * A table that has lost or renamed a column is taken as it is now.
 */
function withoutAdded(columns: TableColumn[], seen: string[] | undefined): TableColumn[] {
  const kept = seen?.flatMap((name) => columns.find((column) => column.name === name) ?? []);
  return kept && kept.length === seen?.length ? kept : columns;
}

function asDuckDb(source: Source, { parameters = [], ...locale }: Surroundings): string {
  requireUtc(locale);
  const edits = source.tokens.flatMap((token) => {
    const parameter = token.kind === "parameter" && parameters[Number(token.value.slice(1)) - 1];
    if (!parameter) return [];
    const { text = null, type } = parameter;
    return { ...token, text: ` ${(type ? constantOf(text, type, locale) : unknownConstant(text)).sql} ` };
  });
  return edited(source.text, edits);
}

/** A translation runs in UTC, and so does what it leaves with DuckDB's meaning. */
export function requireUtc({ timeZone }: Locale): void {
  if (timeZone === "UTC") return;
  throw unsupported(
    `In Postgres's dialect, this form of DuckDB's computes in UTC, and the time zone is ${timeZone}.`,
    "Set it to UTC and use AT TIME ZONE, or send the statement in DuckDB's dialect.",
  );
}

/** Undefined for a statement that holds no expression. */
function translateStatement(
  reader: Reader,
  outer: Scope,
): Pick<Translation, "sql" | "spelling" | "columns" | "query"> | undefined {
  if (reader.sees("create", "alter")) return translateDefinition(reader, outer);
  if (reader.sees("restore") && reader.source.tokens.some((token) => is(token, "timestamp")))
    requireUtc(outer.translator);
  const verb = reader.written(() =>
    reader.accept(
      "explain analyze",
      "explain analyse",
      "explain ( analyze )",
      "explain",
      "describe",
      "desc",
      "summarize",
    ),
  );
  const start = reader.index;
  const ctes = parseCtes(reader);
  if (reader.sees("insert", "update", "delete", "merge")) {
    const { sql, scope } = translateCtes(ctes, outer);
    const written = translateWrite(reader, scope);
    return { ...written, sql: `${verb} ${sql}${written.sql}` };
  }
  reader.index = start;
  if (reader.sees("pivot", "unpivot")) throw reader.unexpected("a query");
  if (!reader.sees("(") && (!seesQuery(reader) || (verb && reader.sees("table")))) return undefined;
  const query = withImpliedOrder(parseQuery(reader));
  reader.expectEnd();
  const { translator } = outer;
  const { sql, columns } = projected(translateQuery(query, outer), translator, (column) => delivered(column, outer));
  if (verb) return { sql: `${verb} ${sql}` };
  const [before = "", after = ""] = projected({ sql: "\0", columns }, translator, (column) =>
    spelt(column, translator),
  ).sql.split("\0");
  return { sql, columns, spelling: { before, after } };
}
