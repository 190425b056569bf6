/** Checks out a project's engines, each set up for one plan. */

import type { Database } from "@lakehouse/database";
import {
  type Access,
  anyRescaled,
  createBranchRole,
  dropBranchRole,
  type Opened,
  oldestVersionOf,
  provisionProject,
  type Role,
  reshapedBetween,
} from "@lakehouse/ducklake";
import { createEnginePool, dispensableOptimizers, type Engine, isEngineError } from "@lakehouse/engine";
import type { StandIns } from "@lakehouse/engine/faults";
import { allShortcuts, filterShortcuts, skippedAfter, unsoundOptimizers } from "@lakehouse/engine/faults";
import { committedCatalog, unpackValues, variables } from "@lakehouse/plans";
import type { Plan, ProjectRef } from "@lakehouse/proto/internal";
import { allButOne, type Gate } from "@lakehouse/runtime";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { type Json, type Parameters, quoteName, quoteText, quoteValue } from "@lakehouse/sql";
import type { Root, Storage } from "@lakehouse/storage";
import { withChangeTables } from "./change-tables.ts";
import { type LakeEngineOptions, startLakeEngine, storageSecret } from "./lake-engine.ts";
import type { Meter } from "./meter.ts";
import type { Mounted } from "./mounts/mounted.ts";
import { type ExecutorSettings, engineCount } from "./settings.ts";
import { withSystemRows } from "./system-rows.ts";

export interface Execution {
  plan: Plan;
  project: ProjectRef;
  root: Root;
  signal: AbortSignal;
  meter: Meter;
  /** The replica's, with the limits that the plan carries. */
  settings: ExecutorSettings;
  /** More statements that set its engine up, by what each sets. */
  state?: Record<string, string>;
  /** The remotes that it reaches. Only executions that reach the same ones share engines. */
  mounted?: Mounted;
  /** Optimisers that made an earlier try fail. */
  skip?: string[];
  /** It already has its place among the engines, which it took together with its locks. */
  admitted?: boolean;
  /** For a write. */
  standIns?: StandIns;
  /** For a plan with a branch: shows that to the engine with this role. It is called for each try. */
  openBranch?(role: string): Promise<Opened>;
}

export interface Checkout extends Execution {
  engine: Engine;
  branch?: Opened;
  parameters: Parameters;
  /** Turns these off besides those that the whole execution does without, until it is called again. */
  skipOptimizers(names: string[]): Promise<void>;
  /** Runs the caller's own SQL, which alone has the plan's time zone. */
  inZone<T>(work: () => Promise<T>): Promise<T>;
  anyRescaled(tableNames: string[]): Promise<boolean>;
}

export interface Transaction extends Checkout {
  snapshotId: number;
}

export interface Engines {
  /** Admits executions to the engines. */
  gate: Gate;
  /** Sets the project up if nothing has used it yet. */
  prepare(execution: Execution): Promise<unknown>;
  borrow<T>(execution: Execution, access: Access, work: (checkout: Checkout) => Promise<T>): Promise<T>;
  /** What `work` doesn't commit is rolled back. */
  inTransaction<T>(checkout: Checkout, work: (transaction: Transaction) => Promise<T>): Promise<T>;
  /** `borrow`, then `inTransaction`. If an optimiser made `work` fail, it runs again without that optimiser. */
  transact<T>(execution: Execution, access: Access, work: (transaction: Transaction) => Promise<T>): Promise<T>;
  /** Resolves when every engine that the project has now has ended. Statements that are running finish first. */
  retire(project: string): Promise<void>;
  /** If this is another Postgres server than before, ends every engine at once, and sets projects up again. */
  follow(server: string): void;
  stop(): Promise<void>;
}

export const isUpkeep = ({ work }: Plan): boolean => work.case === "write" && work.value.upkeep;

