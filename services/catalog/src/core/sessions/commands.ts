/**
 * Plans what a statement does to governance. By itself, its commands are run at once. In a transaction they wait for the
 * COMMIT, and are rehearsed: run after the transaction's earlier steps, in a Postgres transaction that is rolled back.
 */
import type { SessionContext } from "@lakehouse/proto/internal";
import type { Call } from "@lakehouse/rpc";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { foldName } from "@lakehouse/sql";
import type { Intent } from "../audit/records.ts";
import type { Effects } from "../commits/parts.ts";
import { hasCommands, noDifferences, type Step, type TransactionIntent } from "../commits/transactions.ts";
import type { WriteDecision } from "../decide/decision.ts";
import { findProject } from "../governance/access.ts";
import type { Principal } from "../governance/state.ts";
import type { ProjectContext } from "../guard/context.ts";
import type { Change } from "../service/commands.ts";
import { runOrTry } from "../service/dry-runs.ts";
import type { Catalog } from "../service/index.ts";
import type { Idempotency } from "../service/work.ts";
import { branchOf, refOf } from "./session-context.ts";

interface Planning {
  catalog: Catalog;
  call: Call;
  context: ProjectContext;
  caller: Principal;
  session: SessionContext | undefined;
  idempotency: Idempotency | undefined;
}

export type Commanding = WriteDecision & { intent?: TransactionIntent };

export async function planCommands(planning: Planning, decision: Commanding): Promise<Commanding> {
  const { catalog, context, caller, session, idempotency } = planning;
  const { intent = {}, warnings = [] } = decision;
  const own = intent.steps ?? [{ ...noDifferences, intent }];
  const waits = session?.transaction && !intent.steps;
  if (!waits && decision.steps.length === 0 && !decision.commits)
    return { ...decision, intent: { policyText: intent.policyText, steps: own, direct: { idempotency } } };
  if (!waits) return { ...decision, builds: buildsOf(await rehearse(planning, own)) };

  // Few commands depend on the earlier ones, and rehearsing all of them each time would take quadratic time.
  const earlier = await stepsOf(catalog, context, caller, session);
  const defining = earlier.filter((step) => !step.intent.commands || step.tables.length > 0);
  const effects = await rehearse(planning, [...defining, ...own]).catch(() => undefined);
  const isSettled = defining.length === earlier.length || effects?.at(-1)?.warnings.length === 0;
  const last = ((isSettled && effects) || (await rehearse(planning, [...earlier, ...own]))).at(-1);
  return { ...decision, warnings: [...warnings, ...(last?.warnings ?? [])] };
}

/** What the driver has to do once the plan has run. */
export function commandsPart({ intent, builds }: Commanding, inTransaction: boolean) {
  if (inTransaction && builds?.some(({ requested }) => requested)) {
    throw new LakehouseError("TRANSACTION_ACTIVE", "REFRESH MATERIALIZED VIEW can't run inside a transaction.", {
      hint: "Commit first, and send it by itself.",
    });
  }
  return { hasCommands: hasCommands(intent) && (!inTransaction || !!intent?.steps), builds };
}

export function buildsOf(effects: Effects[]): { schema: string; name: string }[] {
  return effects.flatMap(({ builds }) => builds.map(({ schema, name }) => ({ schema: foldName(schema.name), name })));
}

export function applySteps({ catalog, governance, caller, transaction }: Change, project: string, steps: Step[]) {
  return catalog.commits.applySteps(transaction, findProject(governance, caller, project), steps);
}

function rehearse({ catalog, call, context }: Planning, steps: Step[]): Promise<Effects[]> {
  const { name: project } = context.project;
  const run = (change: Change): Promise<Effects[]> => applySteps(change, project, steps);
  return runOrTry(catalog, { ...call, idempotencyKey: undefined }, run, { project, dryRun: true });
}

/** All that the open transaction has done to definitions and governance, in order. */
export async function stepsOf(catalog: Catalog, context: ProjectContext, caller: Principal, session: SessionContext) {
  const { steps } = await branchOf(catalog, context.session?.committed ?? context, caller, refOf(session, context));
  const { id, commands = [] } = session.transaction ?? {};
  if (commands.length === 0) return steps;
  const records = await catalog.database.query<{ id: string; intent: Intent | null }>(
    `SELECT DISTINCT ON (statement_id) statement_id AS id, intent FROM catalog.audit_records
     WHERE statement_id = ANY($1) AND principal_id = $2 AND details ->> 'transactionId' = $3 ORDER BY statement_id, attempt DESC`,
    [commands.map(({ statementId }) => statementId), caller.id, id],
  );
  if (records.length < commands.length)
    throw new LakehouseError("CONFLICT", "A failover has lost some of this transaction's statements.", {
      hint: "Roll back, and run the transaction again.",
    });
  const intents = new Map(records.map((record) => [record.id, { commands: record.intent?.commands }]));
  const waiting = commands.map(
    ({ statementId, version }): Step => ({
      ...noDifferences,
      intent: intents.get(statementId) ?? {},
      version: Number(version),
    }),
  );
  // The sort is stable, so a command stays behind the write whose version it has.
  return [...steps, ...waiting].sort((a, b) => (a.version ?? 0) - (b.version ?? 0));
}
