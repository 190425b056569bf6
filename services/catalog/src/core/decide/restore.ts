/** Decides RESTORE and UNDROP. Both write an earlier version's rows again, as a new version. */
import { isDeepStrictEqual } from "node:util";
import type { ColumnShape, Snapshot, TableShape } from "@lakehouse/ducklake";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { type Constraint, foldName, type PointInTime } from "@lakehouse/sql";
import { denied } from "../governance/access.ts";
import { effectivePolicyFor } from "../governance/effective-policy.ts";
import { closureOf, refuseIfClosed } from "../guard/closed.ts";
import { readPast, versionMissing } from "../guard/kept-history.ts";
import { requireZoneFreePoint, snapshotAt } from "../guard/point-in-time.ts";
import { fullName, type Place, pastTable } from "../guard/resolve.ts";
import { createTableSteps } from "./columns.ts";
import { enforced, movedConstraints } from "./constraints.ts";
import { change, definition, type Request, type WriteDecision } from "./decision.ts";
import { ownRows } from "./derivations.ts";
import { withLineage } from "./protection.ts";
import { alreadyExists, engineName, newTarget, requireKind, targetOf, visibleTarget } from "./targets.ts";

export async function restore(request: Request, parts: string[], to: PointInTime): Promise<WriteDecision> {
  const found = request.writePath && visibleTarget(request, parts);
  const place = newTarget(request, found ? [found.schema.name, found.name] : parts);
  requireKind(place, "table");
  const snapshot = await snapshotAt(request.context, request.source, to);
  await requireZoneFreePoint(request.expansion, request.source, to);
  return bringBack(request, place, snapshot);
}

export async function undrop(request: Request, parts: string[]): Promise<WriteDecision> {
  const { past } = request.context;
  const place = newTarget(request, parts);
  if (place.relation) throw alreadyExists(place).with({ hint: "Rename it first, or use RESTORE TABLE … TO VERSION." });
  const drop = (await past.versions(place.schema, place.name, undefined)).find(({ operation }) => operation === "drop");
  if (!drop) throw new LakehouseError("TABLE_NOT_FOUND", `No table "${fullName(place)}" has been dropped.`);
  const snapshot = await past.byId(drop.version - 1);
  if (!snapshot)
    throw new LakehouseError("VERSION_NOT_FOUND", `The dropped table "${fullName(place)}" is no longer kept.`);
  return bringBack(request, place, snapshot);
}

function outline({ columns, partitionKeys, comment, constraints }: TableShape): Partial<TableShape> {
  return { columns, partitionKeys, comment, constraints };
}

/** Today's constraints still hold where the version has their columns. The version's own come back beside them. */
function restoredConstraints(today: Place["relation"], then: TableShape): Constraint[] {
  if (today?.kind !== "table") return then.constraints;
  const isSame = (a: ColumnShape, b: ColumnShape): boolean =>
    today.id === then.id ? a.id === b.id : a.name === b.name && a.type === b.type;
  const kept = movedConstraints(today, (column) => then.columns.find((old) => isSame(old, column))?.name);
  const replaces = (a: Constraint, b: Constraint): boolean =>
    foldName(a.name) === foldName(b.name) || (a.kind === "primary key" && b.kind === "primary key");
  return [...kept, ...then.constraints.filter((old) => !kept.some((each) => replaces(each, old)))];
}

async function bringBack(request: Request, place: Place, snapshot: Snapshot): Promise<WriteDecision> {
  const { context, caller, expansion } = request;
  const past = await pastTable(context, place, snapshot);
  if (!past) throw await versionMissing(context, place, snapshot);
  refuseIfClosed(context.project, place, past, request.scope);
  const closed = closureOf(context.project, place.relation);
  // The rules of its former name may never have been copied to this one.
  if (closed && foldName(past.then.name) !== place.name) {
    throw new LakehouseError("TABLE_CLOSED", "A closed table can be restored only under the name that it had then.", {
      hint: `Restore "${fullName({ ...place, name: foldName(past.then.name) })}", and drop this one.`,
    });
  }
  if (effectivePolicyFor(caller, context.project, place.schema, past.names, past.lineage))
    throw denied("A policy restricts what you see of that version.");
  expansion.read.add(fullName(place));
  await readPast(expansion, place, past);

  const table = engineName(request, place);
  const rows = `FROM ${expansion.tableName(past.then)}${expansion.atClause(snapshot)}`;
  const restored = { ...past.then, constraints: restoredConstraints(place.relation, past.then) };
  const sameShape = place.relation?.kind === "table" && isDeepStrictEqual(outline(place.relation), outline(restored));
  const empty = sameShape && !closed ? [change(`DELETE FROM ${table}`, true)] : createTableSteps(table, restored);
  // The rows are set aside first, because DuckLake applies a transaction's own changes to its reads of the past too.
  const steps = [
    { ...definition(`CREATE TEMP TABLE restored AS ${rows}`), uncounted: true },
    ...empty,
    definition(`INSERT INTO ${table} FROM temp.restored`),
    definition("DROP TABLE temp.restored"),
  ];
  const constraints = enforced(restored.constraints);
  const decision = { steps, targets: [targetOf(place)], constraints, details: { restoredVersion: snapshot.id } };
  const traced = ownRows(place, past.then, past.lineage, snapshot.id);
  return withLineage(request, place, decision, traced, sameShape && !closed ? "deleted" : "replaced");
}