export function createEngines(settings: ExecutorSettings, ledger: Database, storage: Storage): Engines {
  const size = engineCount(settings);
  const queueLength = settings.LAKEHOUSE_QUEUE_LENGTH;
  // One engine is always left for someone else, so nobody's heavy statements can hold up another's light ones.
  const share = allButOne(size, queueLength);
  share.width = settings.LAKEHOUSE_ENGINES_PER_PRINCIPAL ?? share.width;
  const pool = createEnginePool({ size, queueLength, share });
  const roles = new Map<string, Promise<Record<Access, Role>>>();
  let postgres: string | undefined;
  /** The statement that last set each part of an engine's state. */
  const states = new WeakMap<Engine, Map<string, string>>();
  const branchRoles = new WeakMap<Engine, string>();
  const droppingRoles = new Set<Promise<unknown>>();

  const start = async (
    { plan, project, root, settings, mounted }: Execution,
    access: LakeEngineOptions["access"],
    role?: Role,
  ): Promise<Engine> =>
    startLakeEngine({
      settings,
      project: project.name,
      root,
      s3: await storage.s3Access(),
      access,
      role,
      remotes: mounted,
      upkeep: isUpkeep(plan),
    });

  async function startForBranches(execution: Execution): Promise<Engine> {
    const role = await createBranchRole(ledger, execution.project.name, (await prepare(execution)).read);
    const started = start(execution, "branch", role);
    // Maintenance drops a role that is left behind.
    const dropped = Promise.allSettled([started.then(({ ended }) => ended)])
      .then(() => dropBranchRole(ledger, role.name))
      .catch(() => {})
      .finally(() => droppingRoles.delete(dropped));
    droppingRoles.add(dropped);
    branchRoles.set(await started, role.name);
    return started;
  }

  function prepare(execution: Execution): Promise<Record<Access, Role>> {
    const { name } = execution.project;
    const createLake = async (): Promise<void> => {
      await execution.root.ensure();
      (await start(execution, "create")).kill();
    };
    const ready = roles.get(name) ?? provisionProject(ledger, name, settings.LAKEHOUSE_DUCKLAKE_READ_ROLE, createLake);
    if (!roles.has(name)) ready.catch(() => roles.delete(name));
    roles.set(name, ready);
    return ready;
  }

  async function setState(engine: Engine, parts: Record<string, string>): Promise<void> {
    const state = states.get(engine) ?? new Map(Object.entries(zoneState("UTC")));
    states.set(engine, state);
    for (const [part, sql] of Object.entries(parts)) {
      if (state.get(part) !== sql) await engine.query(sql);
      state.set(part, sql);
    }
  }

  async function borrow<T>(execution: Execution, access: Access, work: (checkout: Checkout) => Promise<T>): Promise<T> {
    const { plan, project, signal, meter } = execution;
    const role = (await prepare(execution))[access];
    // A plan with other limits needs another engine, since the OS limit on its memory is set when it starts.
    const {
      LAKEHOUSE_MEMORY_LIMIT: memory,
      LAKEHOUSE_SPILL_LIMIT: spill,
      LAKEHOUSE_THREADS: threads,
    } = execution.settings;
    // So does upkeep: a merge leaves DuckLake's cache of old schemas with tables as they were at other snapshots.
    const purpose = {
      key: `${project.name} ${plan.branch ? "branch" : access} ${memory} ${spill} ${threads} ${isUpkeep(plan)} ${execution.mounted?.key}`,
      start: () => (plan.branch ? startForBranches(execution) : start(execution, access, role)),
    };
    const checkOut = async (engine: Engine): Promise<T> => {
      const s3 = await storage.s3Access();
      const secret = s3 && { secret: storageSecret(s3, execution.root) };
      await setState(engine, {
        ...optimizersFor(execution, []),
        ...stateFor(execution),
        ...zoneState("UTC"),
        ...secret,
        ...execution.state,
      });
      await execution.mounted?.open(engine);
      const branch = await execution.openBranch?.(branchRoles.get(engine) ?? "");
      const checkout: Checkout = {
        ...execution,
        engine,
        branch,
        parameters: unpackValues(plan.parameters),
        skipOptimizers: (names) => setState(engine, optimizersFor(execution, names)),
        async inZone(run) {
          const zone = plan.variables[variables.zone]?.kind.value;
          if (typeof zone !== "string") return run();
          await setState(engine, zoneState(zone));
          const result = await run();
          await setState(engine, zoneState("UTC"));
          return result;
        },
        // A branch may have rescaled or renamed a table itself.
        anyRescaled: async (tableNames) => !!plan.branch || anyRescaled(ledger, project.name, tableNames),
      };
      return withChangeTables(ledger, checkout, () => work(checkout));
    };
    return meter.queued((admitted) => {
      const metered = (engine: Engine): Promise<T> => {
        admitted();
        // Its start is no statement's cost.
        engine.takeUsage();
        return withSystemRows(engine, execution, () => checkOut(engine)).finally(() => meter.add(engine.takeUsage()));
      };
      return execution.admitted
        ? pool.useAdmitted(purpose, signal, metered)
        : pool.use(purpose, signal, metered, plan.party);
    });
  }

  async function inTransaction<T>(checkout: Checkout, work: (transaction: Transaction) => Promise<T>): Promise<T> {
    const { engine, plan, project, signal } = checkout;
    try {
      const lake = quoteText(plan.branch ? committedCatalog : project.name);
      const current = await engine.ask("begin", { sql: `FROM ducklake_current_snapshot(${lake})` }, signal);
      const snapshotId = Number(current[0]?.[0]);
      await requireFresh(ledger, checkout, snapshotId);
      return await work({ ...checkout, snapshotId });
    } finally {
      await engine.ask("rollback", {}).catch(() => engine.kill());
    }
  }

  const transact: Engines["transact"] = (execution, access, work) =>
    borrow(execution, access, (checkout) => inTransaction(checkout, work)).catch((error) => {
      const { skip = [] } = execution;
      const more = isEngineError(error) ? skippedAfter(error).filter((name) => !skip.includes(name)) : [];
      if (more.length === 0) throw error;
      return transact({ ...execution, skip: [...skip, ...more] }, access, work);
    });

  return {
    gate: pool.gate,
    prepare,
    borrow,
    inTransaction,
    transact,
    retire: (project) => pool.retire((key) => key.startsWith(`${project} `)),
    follow(server) {
      const isSame = (postgres ?? server) === server;
      postgres = server;
      if (isSame) return;
      roles.clear();
      pool.killAll({ type: "Connection", message: "Postgres has been restarted or replaced." });
    },
    async stop() {
      await pool.stop();
      await Promise.all(droppingRoles);
    },
  };
}

