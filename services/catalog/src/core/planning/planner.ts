/** The chokepoint: authenticates, applies commits, decides, audits and seals. No plan is made anywhere else. */

import { create, type MessageInitShape } from "@bufbuild/protobuf";
import { receiptForKey } from "@lakehouse/ducklake";
import { packValues, type Seal } from "@lakehouse/plans";
import {
  type PlanRollbackRequest,
  type PlanRootCheckRequest,
  PlanSchema,
  type PlanStatementRequest,
  type PlanStatementResponseSchema,
} from "@lakehouse/proto/internal";
import type { Call } from "@lakehouse/rpc";
import { hasReason, LakehouseError, toLakehouseError } from "@lakehouse/runtime/errors";
import { recordStatement } from "../audit/records.ts";
import { hasCommands } from "../commits/transactions.ts";
import { withChecks } from "../decide/checks.ts";
import type { Decision } from "../decide/decide.ts";
import type { Target, WriteDecision } from "../decide/decision.ts";
import { findProject, projectName } from "../governance/access.ts";
import { limitsOf } from "../governance/limits.ts";
import { isUuid } from "../governance/names.ts";
import type { Bearer, Governance, Limits } from "../governance/state.ts";
import type { ProjectContext } from "../guard/context.ts";
import { Expansion } from "../guard/expansion.ts";
import { type Catalog, type Facts, openContext, signedIn, type Work } from "../service/index.ts";
import { sessionPart, withSchemaId } from "../sessions/branch-plan.ts";
import { commandsPart, planCommands } from "../sessions/commands.ts";
import { commitWork } from "../sessions/commit-work.ts";
import { inSession } from "../sessions/session-context.ts";
import { copyWork } from "./copy-work.ts";
import { refusedTables } from "./refused-tables.ts";
import { datasetsOf } from "./remote-access.ts";
import { sqlWork } from "./sql-work.ts";
import { fetchSystemRows } from "./system-rows.ts";

type Answer = MessageInitShape<typeof PlanStatementResponseSchema>;
export type Asking = Pick<PlanStatementRequest, "statementId" | "attempt" | "project">;

const planLifetimeMs = 60_000;
const longestTimerMs = 2 ** 31 - 1;
const maxTries = 5;
const maxLabelLength = 1000;

/**
 * Reads DuckLake's newest snapshot, decides from cached governance, and inserts the audit record, of a refusal too.
 * The insert happens only if the governance counter still has the cache's value. If not, it reloads and decides again.
 */
export async function decideAndRecord<T>(
  catalog: Catalog,
  asking: Asking,
  call: Call,
  known: Work["known"],
  decide: (context: ProjectContext, caller: Bearer, snapshotId: number, facts: Facts) => Promise<T>,
): Promise<T> {
  if (!isUuid(asking.statementId)) throw new LakehouseError("INVALID_REQUEST", "statementId must be a UUID.");
  const name = projectName(asking.project).slice(0, 100).replaceAll("\0", "\ufffd");
  for (let tries = 0; tries < maxTries; tries++) {
    const newest = await catalog.newestSnapshot(name);
    let governance: Governance = await (tries === 0 ? catalog.store.cached() : catalog.store.current());
    const { shapeId = 0, waryUntil = 0 } = governance.projects.get(name) ?? {};
    if (newest.shapeId > shapeId || Date.now() < waryUntil) {
      await catalog.commits.apply(name);
      governance = await catalog.store.current();
    }
    const caller = await catalog.authenticate(governance, call);
    const facts: Facts = { read: [], behind: [], written: [], timeLimitMs: 0, ...known };
    const attempt = async (): Promise<T> => {
      const project = findProject(governance, caller, asking.project);
      const context = await openContext({ ...catalog, parser: catalog.parser.of(caller.id) }, governance, project);
      return decide(context, caller, Math.max(newest.id, project.shapeId), facts);
    };
    const [result] = await Promise.allSettled([attempt()]);
    const refusal = result.status === "rejected" ? toLakehouseError(result.reason) : undefined;
    if (hasReason(refusal, "STALE_PLAN")) continue;
    // Nothing was decided. The driver tries again under the same id, so a failure on record would hide its success.
    if (hasReason(refusal, "UNAVAILABLE")) throw refusal;
    const named = refusal ? refusedTables(facts, name, caller) : {};
    const record = {
      ...asking,
      ...facts,
      ...named,
      project: name,
      caller,
      refusal,
    };
    if (!(await recordStatement(catalog.database, governance.version, record))) continue;
    if (result.status === "fulfilled") return result.value;
    throw refusal;
  }
  throw new LakehouseError("STALE_PLAN", "Governance kept changing while the statement was planned.");
}

