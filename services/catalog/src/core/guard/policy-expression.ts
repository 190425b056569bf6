/** Checks and rewrites one expression of a policy: a filter, or a mask. */
import { LakehouseError } from "@lakehouse/runtime/errors";
import {
  type Column,
  type Edit,
  edited,
  foldName,
  is,
  nullRow,
  quoteName,
  readSource,
  type Source,
  tokenize,
} from "@lakehouse/sql";
import { actorById } from "../governance/actors.ts";
import type { Actor } from "../governance/state.ts";
import { Expansion, nobody, type Scope } from "./expansion.ts";
import { fullName, type Place } from "./resolve.ts";
import { rewrite } from "./rewrite.ts";
import { requireZoneFree } from "./time-zone.ts";

/** The row that a policy's expressions see, with its original values, and who it is for. */
export interface Row {
  place: Place;
  columns: Column[];
  subject: Actor;
  trail: string[];
  /** Collects the columns, in lower case, that an expression which can fail may read. */
  riskyColumns: Set<string>;
}

const placeholders = ["me", "user_id", "groups", "value"];

function invalid(message: string): LakehouseError {
  return new LakehouseError("INVALID_STATEMENT", message);
}

/** The expression with `@me`, `@user_id`, `@groups` and `@value` as parameters, which DuckDB can parse. */
export function readExpression(expression: string): Source {
  const { text, tokens } = readSource(expression);
  if (tokens.some((token) => token.kind === "parameter"))
    throw invalid("A policy takes no parameters, only @me, @user_id and @groups.");
  const edits = tokens.flatMap((token, index): Edit[] => {
    const word = tokens[index + 1];
    if (!word || !is(token, "@") || word.start !== token.end || !is(word, ...placeholders)) return [];
    return [{ start: token.start, end: word.end, text: ` $${word.value} ` }];
  });
  return readSource(edited(text, edits));
}

/**
 * SQL for a filter or, given its column, a mask. It is first bound alone against a row of typed NULLs. If it can fail,
 * it is wrapped in TRY or the statement's value errors are withheld, since an error could quote a hidden value.
 */
export async function ruleSql(expansion: Expansion, row: Row, expression: string, masked?: Column): Promise<string> {
  const typed = (sql: string): string => (masked ? `CAST(${sql} AS ${masked.type})` : sql);
  const sql = typed(await rewriteExpression(expansion, row, expression, masked));
  if (expansion.purpose === "trial") return sql;

  const { parser } = expansion.context;
  const trial = new Expansion(expansion.context, "trial");
  const bare = await rewriteExpression(trial, row, expression, masked);
  // WHERE takes no aggregate, window or unnest.
  const probe = (tried: string): string =>
    trial.complete(
      `SELECT ${tried} FROM (${nullRow(row.columns)}) AS ${quoteName(row.place.name)} WHERE ${tried} IS NULL`,
    );
  const [result, ...others] = await parser.describe(probe(typed(bare)));
  if (others.length > 0) throw invalid("An expression must give one value.");
  if (!masked && result?.type !== "BOOLEAN" && !/^\(\s*null\s*\)$/i.test(bare))
    throw invalid(`A filter must be BOOLEAN, and this is ${result?.type}.`);
  await requireZoneFree(expansion, "A policy that applies to you", probe(typed(bare)));
  if (!(await parser.canFail(probe(typed(bare))))) return sql;

  for (const name of columnsReadBy(bare, row)) row.riskyColumns.add(name);
  // Under TRY a failure hides the row or blanks the value. It takes no subquery and no volatile function.
  const takesTry = await parser.describe(probe(`TRY(${typed(bare)})`)).then(
    () => true,
    (error) => (error.reason === "INVALID_STATEMENT" ? false : Promise.reject(error)),
  );
  expansion.flags.withholdValueErrors ||= !takesTry;
  return takesTry ? `TRY(${sql})` : sql;
}

function columnsReadBy(sql: string, { place, columns }: Row): string[] {
  const names = tokenize(sql).map(({ value }) => foldName(value));
  const wholeRow = names.some((name, index) => ["columns", "#", place.name].includes(name) && names[index + 1] !== ".");
  return columns.map(({ name }) => foldName(name)).filter((name) => wholeRow || names.includes(name));
}

/** Tables in it are looked up as the owner would see them. */
async function rewriteExpression(
  expansion: Expansion,
  { place, subject, trail }: Row,
  expression: string,
  masked?: Column,
): Promise<string> {
  const source = readExpression(expression);
  const whole = { start: 0, end: source.text.length };
  const owner = actorById(expansion.context.governance, place.schema.ownerId) ?? nobody;
  const scope: Scope = {
    searchPath: [place.schema.name],
    reader: owner,
    subject: owner,
    trail: [...trail, fullName(place)],
    inPolicy: true,
  };
  const { edits } = await rewrite(expansion, source, ["SELECT (", whole, ") AS policy"], scope);

  const prefix = expansion.actorPrefix(subject);
  const groups = subject.groups.map(({ name }) => name);
  const values: Record<string, () => string> = {
    $me: () => expansion.variable(`${prefix}_name`, subject.name, "VARCHAR"),
    $user_id: () => expansion.variable(`${prefix}_id`, subject.id, "VARCHAR"),
    $groups: () => expansion.variable(`${prefix}_groups`, groups, "VARCHAR[]"),
    $value() {
      if (!masked) throw invalid("@value stands only in a mask.");
      return quoteName(place.name, masked.name);
    },
  };
  const bound = source.tokens.flatMap((token) =>
    token.kind === "parameter" ? [{ ...token, text: values[token.value]?.() ?? "" }] : [],
  );
  return `(${edited(source.text, [...edits, ...bound])})`;
}
