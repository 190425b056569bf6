/** Writes the MERGE that does what ON CONFLICT … DO UPDATE asks. Pure. */
import { changedTwice } from "@lakehouse/engine/faults";
import type { Column, Edit, Key, OnConflict, Source, Write } from "@lakehouse/sql";
import { Cursor, edited, foldName, keyMatch, keyPresent, quoteName, quoteText, sourceOf } from "@lakehouse/sql";
import { stagedRows } from "./staging.ts";

export interface Upsert {
  source: Source;
  write: Write;
  update: NonNullable<OnConflict["update"]>;
  key: Key;
  columns: Column[];
}

/**
 * The edits that make the statement the MERGE that runs, with the guard's `edits` in it. As in Postgres, it fails if a
 * row that is inserted, or that updates one, is followed by another with its key.
 */
export function mergeOfStagedRows(upsert: Upsert, table: string, edits: Edit[]): Edit[] {
  const { key } = upsert;
  const last = `max(rowid) OVER (PARTITION BY ${key.columns.map((name) => quoteName(name))})`;
  // It is joined, so that `excluded` as a whole has the table's columns and no more.
  const marks = `SELECT ${keyPresent(key)} AND rowid < ${last} AS __lakehouse_repeated FROM ${stagedRows} ORDER BY rowid`;
  const rows = `${stagedRows} AS excluded POSITIONAL JOIN (${marks}) AS __lakehouse_marks`;
  const once = `CASE WHEN __lakehouse_repeated THEN error(${quoteText(changedTwice)}) ELSE true END`;
  return mergeEdits(upsert, { table, rows, once }, edits);
}

/** The same MERGE, but of the INSERT's own query, which fills the `given` columns. It is only traced, for lineage. */
export function mergeToTrace(upsert: Upsert, given: string[]): Source {
  const { source, write, columns } = upsert;
  const list = columns.map(({ name, type }) => {
    const index = given.map(foldName).indexOf(foldName(name));
    return `CAST(${index < 0 ? "NULL" : `#${index + 1}`} AS ${type}) AS ${quoteName(name)}`;
  });
  const from = write.query && given.length > 0 ? ` FROM (${edited(source.text, [], write.query)})` : "";
  const rows = `(SELECT ${list.join(", ")}${from}) AS excluded`;
  // A trace finds the target only under its bare name.
  const aliased = { ...upsert, write: { ...write, alias: write.alias ?? write.target.parts.at(-1) } };
  return sourceOf(edited(source.text, mergeEdits(aliased, { table: quoteName(...write.target.parts), rows }, [])));
}

function mergeEdits(
  { source, write, update: { assignments, condition }, key, columns }: Upsert,
  { table, rows, once }: { table: string; rows: string; once?: string },
  edits: Edit[],
): Edit[] {
  const own = write.alias ? quoteName(write.alias) : table;
  const wanted = condition ? `(${edited(source.text, edits, condition)})` : "true";
  const names = columns.map(({ name }) => quoteName(name));
  const head = ` MERGE INTO ${table}${write.alias ? ` AS ${own}` : ""} USING ${rows} ON ${keyMatch(key, own, "excluded")}
    WHEN MATCHED AND ${once ? `CASE WHEN ${wanted} THEN ${once} END` : wanted} THEN UPDATE SET `;
  const tail = ` WHEN NOT MATCHED${once ? ` AND ${once}` : ""} THEN INSERT (${names}) VALUES (${names.map((name) => `excluded.${name}`)})`;

  const ctes = new Cursor(source);
  ctes.skipCtes();
  const isKept = ({ start, end }: Edit): boolean =>
    end <= ctes.offset || (start >= assignments.start && end <= assignments.end);
  return [
    ...edits.filter(isKept),
    { start: ctes.offset, end: assignments.start, text: head },
    { start: assignments.end, end: source.text.length, text: tail },
  ];
}
