/** Drives a statement for any service that runs SQL: catalog plans it, query runs it, and catalog gets the outcome. */

import { create, type MessageInitShape } from "@bufbuild/protobuf";
import {
  type Circumstances,
  ExecutionService,
  type Outcome,
  OutcomeSchema,
  PlanningService,
  type PlanStatementRequestSchema,
  type PlanStatementResponse,
  type PostgresTypes,
  type RunCommandsRequest,
  type RunPlanResponse,
  type SessionContextSchema,
  type ViewBuild,
} from "@lakehouse/proto/internal";
import type { Usage } from "@lakehouse/proto/v1";
import { type Call, type Channel, createClient, isAnswerLost, isTransportFailure } from "@lakehouse/rpc";
import { backoff, type Log, persist } from "@lakehouse/runtime";
import { hasReason, LakehouseError, outcomeUnknown, toLakehouseError } from "@lakehouse/runtime/errors";
import { pivotValuesChanged, positionIn } from "@lakehouse/sql";
import { createCancellations } from "./cancellations.ts";
import { observed, retries } from "./observed.ts";
import { readPivotValues, withPivotValues } from "./pivot-values.ts";
import { createReporter } from "./reporter.ts";
import { addUsage } from "./usage.ts";

export interface StatementRequest {
  statementId?: string;
  project: string;
  work: MessageInitShape<typeof PlanStatementRequestSchema>["work"];
  timeoutMs?: number;
  idempotencyKey?: string;
  label?: string;
  session?: MessageInitShape<typeof SessionContextSchema>;
}

export interface StatementResult {
  statementId: string;
  outcome: Outcome;
  warnings: string[];
  /** For a replay. */
  circumstances?: Circumstances;
  /** For a statement in Postgres's dialect. */
  postgresTypes?: PostgresTypes;
  /** The result's bytes, as the engine encoded them. It fails rather than end short. */
  data: AsyncIterable<Uint8Array>;
}

export interface Driver {
  /** A write that fails applied nothing, unless the reason is OUTCOME_UNKNOWN. */
  run(request: StatementRequest, call: Call): Promise<StatementResult>;
  /**
   * Frees all that a transaction holds, and gives the session's version afterwards. With no transaction, it drops the
   * session's temporary tables too. It can be repeated, also after a commit.
   */
  rollBack(sessionId: string, transactionId?: string): Promise<bigint>;
  /** Waits for the reports that are still to be sent. */
  stop(): Promise<void>;
}

type Answer = Pick<StatementResult, "outcome" | "data">;

/** A receipt has only a count, so a write whose outcome is learnt from one has no rows. */
const rowsNotKept = "The write has been applied, but its first answer had the only copy of the rows of RETURNING.";

const maxAttempts = 12;
const maxOutages = 4;
const resolveForMs = 30_000;

export interface DriverParts {
  catalog: Channel;
  query: Channel;
  log: Log;
  /** For a service that takes users' SQL. Gives warnings. */
  buildViews?(project: string, builds: ViewBuild[], call: Call): Promise<string[]>;
}

