/** The second half of a statement that has commands. Planning has recorded them, and this runs them, at most once. */
import type { MessageInitShape } from "@bufbuild/protobuf";
import type { RunCommandsRequest, RunCommandsResponseSchema } from "@lakehouse/proto/internal";
import type { Call } from "@lakehouse/rpc";
import { LakehouseError, toLakehouseError } from "@lakehouse/runtime/errors";
import { failureWarnings } from "../commits/failed-commands.ts";
import type { TransactionIntent } from "../commits/transactions.ts";
import { type Change, runCommand } from "../service/commands.ts";
import { type Catalog, signedIn } from "../service/index.ts";
import { applySteps, buildsOf } from "../sessions/commands.ts";

type Answer = MessageInitShape<typeof RunCommandsResponseSchema>;

const insertOutcome = `INSERT INTO catalog.statement_outcomes (statement_id, state, retries, duration_ms, error_reason, error_message)
  VALUES ($1, $2, $3, greatest(extract(epoch FROM clock_timestamp() - $4) * 1000, 0), $5, $6) ON CONFLICT DO NOTHING RETURNING state`;

export async function runCommands(
  catalog: Catalog,
  { statementId, attempt }: RunCommandsRequest,
  call: Call,
): Promise<Answer> {
  const { caller } = await signedIn(catalog, call);
  const [record] = await catalog.database.query<{ id: number; time: Date; project: string; intent: TransactionIntent }>(
    "SELECT id, time, project, intent FROM catalog.audit_records WHERE (statement_id, attempt, principal_id) = ($1, $2, $3)",
    [statementId, attempt, caller.id],
  );
  if (!record) throw new LakehouseError("STALE_PLAN", "A failover has lost the statement's record.");
  const { project, time } = record;
  const { direct, steps = [] } = record.intent;
  if (!direct) {
    await catalog.commits.apply(project);
    return { warnings: await failureWarnings(catalog.database, record.id, statementId) };
  }

  async function run(change: Change): Promise<Answer> {
    const isFirst = await change.transaction.query(insertOutcome, [statementId, "succeeded", attempt, time, "", ""]);
    if (isFirst.length === 0) return repeated(change, statementId);
    const effects = await applySteps(change, project, steps);
    // In a transaction, each statement has given its own warnings already.
    return { warnings: steps[0]?.version === undefined ? effects[0]?.warnings : [], builds: buildsOf(effects) };
  }
  const { key, fingerprint } = direct.idempotency ?? {};
  return runCommand(catalog, { ...call, idempotencyKey: key }, run, { project, fingerprint }).catch(async (thrown) => {
    const { httpStatus, reason, message } = toLakehouseError(thrown);
    if (httpStatus < 429 && reason !== "STALE_PLAN")
      await catalog.database.query(insertOutcome, [statementId, "refused", attempt, time, reason, message]);
    throw thrown;
  });
}

/** The first answer was lost. */
async function repeated({ transaction }: Change, statementId: string): Promise<Answer> {
  const [outcome] = await transaction.query<{
    state: string;
    error_reason: LakehouseError["reason"];
    error_message: string;
  }>("SELECT state, error_reason, error_message FROM catalog.statement_outcomes WHERE statement_id = $1", [
    statementId,
  ]);
  if (outcome && outcome.state !== "succeeded") throw new LakehouseError(outcome.error_reason, outcome.error_message);
  return {};
}
