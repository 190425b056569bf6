/** Traces an import whose caller has said what the file was made from. */
import type { LoadWork } from "@lakehouse/proto/internal";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { foldName, quoteName, readSource } from "@lakehouse/sql";
import type { Asker } from "../../core/decide/decision.ts";
import { noSources, type Traced, traceQuery } from "../../core/decide/derivations.ts";
import { refuseIfNarrowed } from "../../core/decide/protection.ts";
import { readablePlace } from "../../core/decide/targets.ts";
import { Expansion } from "../../core/guard/expansion.ts";
import { fullName, type Place } from "../../core/guard/resolve.ts";
import { rewriteQuery } from "../../core/guard/rewrite.ts";

const maxSources = 100;

/** `columns` are the file's, in lower case. */
export async function traceDeclared(
  asker: Asker,
  target: Place,
  columns: string[],
  load: Pick<LoadWork, "sources" | "copies">,
): Promise<Traced> {
  const { context, caller, expansion } = asker;
  const copies = load.copies.map((text) => parseCopy(text, columns));
  const named = new Set([...load.sources.map(foldName), ...copies.map(({ source }) => source)]);
  if (named.size === 0) return noSources;
  if (named.size > maxSources)
    throw new LakehouseError("INVALID_REQUEST", `An import has at most ${maxSources} sources.`);
  const from = [...named].map((name) => {
    const place = readablePlace(asker, name.split("."));
    return `${quoteName(place.schema.name, place.name)} AS ${quoteName(name)}`;
  });
  const query = `SELECT ${copies.map(({ source, column }) => quoteName(source, column)).join(", ") || "1"} FROM ${from}`;

  // The plan scans no source, so the guard works on an expansion of its own.
  const trial = new Expansion(context, "describe");
  const scope = { searchPath: [], reader: caller, subject: caller, trail: [] };
  const { text } = await rewriteQuery(trial, readSource(query), { start: 0, end: query.length }, scope);
  await context.parser.describe(text);
  for (const name of trial.read) expansion.read.add(name);
  for (const name of trial.behind) expansion.behind.add(name);
  for (const [name, narrowed] of trial.narrowed) expansion.narrowed.set(name, narrowed);
  if (caller.kind === "service_account" && !caller.acceptsNarrowed) refuseIfNarrowed(expansion, "this service account");
  if (trial.read.has(fullName(target)) && copies.length < columns.length) {
    throw new LakehouseError("INVALID_REQUEST", "A table can't be among the sources that it is computed from.");
  }

  const { reads, parts } = await traceQuery(asker, target, query, scope);
  const copied = copies.map(({ name }) => name);
  const computed = columns.filter((name) => !copied.includes(name));
  return {
    reads,
    parts: [
      ...(copied.length > 0 ? [{ names: copied, trace: parts[0]?.trace }] : []),
      ...(computed.length > 0 ? [{ names: computed }] : []),
    ],
  };
}

function parseCopy(text: string, columns: string[]) {
  const [, name = "", source = "", column = ""] = /^([^=]+)=([^.]+\.[^.]+)\.(.+)$/.exec(foldName(text)) ?? [];
  if (!name) throw new LakehouseError("INVALID_REQUEST", `Give a copy as COLUMN=SCHEMA.TABLE.COLUMN, not "${text}".`);
  if (!columns.includes(name))
    throw new LakehouseError("FILE_REFUSED", `The file has no column "${name}" to be a copy.`);
  return { name, source, column };
}

/** Both as one write's. The reads of `second` come after those of `first`. */
export function joined(first: Traced, second: Traced): Traced {
  const shifted = <T extends { read: number }>(each: T): T => ({ ...each, read: each.read + first.reads.length });
  const parts = second.parts.map(({ names, trace }) => ({
    names,
    trace: trace && {
      columns: trace.columns.map((column) => ({ ...column, sources: column.sources.map(shifted) })),
      uses: trace.uses.map(shifted),
    },
  }));
  return { reads: [...first.reads, ...second.reads], parts: [...first.parts, ...parts] };
}
