/** Translates a policy's filter or mask, whose names are the columns of one table's row. */
import { quoteName } from "../quote.ts";
import { sourceOf } from "../source.ts";
import { edited } from "../splice.ts";
import { is } from "../tokens.ts";
import { translate, translateAs } from "./expressions.ts";
import { only, type Scope, within } from "./scope.ts";
import { tableOf } from "./sources.ts";
import { parseExpression } from "./syntax/expressions.ts";
import type { Reader } from "./syntax/reader.ts";
import { arrayOf, bool, mistake, text } from "./types.ts";
import type { Named } from "./values.ts";
import { stored } from "./writes.ts";

/** With a `column`, it is a mask. */
export interface Rule {
  schema: string;
  table: string;
  column?: string;
}

const placeholders = { me: text, user_id: text, groups: arrayOf(text) };

/** `@` is an operator in Postgres, so each placeholder becomes a name first. */
export function withPlaceholdersNamed(expression: string): string {
  const { tokens } = sourceOf(expression);
  const edits = tokens.flatMap((token, index) => {
    const word = tokens[index + 1];
    const isPlaceholder =
      is(token, "@") && word?.start === token.end && is(word, ...Object.keys(placeholders), "value");
    return word && isPlaceholder ? { start: token.start, end: word.end, text: ` "@${word.value}" ` } : [];
  });
  return edited(expression, edits);
}

export function translateRule(reader: Reader, outer: Scope, { schema, table, column }: Rule): string {
  const expression = parseExpression(reader);
  reader.expectEnd();
  const from = { kind: "table" as const, at: 0, parts: [schema, table], alias: { columns: [] }, past: [], sample: "" };
  // A look-up's own column of the same name would take the place of a bare one.
  const qualifier = reader.source.tokens.some((token) => is(token, "select", "from", "table")) ? [table] : [];
  const columns = tableOf(from, outer).columns.map((each) => ({ ...each, sql: quoteName(...qualifier, each.name) }));
  const masked = column === undefined ? undefined : only(columns, column);
  if (column !== undefined && !masked) throw mistake(`column "${column}" does not exist`);
  const values = Object.entries({ ...placeholders, ...(masked && { value: masked.type }) }).map(
    ([name, type]): Named => ({ name: `@${name}`, sql: `(@${name})`, type }),
  );
  // The table's own name must not be one of those that the translation gives out.
  const { nextName } = outer.translator;
  const unlike = (name: string): string => (name === table ? nextName() : name);
  const translator = { ...outer.translator, nextName: () => unlike(nextName()) };
  const row = { relations: [{ name: table, schema, columns }], columns: [...columns, ...values] };
  const scope = within({ ...outer, translator }, row);
  return masked ? stored(translate(expression, scope), masked, scope) : translateAs(expression, bool, scope);
}
