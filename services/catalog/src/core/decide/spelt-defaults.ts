/** Spells out, in a write's own text, the defaults that DuckLake would not apply. The guard then checks them with the rest. */
import { ignoredDefaults } from "@lakehouse/engine/faults";
import {
  Cursor,
  defaultEdits,
  edited,
  inlineParameters,
  parseWrite,
  queryByName,
  readSource,
  type Source,
  type Write,
} from "@lakehouse/sql";
import { Expansion } from "../guard/expansion.ts";
import { traced } from "../guard/inspect.ts";
import { rewriteQuery } from "../guard/rewrite.ts";
import type { Request } from "./decision.ts";
import { existingTarget } from "./targets.ts";

export async function withSpeltDefaults(request: Request, write: Write): Promise<[Request, Write]> {
  const { columns } = existingTarget(request, write.target.parts, "table", "rows").relation;
  const spelt = ignoredDefaults(columns).map(({ name }) => name);
  const { text } = request.source;
  if (spelt.length === 0 && !/default/i.test(text)) return [request, write];
  const supplied = spelt.length > 0 ? await suppliedColumns(request) : [];
  const edits = defaultEdits(request.source, write, { columns, spelt, supplied });
  if (edits.length === 0) return [request, write];
  const source = sourceOf(edited(text, edits));
  return [{ ...request, source }, parseWrite(new Cursor(source))];
}

const sourceOf = (text: string): Source => readSource(text, Number.POSITIVE_INFINITY);

/** What a write `BY NAME` is given can be learnt only by binding its query. */
export async function suppliedColumns({ context, source: given, parameters, scope }: Request): Promise<string[]> {
  const source = sourceOf(inlineParameters(given.text, parameters));
  const spliced = queryByName(source, parseWrite(new Cursor(source)));
  if (!spliced) return [];
  const query = sourceOf(spliced.text);
  const describe = async () => {
    const whole = { start: 0, end: query.text.length };
    const { text, spans } = await rewriteQuery(new Expansion(context, "describe"), query, whole, scope);
    return traced(query, spans, context.parser.describe(text));
  };
  return (await traced(source, spliced.spans, describe())).map(({ name }) => name);
}