export function planStatement(
  catalog: Catalog,
  seal: Seal,
  request: PlanStatementRequest,
  call: Call,
): Promise<Answer> {
  const { statementId, attempt, session, label } = request;
  const work = workOf(catalog, request);
  if (session?.transaction) work.known.details = { ...work.known.details, transactionId: session.transaction.id };
  if (label && label.length <= maxLabelLength) work.known.details = { ...work.known.details, label };
  const acting = work.authenticate ? { ...catalog, authenticate: work.authenticate } : catalog;

  return decideAndRecord(acting, request, call, work.known, async (context, caller, snapshotId, facts) => {
    if (request.timeoutMs < 0) throw new LakehouseError("INVALID_REQUEST", "timeoutMs can't be negative.");
    if (label.length > maxLabelLength)
      throw new LakehouseError("INVALID_REQUEST", "A label has at most 1,000 characters.");
    const limits = limitsOf(context.governance, caller);
    const seconds = limits.timeSeconds || catalog.settings.LAKEHOUSE_TIME_LIMIT_SECONDS;
    const limitMs = work.unlimited ? longestTimerMs : Math.min(seconds * 1000, longestTimerMs);
    facts.timeLimitMs = Math.min(request.timeoutMs || limitMs, limitMs);

    const { idempotency, statement, parameters = {}, withGrants, decide } = work.prepare(caller, facts);
    const receipt =
      idempotency && (await receiptForKey(catalog.ledger, { project: context.project.name, ...idempotency }));
    const returning = statement?.class === "write" && !!statement.returning;
    if (receipt) return { answer: applied(receipt.snapshotId, receipt.rowCount).answer, returning };

    const seen = session
      ? await inSession(catalog, context, caller, session, statement, "describeOnly" in facts.details)
      : context;
    const expansion = new Expansion((await withGrants?.(seen)) ?? seen);
    const decided = await decide({ context: expansion.context, caller, expansion });
    const decision: Decision =
      "read" in decided || !hasCommands(decided.intent)
        ? decided
        : await planCommands({ catalog, call, context: seen, caller, session, idempotency }, decided);
    const commands = "read" in decision ? {} : commandsPart(decision, !!session?.transaction);
    Object.assign(facts, { read: [...expansion.read], behind: [...expansion.behind] });
    Object.assign(facts, { columns: expansion.columns.toRecord(), restricted: expansion.flags.restricted });
    const targets: Target[] = "read" in decision ? [] : decision.targets;
    if ("read" in decision) facts.circumstances = decision.circumstances;
    else {
      facts.written = targets.map(({ schema, table }) => (table ? `${schema}.${table}` : schema));
      facts.intent = (seen.session ? await withSchemaId(catalog, decision) : decision).intent;
      facts.details = { ...facts.details, ...decision.details };
      if (decision.steps.length === 0 && !decision.commits) return { ...applied(snapshotId, 0, decision), ...commands };
      // A transaction's tables are checked when it commits.
      if (!seen.session) Object.assign(decision, withChecks(context, decision, statement));
    }

    const { timeLimitMs } = facts;
    const systemRows = await fetchSystemRows(catalog, { caller, expansion, decision, parameters, timeLimitMs });
    const plan = create(PlanSchema, {
      statementId,
      attempt,
      project: { name: context.project.name, bucket: context.project.bucket },
      snapshotId: BigInt(snapshotId),
      dependsOn: [...expansion.dependsOn.values(), ...targets],
      expireTimeMs: BigInt(Date.now() + planLifetimeMs),
      timeLimitMs,
      party: caller.id,
      limits: limitsMessage(limits),
      parameters: packValues(parameters),
      variables: packValues(expansion.variables),
      ...expansion.flags,
      pastReads: expansion.pastReads,
      ...(session && sessionPart(catalog, expansion, session, decision, statement)),
      ...(expansion.snapshot && { transactionSnapshotId: BigInt(expansion.snapshot.id) }),
      systemRows,
      changeScans: expansion.changeScans,
      datasets: await datasetsOf(catalog, expansion),
      work:
        "read" in decision
          ? decision.read
          : { case: "write", value: { ...decision, sources: expansion.scans, idempotency } },
    });
    return {
      answer: { case: "sealedPlan", value: seal.close(plan) },
      // What a lost write has left in a branch is taken back, so only one that commits has an outcome to learn.
      writes: !("read" in decision) && (!plan.branch || plan.branch.commits),
      returning,
      rewritten: decision.isRewritten,
      ...commands,
      warnings: decision.warnings,
      postgresTypes: decision.postgresTypes,
      circumstances: "replayOf" in facts.details ? facts.circumstances : undefined,
    };
  });
}

