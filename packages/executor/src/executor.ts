/** Runs sealed plans, and nothing else. */

import { createLockLeases, type Database, lockSessionOptions, openDatabase } from "@lakehouse/database";
import { createTableLocks, migrateLedger, rollBack } from "@lakehouse/ducklake";
import { type EngineError, explainFailure, isEngineError } from "@lakehouse/engine";
import { createSeal } from "@lakehouse/plans";
import type { Plan, SparkRead } from "@lakehouse/proto/internal";
import type { Identity } from "@lakehouse/rpc";
import type { Check } from "@lakehouse/runtime";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { openStorage, pingStorage } from "@lakehouse/storage";
import { createAppender } from "./appends.ts";
import { withBadLine } from "./bad-lines.ts";
import { resolveWrite, resultOf } from "./commit.ts";
import { createDeliveries } from "./deliveries.ts";
import { createEngines, type Engines, type Execution } from "./engines.ts";
import { createExporter, type Exporter, runExport } from "./exports.ts";
import { PlacedError } from "./guarded-sql.ts";
import { Meter } from "./meter.ts";
import { runCrawl } from "./mounts/crawl.ts";
import { withDatasets } from "./mounts/mounted.ts";
import { publishIceberg } from "./mounts/publish.ts";
import { followPurges } from "./purges.ts";
import type { Result } from "./read.ts";
import { createReader } from "./reader.ts";
import { runOnBranch } from "./sessions/statements.ts";
import type { ExecutorSettings } from "./settings.ts";
import { runWrite } from "./write.ts";

export interface Executor {
  /**
   * A write that fails applied nothing, unless the reason is OUTCOME_UNKNOWN. An error's position has only an offset,
   * since a plan doesn't carry the caller's text.
   */
  run(sealedPlan: Uint8Array, signal: AbortSignal, meter?: Meter): Promise<Result>;
  /** Closes a write's attempt, so that it can no longer commit. Gives its outcome if it had committed. */
  resolve(sealedPlan: Uint8Array): Promise<Result["outcome"] | undefined>;
  checks: Record<"ducklake" | "storage", Check>;
  stop(): Promise<void>;
}

/** What the executor offers to work that a service runs by itself. */
export interface Workshop {
  ledger: Database;
  engines: Engines;
  exporting: Exporter;
}

export type SparkRunner = (workshop: Workshop, execution: Execution, read: SparkRead) => Promise<Result>;

