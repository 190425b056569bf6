/** Writes out what a statement leaves open, before it is decided: its calls of macros, and its PIVOTs' lists of values. */
import type { SqlWork } from "@lakehouse/proto/internal";
import {
  hasOpenPivot,
  inlineParameters,
  type Piece,
  parseStatement,
  readSource,
  type Source,
  withPivotValues,
} from "@lakehouse/sql";
import { expandMacros, mayCallMacro } from "../guard/macros.ts";
import type { Classified } from "./decide.ts";
import type { Request } from "./decision.ts";

/** A view and a macro are stored as they were written. */
function piecesOf(source: Source): Piece[] {
  const statement = parseStatement(source);
  if (statement.class === "write") return statement.probe;
  return statement.kind === "query" || statement.kind === "createTableAs" ? [statement.query] : [];
}

/** Undefined if it leaves nothing open. With `next`, the driver must run that query, and plan again with its answer. */
export async function expanded(
  request: Request,
  { statement }: Classified,
  { pivotValues }: SqlWork,
): Promise<{ text: string; pivotQueries: string[]; next?: string } | undefined> {
  const { context, expansion, source, scope, parameters } = request;
  if (statement.class !== "write" && statement.kind !== "query" && statement.kind !== "createTableAs") return undefined;
  if (!hasOpenPivot(source) && !mayCallMacro(context, source)) return undefined;
  // A macro may repeat or leave out an argument, and so a parameter.
  const given = readSource(inlineParameters(source.text, parameters));
  const { text, queries, next } = withPivotValues(
    given,
    pivotValues.map(({ values }) => values),
  );
  if (next) return { text, pivotQueries: queries, next };
  const whole = (await expandMacros(expansion, readSource(text), scope, piecesOf)).source.text;
  return whole === given.text ? undefined : { text: whole, pivotQueries: queries };
}
