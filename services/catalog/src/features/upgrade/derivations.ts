/** Works out what an earlier write did to its table's lineage. Where it is unsure, all is computed from all. */
import type { Queryable } from "@lakehouse/database";
import type { Shape, TableShape } from "@lakehouse/ducklake";
import { foldName } from "@lakehouse/sql";
import { ownRows } from "../../core/decide/derivations.ts";
import type { TablePlace } from "../../core/decide/targets.ts";
import { targetKey } from "../../core/governance/names.ts";
import { ownPoliciesOn } from "../../core/governance/own-policies.ts";
import type { ProjectContext } from "../../core/guard/context.ts";
import { fullName, placesNamed } from "../../core/guard/resolve.ts";
import { keeping } from "../../core/lineage/copies.ts";
import type { Derivation, Read } from "../../core/lineage/derivation.ts";
import { lineageAt } from "../../core/store/lineages.ts";
import type { Views } from "../materialized-views/records.ts";
import { contextAt, type RuleHistory, writerAt } from "./past-rules.ts";
import { retrace } from "./retrace.ts";
import { lostSources, type PastStatement, type PastWrite, sourcesOfName, statementOf } from "./writes.ts";

export interface Replay {
  database: Queryable;
  today: ProjectContext;
  history: RuleHistory;
  views: Views;
}

export interface Setting {
  write: PastWrite;
  /** As it was afterwards. */
  table: TableShape;
  /** What the statement read from. Unless `isExact`, that shape is gone, and this is the oldest with the table. */
  shape: Shape;
  isExact: boolean;
}

type Scene = Replay & Setting & { context: ProjectContext; target: TablePlace };

export async function derivationOf(replay: Replay, setting: Setting): Promise<Derivation | undefined> {
  const { database, today, history, views } = replay;
  const { write, table, shape } = setting;
  if (write.statementIds.length === 0 || ["rename", "drop"].includes(write.operation)) return undefined;
  const statement = await statementOf(database, write);
  // Without its record, no policy is known to have narrowed it.
  const time = statement?.time ?? new Date(0);
  const writer = writerAt(history, statement?.principalId ?? "", time);
  const context = contextAt(today, history, shape, writer, time);
  const schema = context.project.schemas.values().find(({ id }) => id === write.schemaId);
  if (!schema) return undefined;
  const scene = { ...replay, ...setting, context, target: { schema, name: write.table, relation: table } };

  const view = views.get(targetKey(schema, write.table));
  const isNew = write.operation === "create" || write.operation === "replace";
  const isLastBuild = view && !statement && write.snapshotId === view.built_snapshot_id && view.outcome !== "failed";
  const isRefresh = statement?.action === "lakehouse.statement.refresh" || !!isLastBuild;
  const afresh = isNew || isRefresh || !!statement?.details.empties;
  const lost =
    (isNew || !statement) && !isRefresh && !["alter", "delete"].includes(write.operation)
      ? await lostSources(database, write, !statement)
      : [];
  const read = statement ? [...statement.read, ...statement.behind] : [];
  if (lost.length > 0) return untraced(scene, [...lost, ...read], afresh);
  if (read.length === 0 && !isLastBuild) return afresh ? { afresh, reads: [], parts: [] } : undefined;

  const searchPath = isRefresh ? [schema.name] : [...new Set(read.map((name) => name.split(".")[0] ?? ""))];
  const scope = { searchPath, reader: writer, subject: writer, trail: [] };
  const sql = statement?.sql ?? view?.sql ?? "";
  const traced =
    (statement && (await restored(scene, statement))) ?? (await retrace(context, scene.target, sql, scope));
  const reads = traced && (await Array.fromAsync(traced.reads, (each) => located(scene, each)));
  if (traced && reads && (await isWhole(scene, reads, statement))) return { ...traced, afresh, reads };
  return untraced(scene, statement ? read : await sourcesOf(scene, fullName(scene.target)), afresh);
}

