/** Commits all that a transaction has written to its branch as one snapshot of the project. */
import type { Database, Queryable } from "@lakehouse/database";
import { metadataSchema, newestSnapshot } from "../ledger.ts";
import { type Attempt, closeAttempt, printCommitNote, type Receipt } from "../receipts.ts";
import { type BranchRef, serializationFailure } from "./branch.ts";
import { type BranchObject, branchObjects, netChanges } from "./changes.ts";
import { renumberConstraints } from "./constraints.ts";
import { commitsTo } from "./copy.ts";
import { firstBranchId, rowsOf } from "./layout.ts";
import { mergeSql } from "./merge.ts";
import { keepOnlyTemporary } from "./temporary.ts";
import { resume } from "./undo.ts";

interface Written {
  changes: string;
  tokens: boolean;
  derives: number | null;
}

/** DuckLake can't parse an empty list of changes. No view has this id. */
const noChange = "altered_view:0";

/** Also ends the transaction. Gives the receipt, and the version that the session goes on with. */
export function commitBranch(
  ledger: Database,
  branch: BranchRef,
  attempt: Attempt,
  rowCount: number,
  hasCommands: boolean,
): Promise<Receipt & { version: number }> {
  return ledger.transaction(async (transaction) => {
    const row = await resume(transaction, branch);
    const objects = await branchObjects(transaction, branch.id);
    // What the COMMIT itself has written only moved rows between files.
    const writes = await transaction.query<Written>(
      `SELECT DISTINCT CASE statement ->> 'id' WHEN $3 THEN '' ELSE changes END AS changes, tokens, statement -> 'derives' AS derives
       FROM ledger.branch_writes WHERE branch = $1 AND written > $2`,
      [branch.id, row.committedVersion, attempt.id],
    );
    const lists = writes.map(({ changes }) => changes);
    const snapshotId = await (hasCommands || netChanges(objects, lists, (id) => id).length > 0
      ? addSnapshot(transaction, branch, objects, writes, { ...attempt, rowCount }, hasCommands)
      : commitNothing(transaction, attempt, rowCount));
    return { snapshotId, rowCount, version: await keepOnlyTemporary(transaction, branch, objects) };
  });
}

async function commitNothing(transaction: Queryable, attempt: Attempt, rowCount: number): Promise<number> {
  const { id: snapshotId } = await newestSnapshot(transaction, attempt.project);
  if (await closeAttempt(transaction, attempt, { snapshotId, rowCount })) return snapshotId;
  throw new Error("lakehouse ledger: there is a receipt already");
}

async function addSnapshot(
  transaction: Queryable,
  branch: BranchRef,
  objects: BranchObject[],
  writes: Written[],
  { project, ...statement }: Attempt & { rowCount: number },
  hasCommands: boolean,
): Promise<number> {
  const inLake = objects.filter(({ isTemporary }) => !isTemporary);
  const [ids] = await transaction.query<{ next: number; copies: [id: number, snapshotId: number][] }>(
    `SELECT max(next_catalog_id) AS next, (SELECT json_agg(ARRAY[id, snapshot_id]) FROM ledger.branch_copies WHERE branch = $1) AS copies
     FROM ${rowsOf("snapshot")} WHERE branch = $1`,
    [branch.id],
  );
  const { next = 0, copies = [] } = ids ?? {};
  const { snapshotId, nextCatalogId, nextFileId } = await claimSnapshot(transaction, project);
  // Only a program that takes no locks can have got in.
  for (const [id, copiedAt] of copies ?? []) {
    const isTable = inLake.some((each) => each.id === id && each.kind === "table");
    if (isTable && (await commitsTo(transaction, project, id, copiedAt)).length > 0)
      throw serializationFailure("Another program has changed a table");
  }

  // A partitioning takes an id too, so the whole range is used up.
  const [start] = await transaction.query<{ id: number }>(
    `SELECT min(next_catalog_id) AS id FROM ${rowsOf("snapshot")} WHERE branch = $1`,
    [branch.id],
  );
  const first = start?.id ?? next;
  const idShift = nextCatalogId - first;
  const idOf = (id: number): number => (id < firstBranchId ? id : id + idShift);
  const lists = writes.map(({ changes }) => changes);
  const changes = netChanges(objects, lists, idOf);
  const reshapes = changes.some((change) => /^(created|altered|dropped)_/.test(change));
  const counters = { snapshotId, nextFileId, idShift, usedIds: next - first, reshapes };
  if (reshapes) await renumberConstraints(transaction, branch, idOf);
  await transaction.query(mergeSql(branch, inLake, counters));

  // New rules are like new lineage: no plan that was made without them may read the commit's rows.
  const derives = inLake.flatMap(({ id }) =>
    hasCommands || writes.some((write) => write.derives === id) ? idOf(id) : [],
  );
  const note = printCommitNote({
    fences: {},
    statements: [{ ...statement, idShift, ...((hasCommands || derives.length > 0) && { derives }) }],
    tokens: writes.some(({ tokens }) => tokens),
  });
  const insert = `INSERT INTO ${metadataSchema(project)}.ducklake_snapshot_changes VALUES ($1, $2, 'lakehouse', NULL, $3)`;
  await transaction.query(insert, [snapshotId, changes.join() || noChange, note]).catch((error) => {
    throw /would be in no schema/.test(error.message) ? serializationFailure("A schema has changed") : error;
  });
  return snapshotId;
}

/** Inserts the project's next snapshot, for now with its predecessor's counters. Every other commit then waits for this one. */
async function claimSnapshot(transaction: Queryable, project: string) {
  const snapshots = `${metadataSchema(project)}.ducklake_snapshot`;
  for (;;) {
    const [claimed] = await transaction.query<Record<"snapshotId" | "nextCatalogId" | "nextFileId", number>>(
      `INSERT INTO ${snapshots} SELECT snapshot_id + 1, now(), schema_version, next_catalog_id, next_file_id
       FROM (TABLE ${snapshots} ORDER BY snapshot_id DESC LIMIT 1) newest ON CONFLICT DO NOTHING
       RETURNING snapshot_id AS "snapshotId", next_catalog_id AS "nextCatalogId", next_file_id AS "nextFileId"`,
      [],
    );
    if (claimed) return claimed;
  }
}
