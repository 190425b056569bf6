/**
 * Applies a project's earlier commits to lineage, in order, as if they were new. Each moves a cursor in its own
 * transaction, so any replica may help, and a crash loses nothing. The project is refused until the cursor is gone.
 */
import { oldestVersionOf, type Shape, snapshotFrom } from "@lakehouse/ducklake";
import { followLineage } from "../../core/commits/lineage.ts";
import { targetKey } from "../../core/governance/names.ts";
import { type Catalog, openContext } from "../../core/service/index.ts";
import { differences, type TableChange } from "../../core/store/differences.ts";
import { readHistory } from "../audit/history.ts";
import { readViews } from "../materialized-views/records.ts";
import { derivationOf, type Replay } from "./derivations.ts";
import { finish } from "./finish.ts";
import { ruleSources } from "./past-rules.ts";
import { findUnlogged, type PastWrite, writesAfter } from "./writes.ts";

export async function upgradeProjects(catalog: Catalog): Promise<void> {
  const waiting = [...(await catalog.store.cached()).projects.values()].filter(({ isUpgrading }) => isUpgrading);
  const runs = await Promise.allSettled(waiting.map(({ name }) => upgradeProject(catalog, name)));
  for (const run of runs) if (run.status === "rejected") throw run.reason;
}

async function upgradeProject(catalog: Catalog, name: string): Promise<void> {
  const { database, commits, store, log } = catalog;
  for (;;) {
    await commits.apply(name);
    const [cursor] = await database.query<{ traced: number | null; settled: number }>(
      "SELECT traced_id AS traced, settled_id AS settled FROM catalog.projects WHERE name = $1",
      [name],
    );
    const governance = await store.current();
    const project = governance.projects.get(name);
    if (!project || !cursor || cursor.traced === null) return;
    if (cursor.traced === 0) await findUnlogged(database, name);
    const writes = await writesAfter(database, name, cursor.traced, cursor.settled);
    if (writes.length === 0) {
      await finish(catalog, name, cursor.traced);
      continue;
    }
    log.info({ project: name, done: cursor.traced, of: cursor.settled }, "working out the lineage of earlier commits");
    const replay = {
      database,
      today: await openContext(catalog, governance, { ...project, isUpgrading: false }),
      history: await readHistory(database, ruleSources, { start: 0, end: Date.now() }),
      views: await readViews(database, name),
    };
    let done = cursor.traced;
    for (const [id, parts] of Map.groupBy(writes, ({ snapshotId }) => snapshotId)) {
      // Another replica is ahead, and is left to go on.
      if (!(await replayCommit(catalog, replay, done, id, parts))) return;
      done = id;
    }
  }
}

async function replayCommit(catalog: Catalog, replay: Replay, done: number, id: number, writes: PastWrite[]) {
  const project = replay.today.project.name;
  const steps = await Array.fromAsync(writes, async (write) => {
    const found = await changeOf(catalog, project, write);
    if (!found) return [];
    const { change, before, after, isExact } = found;
    const { relation: table } = change;
    const derivation = table.kind === "table" && (await derivationOf(replay, { write, table, shape: before, isExact }));
    const key = targetKey({ id: write.schemaId }, write.table);
    return [{ change, shape: after, derived: derivation ? { ...derivation, key } : undefined }];
  });
  return catalog.database.transaction(async (transaction) => {
    const move = "UPDATE catalog.projects SET traced_id = $3 WHERE name = $1 AND traced_id = $2 RETURNING name";
    if ((await transaction.query(move, [project, done, id])).length === 0) return false;
    for (const { change, shape, derived } of steps.flat())
      await followLineage(transaction, { project, commit: { id }, shape, derived, rules: undefined }, change);
    return true;
  });
}

/** A version that can't be read any more is seen in the shape of the table's oldest one. Undefined if it has none. */
async function changeOf({ ledger, shapes }: Catalog, project: string, write: PastWrite) {
  const { tableId, snapshotId, operation } = write;
  const shapeFrom = async (id: number): Promise<[Shape | undefined, isThatOne: boolean]> => {
    const snapshot = await snapshotFrom(ledger, project, id);
    return [snapshot && (await shapes(project, snapshot.shapeId)), snapshot?.id === id];
  };
  const oldest = await oldestVersionOf(ledger, project, tableId);
  const [after] = await shapeFrom(Math.max(snapshotId, oldest));
  const [earlier, isKept] = await shapeFrom(snapshotId - 1);
  const isExact = isKept && snapshotId >= oldest;
  const before = isExact ? earlier : after;
  const relation = after?.byId.get(tableId) ?? before?.byId.get(tableId);
  if (!before || !after || !relation) return undefined;
  const change: TableChange = {
    operation,
    relation: { ...relation, name: write.table },
    renamedFrom: write.formerName ?? undefined,
    columns: differences(before, after, "").tables.find((each) => each.relation.id === tableId)?.columns ?? [],
  };
  return { change, before, after, isExact };
}
