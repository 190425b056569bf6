/** Puts a materialized view's SQL through the guard, for whoever it runs as. */

import { create } from "@bufbuild/protobuf";
import { refuseTemplateTokens, templateToken } from "@lakehouse/ducklake";
import { variables } from "@lakehouse/plans";
import { SqlWorkSchema } from "@lakehouse/proto/internal";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { type Column, distinctColumns, type Spliced, storedType } from "@lakehouse/sql";
import { checkColumnName } from "../../core/decide/columns.ts";
import { classify } from "../../core/decide/decide.ts";
import type { Asker } from "../../core/decide/decision.ts";
import { type Traced, traceQuery } from "../../core/decide/derivations.ts";
import { newTarget, requireKind } from "../../core/decide/targets.ts";
import { targetKey } from "../../core/governance/names.ts";
import { Expansion, type Scope } from "../../core/guard/expansion.ts";
import { traced } from "../../core/guard/inspect.ts";
import { expandMacros } from "../../core/guard/macros.ts";
import { fullName, type Place } from "../../core/guard/resolve.ts";
import { rewriteQuery } from "../../core/guard/rewrite.ts";
import { wouldReadItself } from "./order.ts";
import type { ViewRecord, Views } from "./records.ts";

export interface GuardedView {
  place: Place;
  query: Spliced;
  /** With the names and types that the view's table stores. */
  columns: Column[];
  /** The relations that the query reads, as `targetKey` gives them. */
  reads: string[];
  trace(): Promise<Traced>;
}

/** Throws unless the asker could replace the view's table with this query's rows. */
export async function guardView(
  asker: Asker,
  views: Views,
  { schema, table, sql }: Pick<ViewRecord, "schema" | "table" | "sql">,
): Promise<GuardedView> {
  const { context, caller, expansion } = asker;
  const place = newTarget(asker, [schema, table]);
  requireKind(place, "table");
  const { source: written, statement } = classify(create(SqlWorkSchema, { text: sql }));
  if (statement.kind !== "query" || statement.explain)
    throw new LakehouseError("STATEMENT_NOT_ALLOWED", "A materialized view's SQL must be one query, such as a SELECT.");

  // Search one schema only. With two, dropping a table from the first would redirect the owner's query to the second.
  const searchPath = [place.schema.name];
  const own: Scope = { searchPath, reader: caller, subject: caller, trail: [], unattended: true };
  const { source, scope } = await expandMacros(expansion, written, own);
  const whole = { start: statement.query.start, end: source.text.length };
  Object.assign(expansion.variables, { [variables.user]: caller.name, [variables.schema]: place.schema.name });
  expansion.flags.meetsTemplateTokens = templateToken.test(source.text);
  expansion.stores = true;
  const query = await rewriteQuery(expansion, source, whole, scope);

  const reads = [...expansion.dependsOn.values()].map((read) =>
    targetKey(context.project.schemas.get(read.schema) ?? { id: 0 }, read.table),
  );
  if (wouldReadItself(views, { target: targetKey(place.schema, place.name), reads })) {
    throw new LakehouseError(
      "FAILED_PRECONDITION",
      `That makes a cycle: "${fullName(place)}" would read itself, directly or through other views.`,
    );
  }

  const trial = await rewriteQuery(new Expansion(context, "describe"), source, whole, scope);
  const described = distinctColumns(await traced(source, trial.spans, context.parser.describe(trial.text)));
  const columns = described.map(({ name, type }) => ({ name: checkColumnName(name), type: storedType(name, type) }));
  for (const { type } of columns) refuseTemplateTokens(type, "A field's name");
  const text = source.text.slice(whole.start);
  return { place, query, columns, reads, trace: () => traceQuery(asker, place, text, scope) };
}
