/** Plans a COMMIT: the checks of the tables that the transaction has filled, and what catalog will apply afterwards. */
import { listedChanges, temporarySchema, transactionWrites } from "@lakehouse/ducklake";
import type { CommitWork, PlanStatementRequest } from "@lakehouse/proto/internal";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { foldName } from "@lakehouse/sql";
import { withChecks } from "../decide/checks.ts";
import { classify, textAndParameters } from "../decide/decide.ts";
import { type Asker, nothingToDo } from "../decide/decision.ts";
import { classifyPostgres } from "../decide/postgres-dialect.ts";
import { idempotencyOf } from "../service/idempotency.ts";
import type { Catalog, WorkKind } from "../service/index.ts";
import { isAnswered } from "../service/request-keys.ts";
import type { Idempotency } from "../service/work.ts";
import { type Commanding, stepsOf } from "./commands.ts";
import { refOf } from "./session-context.ts";

export const commitWork: WorkKind<CommitWork> = ({ write }, request, catalog) => ({
  known: { action: "lakehouse.statement.commit", sql: "COMMIT", details: {} },
  prepare(caller) {
    const wrapped = write && (write.dialect === "postgres" ? classifyPostgres : classify)(write);
    const idempotency = idempotencyOf(
      caller,
      request.idempotencyKey,
      wrapped ? textAndParameters(wrapped) : ["COMMIT"],
    );
    return { idempotency, decide: (asker) => decideCommit(catalog, asker, request, idempotency) };
  },
});

async function decideCommit(
  catalog: Catalog,
  { context, caller, expansion }: Asker,
  { session, statementId }: PlanStatementRequest,
  idempotency: Idempotency | undefined,
): Promise<Commanding> {
  if (!session?.transaction || !context.session) {
    // A transaction that had only commands has left no receipt.
    if (idempotency && (await isAnswered(catalog, caller, idempotency.key))) return nothingToDo;
    throw new LakehouseError("NO_TRANSACTION", "There is no transaction to commit.");
  }
  const writes = await transactionWrites(catalog.ledger, refOf(session, context));
  const commandIds = session.transaction.commands.map((command) => command.statementId);
  if (writes.length + commandIds.length === 0) return nothingToDo;

  const steps = await stepsOf(catalog, context, caller, session);
  const rowCounts = new Map<number, number>();
  for (const { statement, changes } of writes) {
    const filled = listedChanges(changes).flatMap(([id, change]) => (/^(inserted|deleted)/.test(change) ? id : []));
    for (const id of new Set(filled)) rowCounts.set(id, (rowCounts.get(id) ?? 0) + statement.rowCount);
  }
  const renamed = steps.flatMap(({ tables }) =>
    tables.flatMap(({ renamedFrom, relation }) => (renamedFrom ? relation.id : [])),
  );
  const tables = [...context.session.own]
    .filter((each) => each.kind === "table")
    .filter(({ schema }) => schema.id !== temporarySchema.id);
  const checked = tables.filter(({ id }) => rowCounts.has(id) || renamed.includes(id));
  expansion.flags.meetsTemplateTokens = checked.some(({ holdsTemplateTokens }) => holdsTemplateTokens);
  const targets = checked.map(({ schema, name }) => ({ schema: foldName(schema.name), table: foldName(name) }));

  const statementIds = await noteWrites(catalog, statementId, [
    ...writes.map(({ statement }) => statement.id),
    ...commandIds,
  ]);
  if (writes.length === 0) return { ...nothingToDo, intent: { steps } };
  const intent = { steps, rowCounts: [...rowCounts], statementIds };
  return { ...withChecks(context, { steps: [], targets }, undefined), intent, commits: true };
}

/** Records which writes this COMMIT is for. Gives one of them for each flow of rows between tables. */
async function noteWrites({ database }: Catalog, commitId: string, ids: string[]): Promise<string[]> {
  const flows = await database.query<{ id: string }>(
    `WITH noted AS (INSERT INTO catalog.transaction_writes SELECT unnest($2::uuid[]), $1 ON CONFLICT DO NOTHING)
     SELECT DISTINCT ON (tables_read, tables_behind, tables_written) statement_id AS id FROM catalog.audit_records
     WHERE statement_id = ANY($2) AND tables_read || tables_behind <> '{}'`,
    [commitId, ids],
  );
  return flows.map(({ id }) => id);
}
