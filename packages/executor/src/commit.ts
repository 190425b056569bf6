/** Commits a transaction under its fences, and learns from the receipt how that ended. */
import { basename } from "node:path";
import type { Database } from "@lakehouse/database";
import type { Held, TableLocks } from "@lakehouse/ducklake";
import {
  type Attempt,
  type CommitNote,
  closeAttempt,
  isLedgerRefusal,
  printCommitNote,
  type Receipt,
} from "@lakehouse/ducklake";
import { isEngineError } from "@lakehouse/engine";
import { explainRefusedCommit } from "@lakehouse/engine/faults";
import type { Plan, Write } from "@lakehouse/proto/internal";
import { persist } from "@lakehouse/runtime";
import { hasReason, LakehouseError, outcomeUnknown } from "@lakehouse/runtime/errors";
import { quoteText } from "@lakehouse/sql";
import { checkRequiredColumns, columnRulesOf, requiredColumnsOf } from "./column-rules.ts";
import { checkNewFiles, notedConstraints } from "./constraints.ts";
import { type Engines, type Execution, isUpkeep, type Transaction } from "./engines.ts";
import { compactionNote } from "./exact/compaction.ts";
import { makeFilesExact } from "./exact/files.ts";
import { standInsOf, withStandIns } from "./exact/tries.ts";
import { isDataFile, syncLocalFiles, withNewFiles } from "./new-files.ts";
import type { Result } from "./read.ts";
import { readReturning } from "./returning.ts";
import { stagedRows } from "./staging.ts";
import { runSteps } from "./steps.ts";

export interface Writer {
  engines: Engines;
  locks: TableLocks;
  ledger: Database;
}

/** What the engine reported of a commit. A reported failure may still have committed: the ledger's receipt decides. */
export type Ending = ({ seen: Receipt } | { failure: unknown }) & { returned?: Result };

/** `returned` has the rows of RETURNING, unless an earlier request made the commit. */
export type Written = Receipt & { returned?: Result };

interface Preparation {
  /** As in the plan's write. */
  plainValues: boolean;
  /** Reads the new files before the commit, and may refuse it. */
  inspect?(files: string[]): Promise<void>;
}

interface Applied {
  plan: Plan;
  rowCount: number;
}

const resolveForMs = 30_000;

/** Runs `work` once the write's tables and a place among the engines are free together. `signal` ends only that wait. */
export function holdTargets<T>(
  { locks, engines }: Writer,
  { plan, project, meter }: Execution,
  { targets }: Write,
  signal: AbortSignal,
  work: (held: Held) => Promise<T>,
): Promise<T> {
  const names = targets.map(({ schema, table }) => `${schema}.${table}`);
  return meter.queued((admitted) => {
    const holding = (held: Held): Promise<T> => {
      admitted();
      return work(held);
    };
    return locks.hold(project.name, names, signal, holding, { party: plan.party, engines: engines.gate });
  });
}

/** Call it inside `holdTargets`. */
export function commitSteps({ engines }: Writer, execution: Execution, write: Write, held: Held): Promise<Ending> {
  const run = async (transaction: Transaction): Promise<Ending> => {
    let rowCount = 0;
    let returned: Result | undefined;
    const { plainValues, constraints, returning, steps } = write;
    const stages = steps.some(({ kind }) => kind.case === "stage");
    async function inspect(files: string[]): Promise<void> {
      await checkNewFiles(transaction, write, files);
      returned = returning && (await readReturning(transaction, { ...write, returning }, { files, rowCount }));
      if (stages) await transaction.engine.query(`DROP TABLE ${stagedRows}`);
    }
    const preparation = constraints.length > 0 || returning || stages ? { plainValues, inspect } : { plainValues };
    const failure = await commit(transaction, held, preparation, async () => {
      rowCount = await runSteps(transaction, write);
      return [{ plan: execution.plan, rowCount }];
    });
    return { ...(failure ?? { seen: { snapshotId: transaction.snapshotId, rowCount } }), returned };
  };
  return withStandIns({ ...execution, admitted: true }, (tried) => engines.transact(tried, "write", run));
}