/** Plans a check of a new project's storage. Only administrators get one: CreateProject refuses and audits others. */
export async function planRootCheck(
  catalog: Catalog,
  seal: Seal,
  { project }: PlanRootCheckRequest,
  call: Call,
): Promise<{ sealedPlan?: Uint8Array }> {
  if (!(await signedIn(catalog, call)).caller.administrator) return {};
  const plan = create(PlanSchema, {
    project,
    expireTimeMs: BigInt(Date.now() + planLifetimeMs),
    timeLimitMs: planLifetimeMs,
    work: { case: "checkRoot", value: {} },
  });
  return { sealedPlan: seal.close(plan) };
}

/** Only gives up what a session holds, so any service that plans may ask for it. */
export function planRollback(
  seal: Seal,
  { sessionId, transactionId }: PlanRollbackRequest,
): { sealedPlan: Uint8Array } {
  const plan = create(PlanSchema, {
    expireTimeMs: BigInt(Date.now() + planLifetimeMs),
    work: { case: "rollback", value: { sessionId, transactionId } },
  });
  return { sealedPlan: seal.close(plan) };
}

function applied(
  snapshotId: number,
  rowCount: number,
  { warnings, postgresTypes, pivotQuery }: Partial<Decision & WriteDecision> = {},
): Answer {
  const value = { snapshotId: BigInt(snapshotId), rowCount: BigInt(rowCount) };
  return { answer: { case: "alreadyApplied", value }, warnings, postgresTypes, pivotQuery };
}

export function limitsMessage(limits: Limits) {
  const { memoryBytes = 0, spillBytes = 0, threads = 0, timeSeconds = 0, concurrency = 0 } = limits;
  return { memoryBytes: BigInt(memoryBytes), spillBytes: BigInt(spillBytes), threads, timeSeconds, concurrency };
}

/** Picks who plans the request: the core for DuckDB SQL, and a feature for another engine or another kind of work. */
function workOf(catalog: Catalog, request: PlanStatementRequest): Work {
  const { work } = request;
  if (work.case === "sql") {
    const { engine, dialect, timeZone } = work.value;
    const other = catalog.features
      .map(({ engines = {} }) => Object.hasOwn(engines, engine) && engines[engine])
      .find(Boolean);
    if (other && (dialect === "postgres" || !["", "UTC"].includes(timeZone)))
      throw new LakehouseError("INVALID_REQUEST", `The engine ${engine} has its own dialect, and computes in UTC.`);
    if (work.value.copy) return copyWork(work.value, work.value.copy, sqlWork(work.value, request, catalog));
    return (other || sqlWork)(work.value, request, catalog);
  }
  if (work.case === "commit") return commitWork(work.value, request, catalog);
  const kind = catalog.features.map(({ plans }) => work.case && plans?.[work.case]).find(Boolean);
  if (!kind) throw new LakehouseError("INVALID_REQUEST", "The request names no work.");
  return kind(work.value as never, request, catalog);
}
