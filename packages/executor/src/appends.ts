/**
 * Lets small appends that are waiting for one table share a file and a commit. Each first runs by itself into a
 * temporary table, so that a bad one fails alone, also for a constraint, and each has its own receipt.
 */
import { addAbortListener } from "node:events";
import { type Held, type Receipt, receiptsOf } from "@lakehouse/ducklake";
import { appendedRows, unpackValues } from "@lakehouse/plans";
import type { Write } from "@lakehouse/proto/internal";
import { admit } from "./admission.ts";
import {
  attemptOf,
  commit,
  commitSteps,
  type Ending,
  holdTargets,
  overtaken,
  receiptOf,
  type Writer,
} from "./commit.ts";
import type { Checkout, Execution, Transaction } from "./engines.ts";
import { withStandIns } from "./exact/tries.ts";
import { changeExactly } from "./exact/values.ts";
import { runGuarded, tableName } from "./guarded-sql.ts";
import { checkBoundPlan } from "./plan-check.ts";
import { namingTarget, stagedRows } from "./staging.ts";

interface Waiting extends PromiseWithResolvers<Receipt> {
  execution: Execution;
  write: Write;
}

const maxBatch = 256;

/** For a write that has an `append`. */
export function createAppender(writer: Writer): (execution: Execution, write: Write) => Promise<Receipt> {
  const queues = new Map<string, Set<Waiting>>();

  return async (execution, write) => {
    const [target] = write.targets;
    const key = JSON.stringify([execution.project.name, target?.schema, target?.table, write.append?.columns]);
    const queue = queues.get(key) ?? new Set();
    const own: Waiting = { execution, write, ...Promise.withResolvers<Receipt>() };
    queues.set(key, queue.add(own));
    // The append waits for the table's lock like any write, but stops once an earlier holder's batch has settled it.
    const leave = new AbortController();
    own.promise.finally(() => leave.abort()).catch(() => {});
    using _ = addAbortListener(execution.signal, () => queue.delete(own) && own.reject(execution.signal.reason));

    let batch: Waiting[] = [];
    try {
      const endings = await holdTargets(writer, execution, write, leave.signal, (held) => {
        batch = queue.has(own) ? [...queue].slice(0, maxBatch) : [];
        for (const taken of batch) queue.delete(taken);
        return appendAll(writer, batch, held);
      });
      await answer(writer, endings);
    } catch (error) {
      for (const taken of batch) taken.reject(error);
      if (queue.delete(own)) own.reject(error);
    }
    if (queue.size === 0 && queues.get(key) === queue) queues.delete(key);
    return await own.promise;
  };
}

/** Settles each append of a batch. One query fetches the receipts of all that committed. */
async function answer(writer: Writer, endings: [Waiting, Ending][]): Promise<void> {
  const attempts = endings.map(([{ execution }]) => attemptOf(execution.plan));
  const landed = endings.length > 1 ? await receiptsOf(writer.ledger, attempts).catch(() => undefined) : undefined;
  for (const [{ execution, resolve, reject }, ending] of endings) {
    const receipt = landed?.get(execution.plan.statementId);
    if (receipt) resolve(receipt);
    else receiptOf(writer, execution.plan, ending).then(resolve, reject);
  }
}

/** Commits a batch. Rejects each append whose own rows fail, and gives the commit's apparent ending for the others. */
async function appendAll(writer: Writer, batch: Waiting[], held: Held): Promise<[Waiting, Ending][]> {
  const [first] = batch;
  if (!first) return [];
  if (batch.length === 1) return [[first, await commitSteps(writer, first.execution, first.write, held)]];

  // If the oldest plan isn't stale, none is. The batch has its own signal, so one caller can't cancel the others.
  const oldest = batch.reduce((a, b) => (b.execution.plan.snapshotId < a.execution.plan.snapshotId ? b : a));
  const signal = AbortSignal.timeout(oldest.execution.plan.timeLimitMs);
  const execution = { ...oldest.execution, signal, admitted: true };
  return writer.engines.borrow(execution, "write", async (checkout) => {
    const { staged, refused } = await admit(writer.engines, checkout, oldest.write, await stage(checkout, batch));
    const refusals = refused.map(([each, failure]): [Waiting, Ending] => [each, { failure }]);
    if (staged.length === 0) return refusals;
    const sql = `INSERT INTO ${tableName(execution, first.write.targets[0])} FROM ${stagedRows}`;
    const insert = async (transaction: Transaction): Promise<[Waiting, Ending][]> => {
      const statements = staged.map(([{ execution: each }, rowCount]) => ({ plan: each.plan, rowCount }));
      const failure = await commit(transaction, held, { plainValues: true }, async () => {
        await changeExactly({ ...transaction, parameters: {} }, sql);
        if (staged.some(([each]) => each.execution.signal.aborted)) throw overtaken();
        return statements;
      });
      const endings = staged.map(([each, rowCount]): [Waiting, Ending] => [
        each,
        failure ?? { seen: { snapshotId: transaction.snapshotId, rowCount } },
      ]);
      // An append may have been refused for the key of one that has now not landed.
      return [...endings, ...(failure ? refused.map(([each]): [Waiting, Ending] => [each, failure]) : refusals)];
    };
    return withStandIns(checkout, (tried) => writer.engines.inTransaction(tried, insert));
  });
}

/** Runs each append into the temporary table. It uses no transaction, in which one's error would undo the others. */
async function stage(checkout: Checkout, batch: Waiting[]): Promise<[Waiting, rowCount: number][]> {
  const { engine, signal } = checkout;
  await engine.query(`CREATE OR REPLACE TEMP TABLE ${stagedRows} (${batch[0]?.write.append?.columns})`);
  const staged: [Waiting, number][] = [];
  for (const each of batch) {
    const { sql = { text: "", spans: [] } } = each.write.append ?? {};
    const parameters = unpackValues(each.execution.plan.parameters);
    try {
      each.execution.signal.throwIfAborted();
      const [catalog, schema, table] = appendedRows;
      const only = { targets: [{ schema, table }], sources: [], stagedKey: "", plainValues: true };
      await checkBoundPlan({ ...checkout, parameters }, only, sql, catalog);
      const change = (text: string) => engine.ask("change", { sql: text, parameters }, signal);
      staged.push([each, await runGuarded(["", sql, ""], change)]);
    } catch (error) {
      if (!engine.fit) throw error;
      each.reject(namingTarget(error, each.write));
    }
  }
  return staged;
}
