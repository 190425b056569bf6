/** Decides the statements that contain an erasure's condition. They pass through the guard like any other. */

import { create } from "@bufbuild/protobuf";
import { RowEncoding, SqlWorkSchema } from "@lakehouse/proto/internal";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { quoteName, readSource } from "@lakehouse/sql";
import { classify, type Decision, decideSql } from "../../core/decide/decide.ts";
import { type Asker, nothingToDo } from "../../core/decide/decision.ts";
import { requireKind } from "../../core/decide/targets.ts";
import { denied, findSchema, owns, seesSchema } from "../../core/governance/access.ts";
import { type Place, placeIn, tableNotFound } from "../../core/guard/resolve.ts";
import { sourcesIn } from "../loading/source-state.ts";

export const asJsonRows = { form: { case: "rows", value: { encoding: RowEncoding.JSON, maxRows: 10_000 } } } as const;

/** Only the owner may erase: a row filter could hide matching rows from anyone else. */
export function requireOwner({ caller }: Pick<Asker, "caller">, place: Place): Place {
  if (!owns(caller, place.schema)) throw denied(`Only the owner of the schema "${place.schema.name}" may erase in it.`);
  requireKind(place, "table");
  return place;
}

/** Accepts a table's present or former name, or a source's target, whose refusal reports can hold rows too. */
export async function erasablePlace(
  asker: Pick<Asker, "context" | "caller">,
  name: { schema: string; table: string },
): Promise<Place> {
  const { context, caller } = asker;
  const schema = findSchema(context.project, name.schema, (each) => caller.administrator || seesSchema(caller, each));
  const place = requireOwner(asker, placeIn(context, schema, name.table));
  const sources = [...sourcesIn(context.project).values()].map(({ definition }) => definition);
  const known =
    place.relation ||
    sources.some((source) => source.schema === schema.name && source.table === place.name) ||
    (await context.past.versions(schema, place.name, undefined)).length > 0;
  if (!known) throw tableNotFound(context, caller, [schema.name, name.table]);
  return place;
}

type Condition = { where: string; defaultSchema?: string };

function decideWhere(
  asker: Asker,
  { schema, name }: Place,
  verb: string,
  { where, defaultSchema }: Condition,
): Promise<Decision> {
  if (!where.trim()) throw new LakehouseError("INVALID_REQUEST", "An erasure needs a condition.");
  // The condition is read on its own first, so that it can't close the parenthesis around it.
  const text = `${verb} FROM ${quoteName(schema.name, name)} WHERE (${readSource(where).text})`;
  const work = create(SqlWorkSchema, {
    text,
    defaultSchema: defaultSchema || schema.name,
    skipCache: true,
    delivery: asJsonRows,
  });
  // The job acts as a service account, but a person asked for it, and it writes nothing that it has read.
  return decideSql({ ...asker, caller: { ...asker.caller, acceptsNarrowed: true } }, work, classify(work));
}

export async function decideCount(asker: Asker, place: Place, condition: Condition): Promise<Decision> {
  if (place.relation) return decideWhere(asker, place, "SELECT count(*)", condition);
  return { read: { case: "read", value: { sql: { text: "SELECT 0" }, delivery: asJsonRows } }, warnings: [] };
}

/** The DELETE bypasses the raw layer's append-only rule and the table's checks. */
export async function decideDeletion(asker: Asker, place: Place, condition: Condition): Promise<Decision> {
  if (!place.relation) return nothingToDo;
  return { ...(await decideWhere({ ...asker, rawAct: "removal" }, place, "DELETE", condition)), unchecked: true };
}

/** Orders the tables so that each is erased before the tables that its condition reads. */
export function inOrderOfReading<Table extends { name: string; reads: string[] }>(tables: Table[]): Table[] {
  if (tables.length === 0) return [];
  const next = tables.find((table) => !tables.some((other) => other !== table && other.reads.includes(table.name)));
  if (next) return [next, ...inOrderOfReading(tables.filter((table) => table !== next))];
  throw new LakehouseError("INVALID_REQUEST", "The conditions read each other's tables, so none can go first.", {
    hint: "Spell out the values in one of them.",
  });
}
