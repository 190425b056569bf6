/** The write path: lock, raise the fence, run, commit, and never answer before the outcome is known. */
import { type Database, sqlStateOf } from "@lakehouse/database/database";
import { newestSnapshot } from "@lakehouse/ducklake/ledger";
import type { Held, TableLocks } from "@lakehouse/ducklake/locks";
import {
  type Attempt,
  type CommitNote,
  closeAttempt,
  isLedgerRefusal,
  printCommitNote,
  type Receipt,
  receiptForKey,
} from "@lakehouse/ducklake/receipts";
import { commitSchemaChange } from "@lakehouse/ducklake/schema-changes";
import { isEngineError } from "@lakehouse/engine/engine-error";
import type { AlterSchema, Plan, Write } from "@lakehouse/proto/lakehouse/internal/v1/plan_pb";
import { persist } from "@lakehouse/runtime/backoff";
import { hasReason, LakehouseError, outcomeUnknown } from "@lakehouse/runtime/errors";
import { quoteText } from "@lakehouse/sql/quote";
import { type Job, type Lakes, requireFresh } from "./lakes.ts";
import { findTemplateToken, listNewFiles, syncLocalFiles } from "./new-files.ts";
import { runSteps } from "./steps.ts";

export interface Writer {
  lakes: Lakes;
  locks: TableLocks;
  ledger: Database;
}

/** How a commit seemed to end. Only the receipt says how it did. */
type Ending = { seen: Receipt } | { failure: unknown };

const resolveForMs = 30_000;

export async function runWrite(writer: Writer, job: Job, write: Write): Promise<Receipt> {
  const attempt = attemptOf(job.plan);
  const targets = write.targets.map(({ schema, table }) => `${schema}.${table}`);
  const only = write.steps[0]?.kind;
  await writer.lakes.prepare(job);
  const ending = await writer.locks.hold(job.project.name, targets, job.signal, async (held): Promise<Ending> => {
    const earlier = await receiptForKey(held.ledger, attempt);
    if (earlier) return { seen: earlier };
    return only?.case === "alterSchema"
      ? alterSchema(writer, job, only.value, held)
      : commitSteps(writer, job, write, held);
  });
  const receipt = await resolveWrite(writer.ledger, job.plan, "seen" in ending ? ending.seen : undefined);
  if ("seen" in ending) return receipt ?? ending.seen;
  if (receipt) return receipt;
  throw ending.failure;
}

/** Closes the plan's attempt, waiting out a database that is away. */
export function resolveWrite(ledger: Database, plan: Plan, unchanged?: Receipt): Promise<Receipt | undefined> {
  const away = (error: unknown): boolean => hasReason(error, "UNAVAILABLE");
  return persist(resolveForMs, away, () => closeAttempt(ledger, attemptOf(plan), unchanged)).catch((cause) => {
    throw hasReason(cause, "IDEMPOTENCY_KEY_REUSED") ? cause : outcomeUnknown(cause);
  });
}

function attemptOf({ project, statementId, attempt, work }: Plan): Attempt {
  const idempotency = work.case === "write" ? work.value.idempotency : undefined;
  return {
    project: project?.name ?? "",
    id: statementId,
    attempt,
    key: idempotency?.key,
    fingerprint: idempotency?.fingerprint,
  };
}

function noteOf(plan: Plan, { fences }: Held, rowCount: number): CommitNote {
  const { project: _, ...attempt } = attemptOf(plan);
  return { fences, statements: [{ ...attempt, rowCount }] };
}

function commitSteps({ lakes }: Writer, job: Job, write: Write, held: Held): Promise<Ending> {
  return lakes.transact(job, "write", async (transaction) => {
    const { engine, project, plan, signal, snapshotId } = transaction;
    await engine.query("CALL truncate_duckdb_logs()");
    const rowCount = await runSteps(transaction, write);
    const files = await listNewFiles(transaction);
    const token = write.plainValues ? undefined : await findTemplateToken(transaction, files);
    await syncLocalFiles(transaction, files);
    const note = printCommitNote({ ...noteOf(plan, held, rowCount), tokens: token !== undefined });
    await engine.query(
      `CALL ducklake_set_commit_message(${quoteText(project.name)}, 'lakehouse', NULL, extra_info => ${quoteText(note)})`,
    );
    // This is the last chance to cancel: an interrupted commit would have an unknown outcome.
    signal.throwIfAborted();
    return engine.ask("commit", {}).then(
      () => ({ seen: { snapshotId, rowCount } }),
      (error) => ({ failure: explainCommitFailure(error, token) }),
    );
  });
}

async function alterSchema({ ledger }: Writer, job: Job, { schema, change }: AlterSchema, held: Held): Promise<Ending> {
  const project = job.project.name;
  const { id: snapshotId } = await newestSnapshot(ledger, project);
  await requireFresh(ledger, job, snapshotId);
  const wanted = change.case === "newName" ? { newName: change.value } : { comment: change.value ?? "" };
  return ledger
    .transaction((transaction) =>
      commitSchemaChange(transaction, { project, snapshotId, schema }, wanted, noteOf(job.plan, held, 0)),
    )
    .then(
      () => ({ seen: { snapshotId, rowCount: 0 } }),
      (error) => ({ failure: sqlStateOf(error) === "23505" || isLedgerRefusal(error.message) ? overtaken() : error }),
    );
}

/** What to say if it turns out that the commit did not land. */
function explainCommitFailure(error: unknown, token: string | undefined): unknown {
  if (!isEngineError(error)) return error;
  if (error.type === "Lost" || isLedgerRefusal(error.message)) return overtaken();
  if (/Transaction conflict|ducklake_snapshot_pkey/.test(error.message)) return overtaken();
  if (!token || !/Failed to execute query/.test(error.message)) return error;
  return new LakehouseError(
    "INVALID_VALUE",
    `DuckLake can't store a value that holds text such as ${token}. Nothing was applied.`,
  );
}

/** The caller plans again, and so tries on a fresh snapshot. */
function overtaken(): LakehouseError {
  return new LakehouseError("STALE_PLAN", "The commit did not land.");
}
