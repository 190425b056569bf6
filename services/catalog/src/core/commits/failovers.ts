/** Brings governance into step after a failover, in which the two databases may have gone back by different amounts. */
import type { Queryable } from "@lakehouse/database";
import { type Commit, type SchemaShape, type Shape, snapshotBefore, snapshotById } from "@lakehouse/ducklake";
import type { Keyring } from "@lakehouse/runtime";
import { foldName } from "@lakehouse/sql";
import type { Event } from "../events/log.ts";
import type { Operation, TableChange } from "../store/differences.ts";
import { raiseCounter } from "../store/governance-store.ts";
import { revertLineages } from "../store/lineages.ts";
import { appendVersion } from "../store/versions.ts";
import { type Closable, close, type Origin } from "./closing.ts";
import { addSchema, followTable } from "./effects.ts";
import type { Parts } from "./parts.ts";
import { tableEvent } from "./table-event.ts";

/** The operations after which a table's rules fit it as they did before. */
const onRows: Operation[] = ["insert", "update", "delete", "compact"];

/** Whether the control database has lost the statement that made this commit, and so perhaps a policy set before it. */
export async function isUnknown(transaction: Queryable, { statements }: Commit): Promise<boolean> {
  const ids = statements.filter(({ upkeep }) => !upkeep).map(({ id }) => id);
  const unknown = await transaction.query(
    `SELECT FROM unnest($1::uuid[]) AS made(id)
     WHERE NOT EXISTS (SELECT FROM catalog.audit_records WHERE statement_id = made.id)`,
    [ids],
  );
  return unknown.length > 0;
}

/** A project whose very first commit was lost starts again from nothing. */
export async function restartIfLost(
  { database, ledger, shapes, settings }: Parts,
  project: string,
  appliedId: number,
): Promise<void> {
  if (appliedId === 0 || (await snapshotById(ledger, project, 0))) return;
  const empty = await shapes(project, 0);
  await database.transaction(async (transaction) => {
    await raiseCounter(transaction);
    const restart =
      "UPDATE catalog.projects SET settled_id = 0, shape_id = 0 WHERE name = $1 AND settled_id = $2 RETURNING name";
    if ((await transaction.query(restart, [project, appliedId])).length > 0)
      await revertLostCommits(transaction, settings.LAKEHOUSE_SECRET_KEYS, project, 0, empty);
  });
}

/** The empty commit by which a project skips the versions that a failover may have lost. Gives the events. */
export async function applySkip(
  { ledger, shapes, settings, followers }: Parts,
  transaction: Queryable,
  project: string,
  commit: Commit,
  appliedId: number,
): Promise<Event[]> {
  const survivedId = await snapshotBefore(ledger, project, commit.id);
  if (survivedId >= appliedId) return [];
  const shape = await shapes(project, commit.shapeId);
  const lost = await revertLostCommits(transaction, settings.LAKEHOUSE_SECRET_KEYS, project, survivedId, shape);
  for (const table of lost.reverted) {
    await followTable(transaction, project, table, followers);
    await appendVersion(transaction, project, commit, table, { statementIds: [], rowCount: null });
  }
  const origin = { snapshotId: BigInt(commit.id), statementIds: [] };
  const closed = await closeInDoubt(transaction, project, lost.inDoubt, origin);
  return [...lost.reverted.map((table) => tableEvent(project, table, origin)), ...closed];
}

export async function closeInDoubt(
  transaction: Queryable,
  project: string,
  objects: Closable[],
  origin: Origin,
): Promise<Event[]> {
  const events = await Array.fromAsync(objects, (object) => close(transaction, project, object, origin, true));
  return events.filter((event) => event !== undefined);
}

/**
 * Takes back what was applied for commits after `survivedId`, which DuckLake's database has lost. `shape` is what it has.
 * Gives the tables that have gone back, and what has come back in a shape for which today's rules were not made.
 */
async function revertLostCommits(
  transaction: Queryable,
  keys: Keyring,
  project: string,
  survivedId: number,
  shape: Shape,
): Promise<{ reverted: TableChange[]; inDoubt: Closable[] }> {
  const lost = await transaction.query<{ lake_ids: string[]; table_id: number; name: string; operation: Operation }>(
    `WITH reopened AS (DELETE FROM catalog.closed_tables WHERE project = $1 AND snapshot_id > $2 AND NOT in_doubt)
     DELETE FROM catalog.table_versions USING catalog.schemas WHERE id = schema_id AND project = $1 AND snapshot_id > $2
     RETURNING lake_ids, table_id, table_name AS name, operation`,
    [project, survivedId],
  );
  const relationOf = ({ lake_ids, table_id, name }: (typeof lost)[number]) =>
    shape.byId.get(table_id) ?? schemaWith(shape, lake_ids)?.relations.get(name);
  const tables = [...Map.groupBy(lost, relationOf)].flatMap(([relation, versions]) =>
    relation ? { relation, isReshaped: versions.some(({ operation }) => !onRows.includes(operation)) } : [],
  );
  await revertLineages(transaction, project, survivedId);
  const returned = await revertSchemas(transaction, project, shape);
  for (const schema of returned) await addSchema(transaction, keys, project, schema, {});
  return {
    reverted: tables.map(({ relation }) => ({ operation: "revert", relation, columns: [] })),
    inDoubt: [...returned, ...tables.filter(({ isReshaped }) => isReshaped).map(({ relation }) => relation)],
  };
}

function schemaWith(shape: Shape, lakeIds: string[]): SchemaShape | undefined {
  return shape.schemas.values().find(({ id }) => lakeIds.includes(String(id)));
}

/** Undoes lost creations and renames. Gives the schemas whose drop was lost: their rules are gone. */
async function revertSchemas(transaction: Queryable, project: string, shape: Shape): Promise<SchemaShape[]> {
  // Two schemas may have swapped names, so each first takes one that no schema can have.
  const rows = await transaction.query<{ id: number; lake_ids: string[] }>(
    "UPDATE catalog.schemas SET name = 'REVERTING ' || id WHERE project = $1 RETURNING id, lake_ids",
    [project],
  );
  const closed = await transaction.query<{ id: number }>(
    "SELECT lake_id AS id FROM catalog.closed_tables WHERE project = $1",
    [project],
  );
  const returned = new Set(shape.schemas.values().filter((schema) => !closed.some(({ id }) => id === schema.id)));
  for (const { id, lake_ids } of rows) {
    const schema = schemaWith(shape, lake_ids);
    if (!schema) await transaction.query("DELETE FROM catalog.schemas WHERE id = $1", [id]);
    else {
      returned.delete(schema);
      const kept = lake_ids.slice(0, lake_ids.indexOf(String(schema.id)) + 1);
      const update = "UPDATE catalog.schemas SET name = $2, lake_ids = $3 WHERE id = $1";
      await transaction.query(update, [id, foldName(schema.name), kept]);
    }
  }
  return [...returned];
}