export function createDriver({ catalog, query, log, buildViews }: DriverParts): Driver {
  const planning = createClient(PlanningService, catalog);
  const execution = createClient(ExecutionService, query);
  const reporter = createReporter(planning, log);
  const cancellations = createCancellations(planning);

  async function execute(
    { answer, writes }: PlanStatementResponse,
    { signal, requestId }: Call,
    onUsage: (usage: Usage) => void,
  ): Promise<Answer> {
    if (answer.case !== "sealedPlan") return { outcome: create(OutcomeSchema, answer.value), data: nothing() };
    const request = { sealedPlan: answer.value };
    try {
      return await receive(execution.runPlan({ ...request, wantsUsage: true }, { signal, requestId }), onUsage);
    } catch (error) {
      if (!writes || !(isAnswerLost(error) || hasReason(error, "CANCELLED"))) throw error;
      // Query never reported the write's outcome, and may still be running it.
      const resolving = persist(resolveForMs, isTransportFailure, () => execution.resolveWrite(request, { requestId }));
      const { outcome } = await resolving.catch((cause) => Promise.reject(outcomeUnknown(cause)));
      if (!outcome) throw error;
      return { outcome, data: nothing() };
    }
  }

  /** Adds to the plan's warnings. */
  async function finish(
    plan: PlanStatementResponse,
    run: Omit<RunCommandsRequest, "$typeName">,
    project: string,
    call: Call,
  ) {
    if (plan.hasCommands) {
      const asking = { ...call, signal: undefined };
      const ran = await persist(resolveForMs, isTransportFailure, () => planning.runCommands(run, asking)).catch(
        (error) => {
          // The commit stands, and catalog runs its commands by itself.
          if (plan.answer.case === "sealedPlan") return undefined;
          throw isTransportFailure(error) ? outcomeUnknown(error) : error;
        },
      );
      plan.warnings.push(...(ran?.warnings ?? []));
      plan.builds.push(...(ran?.builds ?? []));
    }
    if (buildViews && plan.builds.length > 0) plan.warnings.push(...(await buildViews(project, plan.builds, call)));
  }

  const driver: Driver = observed({
    async run(request, hangUp) {
      const statementId = request.statementId?.toLowerCase() || crypto.randomUUID();
      const started = performance.now();
      using watch = cancellations.watch(statementId, hangUp.signal);
      const call = { ...hangUp, signal: watch.signal };
      /** Whether catalog has an audit record that awaits an outcome from us. It records its own refusals. */
      let planned = false;
      let outages = 0;
      let failures = 0;
      let pivotValues: string[][] = [];
      let usage: Usage | undefined;
      const count = (more: Usage): void => {
        usage = addUsage(usage, more);
      };
      for (let attempt = 0; ; attempt++) {
        const progress = () => ({
          statementId,
          usage,
          retries: failures,
          durationMs: Math.round(performance.now() - started),
        });
        try {
          if (failures > 1 && pivotValues.length === 0) await backoff(failures - 2, call.signal);
          // Planning isn't cancelled when the caller hangs up, so that no audit record is left without an outcome.
          const plan = await planning.planStatement(
            { ...withPivotValues(request, pivotValues), statementId, attempt },
            { ...call, signal: undefined },
          );
          planned = true;
          if (plan.pivotQuery) {
            pivotValues.push(await readPivotValues(driver.run, request, plan.pivotQuery, call));
            continue;
          }
          const { outcome, data } = await execute(plan, call, count).catch((error) => {
            // The place is one in a translation, or in a macro.
            throw (plan.postgresTypes || plan.rewritten) && error instanceof LakehouseError
              ? error.with({ position: undefined })
              : error;
          });
          await finish(plan, { statementId, attempt }, request.project, call);
          outcome.retries = failures;
          if (plan.returning && !outcome.returning) {
            outcome.truncated = true;
            plan.warnings.push(rowsNotKept);
          }
          reporter.succeeded(progress(), outcome);
          const { warnings, circumstances, postgresTypes } = plan;
          return { statementId, outcome, warnings, circumstances, postgresTypes, data };
        } catch (thrown) {
          const isOutdated = pivotValues.length > 0 && toLakehouseError(thrown).message.includes(pivotValuesChanged);
          pivotValues = [];
          const passing =
            isOutdated ||
            hasReason(thrown, "STALE_PLAN") ||
            (hasReason(thrown, "UNAVAILABLE") && ++outages < maxOutages);
          if (passing && failures + 1 < maxAttempts) {
            failures++;
            retries.add({ reason: toLakehouseError(thrown).reason });
            continue;
          }
          const error = forCaller(thrown, request).with({ statementId });
          if (planned) reporter.failed(progress(), error);
          throw error;
        }
      }
    },
    async rollBack(sessionId, transactionId) {
      const { sealedPlan } = await planning.planRollback({ sessionId, transactionId });
      return (await receive(execution.runPlan({ sealedPlan }))).outcome.sessionVersion ?? 0n;
    },
    stop: () => reporter.stop(),
  });
  return driver;
}

async function* nothing(): AsyncIterable<Uint8Array> {}

/** Reads a small result to its end at once, and leaves the rest of a large one to the caller's pace. */
async function receive(
  stream: AsyncGenerator<RunPlanResponse, void>,
  onUsage?: (usage: Usage) => void,
): Promise<Answer> {
  const { value: first } = await stream.next();
  if (first?.usage) onUsage?.(first.usage);
  const outcome = first?.outcome;
  // A failure follows its usage.
  if (!outcome) await stream.next();
  if (!first || !outcome) throw new Error("Query answered without an outcome.");
  const complete = first.data.length === Number(outcome.sizeBytes);
  if (complete) stream.next().catch(() => {});
  async function* data(head: Uint8Array): AsyncIterable<Uint8Array> {
    try {
      if (head.length > 0) yield head;
      if (!complete) for await (const part of stream) yield part.data;
    } finally {
      if (!complete) await stream.return();
    }
  }
  return { outcome, data: data(first.data) };
}

function forCaller(thrown: unknown, { work }: StatementRequest): LakehouseError {
  if (hasReason(thrown, "STALE_PLAN")) {
    return new LakehouseError("CONFLICT", "Other changes kept getting in before this statement. Nothing was applied.", {
      hint: "Send it again.",
    });
  }
  const error = toLakehouseError(thrown);
  if (!error.position || work?.case !== "sql") return error;
  return error.with({ position: positionIn(work.value.text ?? "", error.position.offset) });
}