export async function startExecutor(
  settings: ExecutorSettings,
  identity: Identity,
  onSpark: SparkRunner = noSpark,
): Promise<Executor> {
  const seal = createSeal(identity, settings);
  const storage = openStorage(settings);
  const { LAKEHOUSE_DUCKLAKE_URL: url, LAKEHOUSE_POOL_SIZE: poolSize, LAKEHOUSE_LOCK_CONNECTIONS: size } = settings;
  const watched = { schema: "ledger", onServer: (server: string): void => engines.follow(server) };
  const ledger = openDatabase(url, { size: poolSize, ...watched });
  const lockSessions = openDatabase(url, { size, options: lockSessionOptions, ...watched });
  const lease = createLockLeases(lockSessions, size);
  const engines = createEngines(settings, ledger, storage);
  const writer = { engines, ledger, locks: createTableLocks(lease) };
  const append = createAppender(writer);
  const exporting = createExporter(engines, lease);
  const deliver = createDeliveries();
  let read = createReader(settings, ledger, engines);
  const running = new Map<Promise<Result>, string>();

  /** Drops the read caches, waits for the project's running statements, which may fill engines, then retires those. */
  async function purge(project: string): Promise<void> {
    read = createReader(settings, ledger, engines);
    await Promise.allSettled([...running].filter(([, of]) => of === project).map(([result]) => result));
    await engines.retire(project);
  }

  async function close(): Promise<void> {
    await engines.stop();
    await Promise.all([ledger.close(), lockSessions.close(), storage.close()]);
  }
  const stopFollowing = await migrateLedger(ledger, settings.LAKEHOUSE_DUCKLAKE_READ_ROLE)
    .then(() => followPurges(ledger, purge))
    .catch((error) => close().then(() => Promise.reject(error)));

  async function perform(execution: Execution): Promise<Result> {
    const { work } = execution.plan;
    if (work.case === "checkRoot") return execution.root.ensure().then(() => ({ outcome: {}, data: [] }));
    if (work.case === "crawl") return runCrawl(engines, execution, work.value);
    if (work.case === "export") return runExport(exporting, execution, work.value);
    if (work.case === "spark") return onSpark({ ledger, engines, exporting }, execution, work.value);
    if (work.case === "icebergCopy") return publishIceberg(engines, execution, work.value);
    if (execution.plan.branch) return runOnBranch(writer, execution, execution.plan.branch);
    if (work.case === "read") return read(execution, work.value);
    if (work.case !== "write") throw new Error("The plan has no work.");
    await engines.prepare(execution);
    // An idempotency key must be looked up under the table's lock, so a write that has one never shares a commit.
    const shares = work.value.append && !work.value.idempotency;
    return resultOf(await (shares ? append(execution, work.value) : runWrite(writer, execution, work.value)));
  }

  return {
    async run(sealedPlan, hangUp, meter = new Meter()) {
      const plan = seal.open(sealedPlan);
      const { project, work, transactionSnapshotId } = plan;
      if (work.case === "rollback") {
        const version = await rollBack(ledger, work.value.sessionId, work.value.transactionId);
        return { outcome: { sessionVersion: BigInt(version) }, data: [] };
      }
      if (!project || Date.now() > plan.expireTimeMs) throw new LakehouseError("STALE_PLAN", "The plan has expired.");
      const root = storage.root(project);
      const limit = new AbortController();
      const timer = setTimeout(() => limit.abort(pastTimeLimit(plan)), plan.timeLimitMs);
      const limited = withLimits(settings, plan);
      engines.gate.setWidth(plan.party, plan.limits?.concurrency ?? 0);
      const signal = AbortSignal.any([hangUp, limit.signal]);
      const execution = { plan, project, root, settings: limited, signal, meter };
      const result = withDatasets(execution, perform).catch(async (error) => {
        throw await withBadLine(engines, execution, error);
      });
      running.set(result, project.name);
      try {
        const { outcome, data } = await result;
        const seen = transactionSnapshotId === undefined ? outcome : { ...outcome, snapshotId: transactionSnapshotId };
        return deliver(plan, { outcome: seen, data }, limited.LAKEHOUSE_SPILL_LIMIT);
      } catch (error) {
        if (!isEngineError(error)) throw error;
        const ownPlaces = [root.url("_"), `${settings.LAKEHOUSE_SCRATCH_DIR}/engine-`];
        throw place(explainFailure(error, limited, ownPlaces), error, plan);
      } finally {
        clearTimeout(timer);
        running.delete(result);
      }
    },
    async resolve(sealedPlan) {
      const receipt = await resolveWrite(ledger, seal.open(sealedPlan));
      return receipt && resultOf(receipt).outcome;
    },
    checks: { ducklake: ledger.beat, storage: () => pingStorage(storage) },
    stop: () => stopFollowing().then(close),
  };
}

function noSpark(): never {
  throw new LakehouseError("FAILED_PRECONDITION", "This lake has no Spark.", {
    hint: "Whoever runs it can set LAKEHOUSE_SPARK_URL.",
  });
}

function withLimits(settings: ExecutorSettings, { limits }: Plan): ExecutorSettings {
  return {
    ...settings,
    LAKEHOUSE_MEMORY_LIMIT: Number(limits?.memoryBytes || settings.LAKEHOUSE_MEMORY_LIMIT),
    LAKEHOUSE_SPILL_LIMIT: Number(limits?.spillBytes || settings.LAKEHOUSE_SPILL_LIMIT),
    LAKEHOUSE_THREADS: limits?.threads || settings.LAKEHOUSE_THREADS,
  };
}

function pastTimeLimit({ timeLimitMs }: Plan): LakehouseError {
  return new LakehouseError("TIME_LIMIT", `The statement ran past its time limit of ${timeLimitMs / 1000} s.`, {
    hint: "The limit is the request's timeout, or else an administrator's limit or LAKEHOUSE_TIME_LIMIT_SECONDS.",
  });
}

/** Points an error at the caller's text, or keeps it from them if it may come from what they must not see. */
function place(explained: LakehouseError, error: EngineError, plan: Plan): LakehouseError {
  if (explained.code !== "INVALID_ARGUMENT") return explained;
  if (error.offset !== undefined) return explained.with({ position: { offset: error.offset, line: 0, column: 0 } });
  // Policies run under TRY, which doesn't catch this error type. It can quote a value, such as an unknown time zone.
  const mayQuoteHidden = plan.restricted && error.type === "Not implemented";
  if (mayQuoteHidden || (plan.withholdValueErrors && explained.reason === "INVALID_VALUE")) {
    return new LakehouseError("INVALID_VALUE", "The statement failed on a value.", {
      hint: "The details are withheld, because the failure may be in a view or a policy that hides data from you.",
    });
  }
  if (!(plan.restricted && error instanceof PlacedError)) return explained;
  return new LakehouseError("FAILED_PRECONDITION", "A view or a policy that the statement reads through has failed.", {
    hint: "Ask its owner to check it against its tables.",
  });
}