/** Commits what `apply` does. It throws only if the commit was never tried. */
export async function commit(
  transaction: Transaction,
  held: Held,
  { plainValues, inspect }: Preparation,
  apply: () => Promise<Applied[]>,
): Promise<{ failure: unknown } | undefined> {
  const { engine, project, root, signal } = transaction;
  const isPlain = plainValues && standInsOf(transaction).kinds.length === 0;
  async function prepare(files: string[]): Promise<Partial<CommitNote>> {
    await checkRequiredColumns(transaction, files);
    await inspect?.(files);
    const replaced = isPlain ? {} : await makeFilesExact(transaction, files.filter(isDataFile));
    const gone = new Set(replaced.exact?.files.map(({ replaces }) => replaces));
    const kept = files.filter((file) => !gone.has(basename(file)));
    await syncLocalFiles(transaction, kept);
    return replaced;
  }
  const needsFiles =
    !isPlain || inspect || requiredColumnsOf(transaction.plan).length > 0 || root.url("").startsWith("/");
  const [applied, replaced] = needsFiles ? await withNewFiles(transaction, apply, prepare) : [await apply()];
  const note = printCommitNote({ ...noteOf(held, applied), ...compactionNote(transaction), ...replaced });
  const sql = `CALL ducklake_set_commit_message(${quoteText(project.name)}, 'lakehouse', NULL, extra_info => ${quoteText(note)})`;
  // This is the last chance to cancel: an interrupted commit would have an unknown outcome.
  signal.throwIfAborted();
  return engine.ask("commit", { sql }).then(
    () => undefined,
    (error) => ({ failure: explainCommitFailure(error) }),
  );
}

/** The write's receipt, or else its failure. */
export async function receiptOf({ ledger }: Writer, plan: Plan, ending: Ending): Promise<Receipt> {
  const receipt = await resolveWrite(ledger, plan, "seen" in ending ? ending.seen : undefined);
  if ("seen" in ending) return receipt ?? ending.seen;
  if (receipt) return receipt;
  throw ending.failure;
}

export function resultOf({ returned, snapshotId, rowCount }: Written, sessionVersion?: bigint): Result {
  const { columns, sizeBytes } = returned?.outcome ?? {};
  const counts = { snapshotId: BigInt(snapshotId), rowCount: BigInt(rowCount), sessionVersion };
  return { outcome: { ...counts, columns, sizeBytes, returning: !!returned }, data: returned?.data ?? [] };
}

export function noteOf({ fences }: Held, applied: Applied[]): CommitNote {
  const statements = applied.map(({ plan, rowCount }) => {
    const { project: _, ...attempt } = attemptOf(plan);
    const derives = plan.work.case === "write" ? plan.work.value.derives : undefined;
    const marks = { upkeep: isUpkeep(plan) || undefined, derives: derives === undefined ? undefined : Number(derives) };
    return { ...attempt, rowCount, ...marks };
  });
  const replaces = applied
    .flatMap(({ plan }) => (plan.work.case === "write" ? plan.work.value.steps : []))
    .flatMap(({ kind }) => (kind.case === "rewrite" && !kind.value.query ? Number(kind.value.replacedTableId) : []));
  const columnRules = applied.flatMap(({ plan }) => columnRulesOf(plan));
  const [constraints] = applied.flatMap(({ plan }) => notedConstraints(plan) ?? []);
  return { fences, statements, replaces: replaces[0], columnRules, constraints };
}

/** Closes the plan's attempt, and gives its receipt if it committed. Retries for 30 s while Postgres is unreachable. */
export function resolveWrite(ledger: Database, plan: Plan, unchanged?: Receipt): Promise<Receipt | undefined> {
  const away = (error: unknown): boolean => hasReason(error, "UNAVAILABLE");
  return persist(resolveForMs, away, () => closeAttempt(ledger, attemptOf(plan), unchanged)).catch((cause) => {
    throw hasReason(cause, "IDEMPOTENCY_KEY_REUSED") ? cause : outcomeUnknown(cause);
  });
}

export function attemptOf({ project, statementId, attempt, work }: Plan): Attempt {
  const idempotency = work.case === "write" ? work.value.idempotency : undefined;
  return {
    project: project?.name ?? "",
    id: statementId,
    attempt,
    key: idempotency?.key,
    fingerprint: idempotency?.fingerprint,
  };
}

/** The error to throw if the ledger then shows no receipt for the commit. */
function explainCommitFailure(error: unknown): unknown {
  if (!isEngineError(error)) return error;
  const refusal = explainRefusedCommit(error.message);
  if (refusal) return refusal;
  if (error.type === "Lost" || isLedgerRefusal(error.message)) return overtaken();
  return /Transaction conflict|ducklake_snapshot_pkey/.test(error.message) ? overtaken() : error;
}

/** STALE_PLAN makes the driver plan again, and so retry the write on a fresh snapshot. */
export function overtaken(): LakehouseError {
  return new LakehouseError("STALE_PLAN", "The commit did not land.");
}
