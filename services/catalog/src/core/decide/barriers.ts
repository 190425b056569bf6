/**
 * A barrier, like Postgres's security_barrier, keeps the caller's expressions from failing on hidden rows, but stops
 * predicate pushdown. So catalog removes a read's barriers if its bound plan can't fail before every filter has run.
 */
import { hasReason } from "@lakehouse/runtime/errors";
import { inlineParameters, type Json, type Range, type Spliced, skeletonOf } from "@lakehouse/sql";
import { LRUCache } from "lru-cache";
import { Expansion } from "../guard/expansion.ts";
import { rewriteQuery } from "../guard/rewrite.ts";
import type { Request } from "./decision.ts";
import { digestOf } from "./shortcuts.ts";

const verdicts = new LRUCache<string, boolean>({ max: 10_000 });

export async function withoutNeedlessBarriers(request: Request, query: Range, guarded: Spliced): Promise<Spliced> {
  const { context, expansion, parameters } = request;
  if (!expansion.flags.restricted || expansion.flags.withholdValueErrors) return guarded;
  // Scanning a mounted dataset can itself fail on a value, and the plan bound against its row of NULLs doesn't show that.
  if (expansion.datasets.length > 0) return guarded;
  // A trial would have to look up a feed's versions again.
  if (expansion.changeScans.length > 0) return guarded;
  const skeleton = skeletonOf(guarded.text, parameters);
  const widest = Object.fromEntries(
    Object.entries(parameters).map(([name, value]) => [name, skeleton.onlyCompared ? widestLike(value) : value]),
  );
  const key = digestOf([
    context.project.name,
    expansion.scans.map(({ shape }) => shape.columns),
    skeleton.text,
    widest,
  ]);
  const needed = verdicts.get(key) ?? (await canFailEarly(request, query, widest));
  verdicts.set(key, needed);
  if (needed) return guarded;
  return {
    ...guarded,
    text: guarded.text.replace(expansion.ctes.join(", "), () => expansion.ctesWithoutBarriers.join(", ")),
  };
}

async function canFailEarly(
  { context, source, scope }: Request,
  query: Range,
  parameters: Request["parameters"],
): Promise<boolean> {
  try {
    const { text } = await rewriteQuery(new Expansion(context, "describe"), source, query, scope);
    return await context.parser.canFailEarly(inlineParameters(skeletonOf(text).text, parameters));
  } catch (error) {
    if (hasReason(error, "STATEMENT_TOO_LARGE", "STATEMENT_NOT_ALLOWED")) return true;
    throw error;
  }
}

/** The widest value of the same type: comparing a column with it needs every cast that the real value would. */
function widestLike(value: Json): Json {
  if (typeof value !== "number") return typeof value === "string" ? "x" : value;
  return Number.isSafeInteger(value) ? (value === (value | 0) ? 2 ** 31 - 1 : Number.MAX_SAFE_INTEGER) : 0.5;
}