/** For RESTORE and UNDROP, and for a table that came out of a backup. */
async function restored(scene: Scene, { action, details, read }: PastStatement): Promise<Derivation | undefined> {
  const { context, today, target, table } = scene;
  const names = table.columns.map(({ name }) => foldName(name));
  const original = action === "lakehouse.statement.restore" && readOf(scene, read[0] ?? "");
  if (original) return { afresh: true, reads: [original], parts: [{ names, trace: keeping(names, names) }] };
  const snapshot = details.restoredVersion === undefined ? undefined : await today.past.byId(details.restoredVersion);
  if (!snapshot) return undefined;
  const shape = await today.past.shape(snapshot);
  const [place] = placesNamed({ ...context, shape }, [target.schema.name, target.name], []);
  const then = place?.relation ?? shape.byId.get(table.id);
  if (then?.kind !== "table") return undefined;
  const { reads, parts } = ownRows(
    target,
    then,
    await today.past.lineage(target.schema, then.id, snapshot),
    snapshot.id,
  );
  return { afresh: true, reads: reads.map((each) => each.read), parts };
}

/** Points a read at the lineage that its table had, if it had any. */
async function located({ database, write }: Scene, read: Read): Promise<Read> {
  const snapshotId = read.snapshotId ?? write.snapshotId - 1;
  return { ...read, snapshotId: (await lineageAt(database, { ...read, snapshotId })) && snapshotId };
}

const sourcesOf = ({ database, today, write }: Scene, name: string): Promise<string[]> =>
  sourcesOfName(database, today.project.name, name, write.time);

/** Whether the trace met all that the statement named, and none of it is a later table that took a derived one's name. */
async function isWhole(scene: Scene, reads: Read[], statement: PastStatement | undefined): Promise<boolean> {
  if (reads.length === 0) return true;
  const keys = new Set([targetKey(scene.target.schema, scene.target.name), ...reads.map(({ key }) => key)]);
  if (statement?.read.some((name) => !keys.has(readOf(scene, name)?.key ?? ""))) return false;
  for (const { schemaId, names, snapshotId } of scene.isExact ? [] : reads) {
    const name = `${scene.today.project.schemasById.get(schemaId)?.name}.${names[0]}`;
    if (snapshotId === undefined && (await sourcesOf(scene, name)).some((source) => source !== name)) return false;
  }
  return true;
}

/** A source whose own lineage is not known is followed further, by the names that rows have gone between. */
async function untraced(scene: Scene, sources: string[], afresh: boolean): Promise<Derivation> {
  const reads: Read[] = [];
  const names = new Set(sources);
  for (const name of names) {
    const named = readOf(scene, name);
    if (named?.key === targetKey(scene.target.schema, scene.target.name) && !afresh) continue;
    const read = named && (await located(scene, named));
    if (read) reads.push({ ...read, isTransparent: read.key === targetKey(scene.target.schema, scene.target.name) });
    const isKnown = read?.snapshotId !== undefined || (scene.isExact && !!read?.tableId);
    if (!isKnown) for (const further of await sourcesOf(scene, name)) names.add(further);
  }
  return { afresh, reads, parts: reads.length > 0 ? [{}] : [] };
}

/** The table may be gone. Its masked columns are then known from what is still set on its name. */
function readOf({ context, today }: Scene, name: string): Read | undefined {
  const dot = name.indexOf(".");
  const parts = [name.slice(0, dot), name.slice(dot + 1)];
  const [place] = [...placesNamed(context, parts, []), ...placesNamed(today, parts, [])];
  const schema = place && today.project.schemasById.get(place.schema.id);
  if (!place || !schema) return undefined;
  const masked = ownPoliciesOn(today.project, schema, [place.name]).flatMap(({ masks }) => masks);
  const present = place.relation?.kind === "table" ? place.relation.columns : [];
  const columns = new Map([
    ...masked.map(({ column }): [string, string] => [column, "VARCHAR"]),
    ...present.map(({ name, type }): [string, string] => [foldName(name), type]),
  ]);
  return {
    key: targetKey(schema, place.name),
    schemaId: schema.id,
    names: [place.name],
    columns: [...columns],
    tableId: place.relation?.id ?? 0,
    narrowing: [],
  };
}
