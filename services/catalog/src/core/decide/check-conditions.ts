/** Guards the condition of a CHECK, and finds the columns in it. */
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { CheckConstraint, Column, ColumnUse, Range, Source } from "@lakehouse/sql";
import { Cursor, checkedRow, conditionSql, errorAt, foldName, nullRow, tokenIndexAt } from "@lakehouse/sql";
import { inspectConstant, traced } from "../guard/inspect.ts";
import { requireZoneFree } from "../guard/time-zone.ts";
import type { Request } from "./decision.ts";

interface Table {
  name: string;
  columns: Column[];
}

type Mention = Range & { column: Column };

/** The constraint has no name yet. */
export async function resolveCondition(
  { context, source, expansion }: Request,
  table: Table,
  range: Range,
): Promise<CheckConstraint> {
  const { text, outline } = await inspectConstant(context, source, range, "A CHECK");
  const head = "SELECT (";
  const uses = await context.parser.columnUses(`${head}${text})`);
  const mentions = uses.flatMap((use) => mentionOf(source, table, use, range.start - head.length));
  const isChained = outline.functions.some(({ qualifier }) => columnNamed(table, qualifier));
  if (isChained || uses.some(({ parts, offset }) => parts.length === 0 || (!offset && columnNamed(table, parts[0])))) {
    const hint = "Write lower(a) for a.lower(), use no star or position, and give a lambda's parameters other names.";
    throw errorAt(source.text, range.start, "STATEMENT_NOT_ALLOWED", "A CHECK must name its columns plainly.", hint);
  }

  const columns = [...new Set(mentions.map(({ column }) => column))];
  const condition: CheckConstraint["condition"] = [];
  let at = range.start;
  for (const { start, end, column } of mentions.toSorted((a, b) => a.start - b.start)) {
    // The parser copies some parts of a tree, such as the operand of a CASE.
    if (start >= at) condition.push(source.text.slice(at, start), columns.indexOf(column));
    at = end;
  }
  condition.push(source.text.slice(at, range.end));
  const check: CheckConstraint = { kind: "check", name: "", columns: columns.map(({ name }) => name), condition };

  // In a WHERE, the binder refuses an aggregate, a window and an unnest.
  const sql = conditionSql(check);
  const trial = `SELECT (${sql}) FROM (${nullRow(table.columns)}) AS ${checkedRow} WHERE (${sql}) IS NULL`;
  const [result] = await traced(source, [], context.parser.describe(trial));
  await requireZoneFree(expansion, "A CHECK", trial);
  if (result?.type === "BOOLEAN") return check;
  throw new LakehouseError("INVALID_STATEMENT", `A CHECK must be true or false, and this one is ${result?.type}.`);
}

function columnNamed({ columns }: Table, name: string | undefined): Column | undefined {
  return columns.find((column) => foldName(column.name) === foldName(name ?? ""));
}

/** None if the name is no column's, as `current_date` and a lambda's parameter aren't. `shift` leads to the source. */
function mentionOf(source: Source, table: Table, { parts, offset }: ColumnUse, shift: number): Mention[] {
  const qualified = foldName(parts[0] ?? "") === table.name ? columnNamed(table, parts[1]) : undefined;
  const column = qualified ?? columnNamed(table, parts[0]);
  if (!column || !offset) return [];
  const first = tokenIndexAt(source, offset + shift);
  return [{ ...new Cursor(source, first + (qualified ? 3 : 1)).rangeFrom(first), column }];
}
