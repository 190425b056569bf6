/** DuckDB's SQL for the editor: its colours, and completion from the catalog. */
import type { Completion, CompletionSource } from "@codemirror/autocomplete";
import { SQLDialect, type SQLNamespace, sql } from "@codemirror/lang-sql";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import type { Table } from "@lakehouse/proto/v1";
import { tokenize } from "@lakehouse/sql";
import { tags } from "@lezer/highlight";
import type { CatalogSchema } from "../catalog/loads.ts";
import { sqlName } from "../catalog/names.ts";
import { statementAt } from "./statements.ts";

const words = (text: string) => text.replaceAll(/\s+/g, " ");

const dialect = SQLDialect.define({
  doubleDollarQuotedStrings: true,
  operatorChars: "+-*/<>=~!@#%^&|`?",
  keywords: words(`add all alter analyze and anti as asc asof at between by cascade case cast column columns comment
    create cross cube default delete desc describe distinct drop else end except exclude exists explain false filter
    following from full group grouping having history if ilike in inner insert intersect interval into is join lateral
    left like limit matched merge natural not null nulls offset on or order outer over partition partitioned pivot
    preceding qualify recursive rename replace restore right rollup rows sample schema select semi set show summarize
    table tables then to true truncate try_cast unbounded undrop union unpivot update using values version view when
    where window with`),
  types: words(`bigint blob boolean date decimal double float hugeint integer json map smallint struct time timestamp
    timestamptz tinyint ubigint uinteger uuid varchar`),
});

const functions =
  words(`abs any_value approx_count_distinct arg_max arg_min avg coalesce concat contains count date_diff
  date_part date_trunc dense_rank generate_series greatest lag lead least length list lower max median min now nullif
  quantile_cont range rank regexp_extract regexp_matches round row_number split_part stddev strftime string_agg strptime
  substring sum trim unnest upper`)
    .split(" ")
    .map((label): Completion => ({ label, type: "function", boost: -1 }));

export const colours = syntaxHighlighting(
  HighlightStyle.define([
    { tag: [tags.keyword, tags.null, tags.bool], color: "var(--keyword)" },
    { tag: tags.typeName, color: "var(--accent)" },
    { tag: tags.string, color: "var(--success)" },
    { tag: tags.number, color: "var(--warning)" },
    { tag: tags.comment, color: "var(--muted)", fontStyle: "italic" },
  ]),
);

const columnsOf = ({ columns }: Table): Completion[] =>
  columns.map(({ name, type }) => ({
    label: name,
    apply: sqlName(name),
    detail: type.toLowerCase(),
    type: "property",
    boost: 2,
  }));

/** What CodeMirror lacks: a table by its bare name, and the columns of the tables that the statement names. */
function bareNames(tables: Table[]): CompletionSource {
  const qualified = tables.map(
    ({ schema, name }): Completion => ({ label: `${schema}.${name}`, apply: sqlName(schema, name), type: "class" }),
  );
  return (context) => {
    const word = context.matchBefore(/[\w."]*/);
    if (!word || /[."]|^\d/.test(word.text) || !(word.text || context.explicit)) return null;
    const { sql = "", start = 0 } =
      statementAt(context.state.doc.toString(), { start: context.pos, end: context.pos }) ?? {};
    const tokens = tokenize(sql);
    const here = tokens.find((token) => token.start <= word.from - start && word.from - start < token.end);
    if (here && here.kind !== "word" && word.text) return null;
    const named = new Set(tokens.map(({ value }) => value));
    const columns = tables.filter(({ name }) => named.has(name)).flatMap(columnsOf);
    return { from: word.from, options: [...columns, ...qualified, ...functions], validFor: /^\w*$/ };
  };
}

export function languageFor(schemas: CatalogSchema[]): Extension {
  const tablesOf = ({ tables }: CatalogSchema) =>
    Object.fromEntries(tables.map((table) => [table.name, columnsOf(table)]));
  const schema: SQLNamespace = Object.fromEntries(schemas.map((each) => [each.name, tablesOf(each)]));
  const autocomplete = bareNames(schemas.flatMap(({ tables }) => tables));
  return [sql({ dialect, schema, upperCaseKeywords: true }), dialect.language.data.of({ autocomplete })];
}
