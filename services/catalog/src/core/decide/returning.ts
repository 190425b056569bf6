/** Decides a write with the clauses that can end it. RETURNING is a query of the rows that the write's steps have changed. */
import type { SqlWork } from "@lakehouse/proto/internal";
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { Returning, Spliced, Write } from "@lakehouse/sql";
import { applyEdits, Cursor, errorAt, nullRow, parseWrite, quoteName, sourceBefore, splice } from "@lakehouse/sql";
import { requalifyColumns } from "../guard/column-names.ts";
import { inspect, traced } from "../guard/inspect.ts";
import { fullName } from "../guard/resolve.ts";
import type { PlanWork, Request, WriteDecision } from "./decision.ts";
import { withDefaults } from "./reads.ts";
import { withSpeltDefaults } from "./spelt-defaults.ts";
import { existingTarget } from "./targets.ts";
import { decideUpsert } from "./upserts.ts";
import { decideWrite } from "./writes.ts";

export async function decideChange(request: Request, write: Write, { delivery }: SqlWork): Promise<WriteDecision> {
  const { returning } = write;
  if (!returning) return decideRows(request, write, false);
  const select = await guardReturning(request, write, returning);
  const source = sourceBefore(request.source, returning);
  const decision = await decideRows({ ...request, source }, parseWrite(new Cursor(source)), true);
  // New files hold the rows in no certain order, and hold no deleted ones.
  const staged = write.kind === "delete" || (write.kind === "insert" && !write.conflict?.update);
  return { ...decision, returning: { select, alias: aliasOf(write), staged, delivery: withDefaults(delivery) } };
}

async function decideRows(request: Request, write: Write, returns: boolean): Promise<WriteDecision> {
  if (write.conflict) return decideUpsert(request, write, write.conflict);
  return decideWrite(...(await withSpeltDefaults(request, write)), returns);
}

/** A read with the columns that the write would return, for a client that asks for them before it runs the write. */
export async function describeReturning(
  request: Request,
  write: Write,
  returning: Returning,
  { delivery }: SqlWork,
): Promise<PlanWork> {
  const { text, spans } = await guardReturning(request, write, returning);
  return { case: "read", value: { sql: { text: text + fromNullRow(request, write), spans }, delivery } };
}

/** A SELECT without its FROM. Whoever may write to a table may read all of it, so no policy applies. */
async function guardReturning(request: Request, write: Write, { list }: Returning): Promise<Spliced> {
  const { context, source, expansion } = request;
  const from = fromNullRow(request, write);
  if (write.kind === "truncate" || write.deletes) {
    const what = write.deletes ? "A MERGE that deletes" : "TRUNCATE";
    throw new LakehouseError("STATEMENT_NOT_ALLOWED", `${what} can't have RETURNING.`, { hint: "Use DELETE." });
  }
  const outline = await inspect(context, source, ["SELECT ", list, " FROM (SELECT 1)"]);
  if (outline.hasSubquery || outline.relations.length > 0)
    throw errorAt(source.text, list.start, "STATEMENT_NOT_ALLOWED", "RETURNING can't hold a subquery.");
  // The rows are those of a subquery, which has no schema.
  const place = existingTarget(request, write.target.parts, "table", "rows");
  const named = { offset: write.target.start, parts: write.target.parts, aliased: false, hasAt: false };
  const { columnEdits } = requalifyColumns(source, outline, named, context.project.name, place.schema.name);
  const select = splice(source.text, ["SELECT ", ...applyEdits(list, columnEdits)]);
  await traced(source, select.spans, context.parser.describe(select.text + from));
  expansion.read.add(fullName(place));
  return select;
}

function fromNullRow(request: Request, write: Write): string {
  const { columns } = existingTarget(request, write.target.parts, "table", "rows").relation;
  return ` FROM (${nullRow(columns)}) AS ${quoteName(aliasOf(write))}`;
}

function aliasOf({ alias, target }: Write): string {
  return alias ?? target.parts.at(-1) ?? "";
}
