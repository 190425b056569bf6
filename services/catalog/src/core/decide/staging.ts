/** Plans writes whose rows are first set aside in a temporary table, from which later steps can read them. Pure. */
import type { TableShape } from "@lakehouse/ducklake";
import { appendedRows } from "@lakehouse/plans";
import { LakehouseError } from "@lakehouse/runtime/errors";
import {
  Cursor,
  type Edit,
  foldName,
  insertAt,
  type Key,
  quoteName,
  type Source,
  type Spliced,
  tokenIndexAt,
  type Write,
} from "@lakehouse/sql";
import { columnSql } from "./columns.ts";
import { enforced } from "./constraints.ts";
import { change, type Step } from "./decision.ts";

export const stagedRows = quoteName(...appendedRows);

/** The edit that has an INSERT fill the temporary table. */
export function intoStagedRows({ target }: Write): Edit {
  return { ...target, text: ` ${stagedRows} ` };
}

/**
 * Runs an INSERT into the temporary table, which applies defaults and casts. As in Postgres, a row must pass NOT NULL and
 * CHECK even if it then conflicts. A row that repeats one of the `skipped` keys is left out.
 */
export function stageInsert({ columns, constraints }: TableShape, sql: Spliced, skipped: Key[] = []): Step {
  const checks = enforced(constraints.filter(({ kind }) => kind === "check"));
  const value = { columns: columns.map(columnSql).join(", "), sql, checks, skippedKeys: enforced(skipped) };
  return { kind: { case: "stage", value } };
}

/** `table` is the engine's name for it. */
export function insertStaged(table: string): Step {
  return change(`INSERT INTO ${table} FROM ${stagedRows}`);
}

/** The edits that turn a DELETE into an INSERT of the rows that it would delete, each with its id. */
export function selectionEdits(source: Source, write: Write, shape: TableShape, table: string): Edit[] {
  requireRowIds(shape, "DELETE … RETURNING");
  const own = write.alias ? quoteName(write.alias) : table;
  const list = [...shape.columns.map(({ name }) => quoteName(name)), "rowid"].map((name) => `${own}.${name}`);
  const cursor = new Cursor(source, tokenIndexAt(source, write.target.start) - 2);
  const verb = cursor.index++;
  const edits = [{ ...cursor.rangeFrom(verb), text: ` INSERT INTO ${stagedRows} SELECT ${list.join(", ")} ` }];
  if (!write.joins) return edits;
  cursor.fragment("a table", "using");
  const using = cursor.index++;
  const once = ` QUALIFY row_number() OVER (PARTITION BY ${own}.rowid) = 1`;
  return [...edits, { ...cursor.rangeFrom(using), text: ", " }, insertAt(source.text.length, once)];
}

/** The condition is evaluated only once, so the rows that are deleted are those that were set aside. */
export function stagedDeletion({ columns }: TableShape, sql: Spliced, table: string): Step[] {
  const list = [...columns.map(({ name, type }) => columnSql({ name, type })), "__lakehouse_id BIGINT"];
  return [
    { kind: { case: "stage", value: { columns: list.join(", "), sql } } },
    change(`DELETE FROM ${table} WHERE rowid IN (SELECT __lakehouse_id FROM ${stagedRows})`),
  ];
}

/** A real column hides the virtual one of its name. */
export function requireRowIds({ columns }: TableShape, what: string): void {
  if (!columns.some(({ name }) => foldName(name) === "rowid")) return;
  throw new LakehouseError("STATEMENT_NOT_ALLOWED", `${what} can't tell this table's rows apart.`, {
    hint: 'Rename its column "rowid".',
  });
}
