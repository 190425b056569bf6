/**
 * Applies the rules that must see another row than the table's own: an inherited one sees its source's columns under their
 * names and types, and an owner's sees NULL for what is masked for that owner. Each gets a subquery of its own, through
 * which the table's values pass under names that no rule can mean. The optimiser flattens them again.
 */
import { type Column, foldName, is, quoteName, tokenize } from "@lakehouse/sql";
import type { Origin } from "../governance/effective-policy.ts";
import { ownPrefix } from "./inspect.ts";
import type { Row } from "./policy-expression.ts";

/** The row as one rule sees it, with the SQL for each of its columns. */
export interface View extends Row {
  sql: string[];
  /** The table's column behind each, in lower case. */
  carriers: string[];
}

/** The name under which a column of the table passes through. */
export const passedAs = (index: number): string => quoteName(`${ownPrefix}column_${index}`);

/** Undefined if the rule can take the table's row as it is. */
export function viewFor(row: Row, rule: string, { inherited, tag }: Origin, unseen: string[] = []): View | undefined {
  const names = row.columns.map(({ name }) => foldName(name));
  if (!inherited) {
    if (tag || unseen.length === 0) return undefined;
    const sql = row.columns.map(({ type }, index) =>
      unseen.includes(names[index] ?? "") ? `CAST(NULL AS ${type})` : passedAs(index),
    );
    return { ...row, riskyColumns: new Set(), sql, carriers: names };
  }

  // A column that is gone is left out, and the rule then fails to bind.
  const seen = inherited.row.filter(({ carrier }) => names.includes(carrier));
  const typeHere = (carrier: string): string | undefined => row.columns[names.indexOf(carrier)]?.type;
  const isAlike = seen.every(({ name, type, carrier }) => name === carrier && type === typeHere(carrier));
  const tokens = tokenize(rule);
  const strays = tokens.some(
    (token) =>
      is(token, ".") ||
      ((foldName(token.value) === row.place.name || names.includes(foldName(token.value))) &&
        !seen.some(({ name }) => name === foldName(token.value))),
  );
  if (isAlike && !strays && !inherited.reading && !inherited.reader && seen.length === inherited.row.length)
    return undefined;

  const columns = seen.map(({ name, type }): Column => ({ name, type }));
  const sql = seen.map(({ type, carrier }) => {
    const value = passedAs(names.indexOf(carrier));
    return type === typeHere(carrier) ? value : `TRY_CAST(${value} AS ${type})`;
  });
  // A row has at least one column.
  const filler = columns.length === 0;
  return {
    place: { schema: inherited.schema, name: inherited.table, relation: undefined },
    subject: inherited.reader ?? row.subject,
    trail: row.trail,
    riskyColumns: new Set(),
    columns: filler ? [{ name: `${ownPrefix}nothing`, type: "BOOLEAN" }] : columns,
    sql: filler ? ["true"] : sql,
    carriers: seen.map(({ carrier }) => carrier),
  };
}

/** A FROM clause in which the view's columns are in scope, beside those that are `passed` on from `rows`. */
export function fromView({ place, columns, sql }: View, passed: string[], rows: string): string {
  const named = columns.map(({ name }, index) => `${sql[index]} AS ${quoteName(name)}`);
  return `FROM (SELECT ${[...passed, ...named].join(", ")} FROM (${rows})) AS ${quoteName(place.name)}`;
}
