/** The write path: lock, raise the fence, run, commit, and never answer before the outcome is known. */
import { sqlStateOf } from "@lakehouse/database";
import type { Held } from "@lakehouse/ducklake";
import { commitSchemaChange, isLedgerRefusal, newestSnapshot, receiptForKey } from "@lakehouse/ducklake";
import type { AlterSchema, Write } from "@lakehouse/proto/internal";
import {
  attemptOf,
  commitSteps,
  type Ending,
  holdTargets,
  noteOf,
  overtaken,
  receiptOf,
  type Writer,
  type Written,
} from "./commit.ts";
import { type Execution, requireFresh } from "./engines.ts";

export async function runWrite(writer: Writer, execution: Execution, write: Write): Promise<Written> {
  const attempt = attemptOf(execution.plan);
  const only = write.steps[0]?.kind;
  async function underLocks(held: Held): Promise<Ending> {
    const earlier = await receiptForKey(held.ledger, attempt);
    if (earlier) return { seen: earlier };
    if (only?.case === "alterSchema") return alterSchema(writer, execution, only.value, held);
    return commitSteps(writer, execution, write, held);
  }
  const ending = await holdTargets(writer, execution, write, execution.signal, underLocks);
  return { ...(await receiptOf(writer, execution.plan, ending)), returned: ending.returned };
}

async function alterSchema(
  { ledger }: Writer,
  execution: Execution,
  { schema, change }: AlterSchema,
  held: Held,
): Promise<Ending> {
  const project = execution.project.name;
  const { id: snapshotId } = await newestSnapshot(ledger, project);
  await requireFresh(ledger, execution, snapshotId);
  const wanted = change.case === "newName" ? { newName: change.value } : { comment: change.value ?? "" };
  const note = noteOf(held, [{ plan: execution.plan, rowCount: 0 }]);
  return ledger
    .transaction((transaction) => commitSchemaChange(transaction, { project, snapshotId, schema }, wanted, note))
    .then(
      () => ({ seen: { snapshotId, rowCount: 0 } }),
      (error) => ({ failure: sqlStateOf(error) === "23505" || isLedgerRefusal(error.message) ? overtaken() : error }),
    );
}