/** Fails unless what the plan depends on is still, at this snapshot, as it was when the plan was made. */
export async function requireFresh(ledger: Database, { plan, project }: Execution, snapshotId: number): Promise<void> {
  const reshaped = await reshapedBetween(ledger, project.name, Number(plan.snapshotId), snapshotId);
  const { dependsOn } = plan;
  const matters = ({ schema, table }: { schema: string; table: string }): boolean =>
    dependsOn.some((used) => used.schema === schema && (!table || !used.table || used.table === table));
  if (!reshaped || reshaped.some(matters))
    throw new LakehouseError("STALE_PLAN", "A table changed shape after the statement was planned.");
  for (const past of plan.pastReads) {
    if (past.snapshotId < (await oldestVersionOf(ledger, project.name, Number(past.tableId))))
      throw new LakehouseError("STALE_PLAN", "A table's history was cut after the statement was planned.");
  }
}

function optimizersFor({ plan, settings, skip = [] }: Execution, more: string[]): Record<string, string> {
  const skipped = new Set([
    ...unsoundOptimizers,
    // DuckLake has only today's statistics for a table, which may not hold for its past.
    // Under a policy, hidden rows' statistics would decide which expressions are dropped, and so which errors are seen.
    ...(plan.readsHistory || plan.restricted ? ["statistics_propagation"] : []),
    // DuckLake would replace a token in a filter's constant before choosing files by it.
    ...(plan.meetsTemplateTokens ? filterShortcuts : []),
    ...(plan.takesNoShortcut ? allShortcuts : []),
    ...(settings.LAKEHOUSE_OPTIMIZER ? [] : dispensableOptimizers),
    ...skip,
    ...more,
  ]);
  return { optimizers: `SET disabled_optimizers = '${[...skipped].sort()}'` };
}

const zoneState = (zone: string): Record<string, string> => ({ zone: `SET TimeZone = ${quoteText(zone)}` });

function stateFor({ plan, root }: Execution): Record<string, string> {
  const mergeBytes = plan.work.case === "write" && plan.work.value.mergeBytes;
  const fileSize = mergeBytes ? `SET ducklake_target_file_size = '${mergeBytes}B'` : "RESET ducklake_target_file_size";
  const values: Record<string, Json> = unpackValues(plan.variables);
  if (plan.work.case === "write" && plan.work.value.stagedKey)
    values[variables.stagedFile] = root.url(plan.work.value.stagedKey);
  const settings = Object.entries(values).map(([name, value]) => [
    `$${name}`,
    `SET VARIABLE ${quoteName(name)} = ${quoteValue(value)}`,
  ]);
  return {
    ...(plan.work.case === "write" && { fileSize }),
    ...Object.fromEntries(settings),
  };
}
