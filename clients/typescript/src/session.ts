/** Sessions and transactions. */
import { SessionService } from "@lakehouse/proto/v1";
import type { Connection } from "./connection.ts";
import { type QueryOptions, type QueryResult, query } from "./query.ts";
import { createServiceClient } from "./service-client.ts";

export interface SessionOptions {
  /** `lake` by default. */
  project?: string;
  /** For each of its statements that has none of its own. */
  label?: string;
}

export interface TransactionOptions {
  isolation?: "read committed" | "repeatable read" | "serializable";
  readOnly?: boolean;
  /** For its COMMIT. Of the transactions that have one key, only the first to commit is applied. */
  idempotencyKey?: string;
}

export interface Transaction {
  /** Statements that are sent together run one after the other. */
  query(sql: string, options?: QueryOptions): Promise<QueryResult>;
  /** If `work` throws, its changes are taken back, and the transaction can go on. */
  savepoint<T>(work: () => Promise<T>): Promise<T>;
}

export interface Session extends Pick<Transaction, "query">, AsyncDisposable {
  id: string;
  /** Commits when `work` resolves, and rolls back if it throws. */
  transaction<T>(work: (transaction: Transaction) => Promise<T>, options?: TransactionOptions): Promise<T>;
  /** Rolls back what is open, and drops the temporary tables. It never fails: an idle session ends by itself. */
  close(): Promise<void>;
}

export async function openSession(connection: Connection, { project, label }: SessionOptions = {}): Promise<Session> {
  const sessions = createServiceClient(SessionService, connection);
  const id = (await sessions.createSession({ project })).session?.id ?? "";
  let queue: Promise<unknown> = Promise.resolve();
  let inTransaction = false;

  function send(sql: string, options?: QueryOptions): Promise<QueryResult> {
    const result = queue.then(() => query(connection, sql, { label, ...options, sessionId: id }));
    queue = result.catch(() => {});
    return result;
  }

  /** If the rollback fails too, the session is closed, so that no later COMMIT can apply half of `work`. */
  async function undoing<T>(work: () => Promise<T>, ...rollback: string[]): Promise<T> {
    try {
      return await work();
    } catch (error) {
      for (const sql of rollback) await send(sql).catch(close);
      throw error;
    }
  }

  async function savepoint<T>(work: () => Promise<T>): Promise<T> {
    await send("SAVEPOINT nested");
    const released = (): Promise<T> => work().then((result) => send("RELEASE nested").then(() => result));
    return undoing(released, "ROLLBACK TO nested", "RELEASE nested");
  }

  async function close(): Promise<void> {
    await sessions.deleteSession({ id }).catch(() => {});
  }

  return {
    id,
    query: send,
    async transaction(work, { isolation, readOnly, idempotencyKey } = {}) {
      if (inTransaction) throw new Error("The session is in a transaction already. Use its savepoint().");
      inTransaction = true;
      return undoing(async () => {
        await send(["BEGIN", isolation && `ISOLATION LEVEL ${isolation}`, readOnly ? "READ ONLY" : ""].join(" "));
        const result = await work({ query: send, savepoint });
        await send("COMMIT", { idempotencyKey });
        return result;
      }, "ROLLBACK").finally(() => {
        inTransaction = false;
      });
    },
    close,
    [Symbol.asyncDispose]: close,
  };
}

/** Runs one transaction, in a session of its own. */
export async function inTransaction<T>(
  connection: Connection,
  work: (transaction: Transaction) => Promise<T>,
  options?: SessionOptions & TransactionOptions,
): Promise<T> {
  const session = await openSession(connection, options);
  return session.transaction(work, options).finally(session.close);
}
