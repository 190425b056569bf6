/** Gives the guard a project as one session sees it: today's rules and shape, with the session's own changes on top. */
import { type BranchRef, serializationFailure, temporarySchema } from "@lakehouse/ducklake";
import type { SessionContext } from "@lakehouse/proto/internal";
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { Statement } from "@lakehouse/sql";
import { isUuid } from "../governance/names.ts";
import type { Principal } from "../governance/state.ts";
import type { ProjectContext } from "../guard/context.ts";
import type { Catalog } from "../service/index.ts";
import { createBranches } from "./branches.ts";
import { pendingShape } from "./pending-shape.ts";

/** Its caches are keyed by sessions' ids, which no two lakes share. */
export const branchOf = createBranches();

export function refOf({ id, version, transaction }: SessionContext, { project }: ProjectContext): BranchRef {
  if (!isUuid(id) || (transaction && !isUuid(transaction.id)))
    throw new LakehouseError("INVALID_REQUEST", "A session and a transaction are named by UUIDs.");
  return { id, project: project.name, version: Number(version), transactionId: transaction?.id };
}

/** With no statement, it is for a COMMIT. */
export async function inSession(
  catalog: Catalog,
  committed: ProjectContext,
  caller: Principal,
  session: SessionContext,
  statement: Statement | undefined,
  isDescribed: boolean,
): Promise<ProjectContext> {
  const { transaction, version } = session;
  const writes = statement?.class !== "read" && !isDescribed;
  if (!statement && !transaction) return committed;
  if (writes && version > 0 && !transaction) throw new Error("A session with a branch writes only in transactions.");
  const hasBranch = version > 0 || (writes && !!transaction);
  const snapshotId = transaction?.snapshotId;
  if (!hasBranch && snapshotId === undefined) return committed;

  const snapshot = snapshotId === undefined ? undefined : await snapshotOf(committed, Number(snapshotId));
  const plain = { committed, snapshot, hasBranch, own: new Set<never>(), sources: new Map() };
  if (!hasBranch) return { ...committed, session: plain };

  const branch = await branchOf(catalog, committed, caller, refOf(session, committed));
  const makesTemporary = statement?.class === "definition" && !!statement.temporary;
  const withTemporary = makesTemporary || !!branch.shape.schemas.get(temporarySchema.name)?.relations.size;
  const schemas = new Map(branch.project.schemas);
  if (!withTemporary) schemas.delete(temporarySchema.name);
  return {
    ...committed,
    project: { ...branch.project, schemas },
    shape: pendingShape(committed.shape, branch.shape, branch.copies, withTemporary),
    session: { ...plain, own: new Set(branch.shape.byId.values()), sources: branch.sources },
  };
}

async function snapshotOf({ past }: ProjectContext, id: number) {
  const snapshot = id === 0 ? { id, shapeId: 0 } : await past.byId(id);
  if (!snapshot) throw serializationFailure("The project's history has been cut");
  return snapshot;
}
