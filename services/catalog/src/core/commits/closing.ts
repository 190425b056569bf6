/** Keeps a commit that can't be applied from stopping its project: the table that it fails for is closed instead. */
import { type Queryable, sqlStateOf } from "@lakehouse/database";
import type { RelationShape, SchemaShape, Shape } from "@lakehouse/ducklake";
import { TableEventSchema } from "@lakehouse/proto/lakehouse/events/v1/events_pb";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { foldName } from "@lakehouse/sql";
import { type Event, eventData } from "../events/log.ts";
import { raiseCounter } from "../store/governance-store.ts";

export type Closable = RelationShape | SchemaShape;

/** A commit, as its events name it. */
export interface Origin {
  snapshotId: bigint;
  statementIds: string[];
}

/** An event's name for a table is cut here, since its length may be the very fault. */
const maxNameLength = 200;

/** Runs `work` under a savepoint. If a retry would fail too, rolls back and gives the error. Others are thrown. */
export async function lastingFailureOf(transaction: Queryable, work: () => Promise<void>): Promise<Error | undefined> {
  await transaction.query("SAVEPOINT part");
  try {
    await work();
    await transaction.query("RELEASE part");
    return undefined;
  } catch (error) {
    if (!isLasting(error)) throw error;
    await transaction.query("ROLLBACK TO part; RELEASE part");
    return error as Error;
  }
}

/** The SQLSTATE classes are: data exception, constraint violation, program limit exceeded, and PL/pgSQL's RAISE. */
function isLasting(error: unknown): boolean {
  const state = sqlStateOf(error);
  if (state) return /^(22|23|54|P0)/.test(state);
  if (error instanceof LakehouseError) return error.httpStatus < 429 && error.reason !== "STALE_PLAN";
  return [TypeError, SyntaxError, RangeError].some((of) => error instanceof of);
}

function placeOf(object: Closable): { schema: string; table: string } {
  if ("schema" in object) return { schema: foldName(object.schema.name), table: foldName(object.name) };
  return { schema: foldName(object.name), table: "" };
}

function nameOf({ schema, table }: { schema: string; table: string }): string {
  return table ? `${schema}.${table}` : schema;
}

/** Marks a table, view or schema as closed. Gives the event to log, unless it was closed already. */
export async function close(
  transaction: Queryable,
  project: string,
  object: Closable,
  { snapshotId, statementIds }: Origin,
  inDoubt = false,
): Promise<Event | undefined> {
  const place = placeOf(object);
  const added = await transaction.query(
    `INSERT INTO catalog.closed_tables AS closed VALUES ($1, $2, $3, $4, $5)
     ON CONFLICT (project, lake_id) DO UPDATE SET in_doubt = false WHERE closed.in_doubt AND NOT $5 RETURNING lake_id`,
    [project, object.id, snapshotId, nameOf(place), inDoubt],
  );
  if (added.length === 0) return undefined;
  await raiseCounter(transaction);
  const cut = (name: string): string => name.slice(0, maxNameLength).toWellFormed();
  const shown = { schema: cut(place.schema), table: cut(place.table) };
  const data = eventData(TableEventSchema, { project, ...shown, snapshotId, statementIds });
  return { type: "lakehouse.table.closed", project, subject: nameOf(shown), data };
}

/** Updates the stored names of closed objects after a rename or a drop. */
export async function followClosed(transaction: Queryable, project: string, shape: Shape): Promise<void> {
  const closed = await transaction.query<{ id: number }>(
    "SELECT lake_id AS id FROM catalog.closed_tables WHERE project = $1 AND name IS NOT NULL",
    [project],
  );
  for (const { id } of closed) {
    const object = shape.byId.get(id) ?? shape.schemas.values().find((schema) => schema.id === id);
    const update = "UPDATE catalog.closed_tables SET name = $3 WHERE project = $1 AND lake_id = $2";
    await transaction.query(update, [project, id, object && nameOf(placeOf(object))]);
  }
}
