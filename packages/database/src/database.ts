/** A pool of Postgres connections. Only a lost connection and unstorable text become errors that a caller may see. */

import { span } from "@lakehouse/runtime";
import { LakehouseError } from "@lakehouse/runtime/errors";
import pg from "pg";
import { connectionOf } from "./connection.ts";

export interface Queryable {
  /** `bigint` columns come back as numbers. Without `values`, the text may hold several statements. */
  query<Row = Record<string, unknown>>(text: string, values?: unknown[]): Promise<Row[]>;
}

export interface Session extends Queryable {
  /** Returns the connection to the pool. With `destroy` it closes it, which releases its locks and ends its waits. */
  release(destroy?: boolean): void;
}

export interface Database extends Queryable {
  /** Inside, use only the connection given: a second one from the pool can deadlock. */
  transaction<T>(work: (transaction: Queryable) => Promise<T>): Promise<T>;
  session(): Promise<Session>;
  close(): Promise<void>;
}

export const { escapeIdentifier, escapeLiteral } = pg;

const types = new pg.TypeOverrides();
types.setTypeParser(pg.types.builtins.INT8, Number);

const statementNames = new Map<string, string>();
let namesGiven = 0;

/** Statements with values are prepared once on each connection. */
function prepared(text: string, values: unknown[]): pg.QueryConfig {
  const name = statementNames.get(text) ?? `s${namesGiven++}`;
  statementNames.set(text, name);
  return { name, text, values };
}

/** Postgres refuses a prepared statement for good once its result has other columns, as `*` has after a migration. */
function isOutdated(error: unknown): boolean {
  return error instanceof pg.DatabaseError && error.code === "0A000" && error.routine === "RevalidateCachedQuery";
}

async function send(client: pg.PoolClient, text: string, values?: unknown[]): Promise<pg.QueryResult> {
  if (!values) return client.query(text);
  const statement = prepared(text, values);
  return client.query(statement).catch((error) => {
    if (!isOutdated(error)) throw error;
    // Under a new name, every connection prepares it afresh.
    if (statementNames.get(text) === statement.name) statementNames.delete(text);
    return client.query(prepared(text, values)).catch((again) => {
      // The refusal has aborted a transaction, which only the caller can begin again.
      throw sqlStateOf(again) === "25P02" ? new Error("The schema was migrated meanwhile.", { cause: error }) : again;
    });
  });
}

export function sqlStateOf(error: unknown): string | undefined {
  return error instanceof pg.DatabaseError ? error.code : undefined;
}

function unreachable(cause: unknown): LakehouseError {
  return new LakehouseError("UNAVAILABLE", "The database can't be reached.", { hint: "Try again in a moment.", cause });
}

function explain(error: unknown): never {
  const state = sqlStateOf(error);
  if (state === "22021" || state === "22P05")
    throw new LakehouseError("INVALID_REQUEST", "Text can't hold a NUL character here.");
  throw state === undefined || /^(08|53|57P|25P03)/.test(state) ? unreachable(error) : error;
}

export const ping = (database: Queryable): Promise<unknown> => database.query("SELECT");

export function openDatabase(url: string, { size = 10, options = "" } = {}): Database {
  const pool = new pg.Pool({
    ...connectionOf(url),
    max: size,
    options,
    types,
    keepAlive: true,
    connectionTimeoutMillis: 30_000,
    idleTimeoutMillis: 60_000,
    // A frozen replica must not keep the others waiting on its row locks.
    idle_in_transaction_session_timeout: 15_000,
  });
  // A connection that breaks fails the query that is on it, or the next one.
  pool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));

  async function session(): Promise<Session> {
    const client = await pool.connect().catch((error) => Promise.reject(unreachable(error)));
    let released = false;
    return {
      async query(text, values) {
        if (released) throw unreachable(new Error("The connection was given up."));
        return (await span("postgres", () => send(client, text, values).catch(explain))).rows;
      },
      release(destroy) {
        if (!released) client.release(destroy);
        released = true;
      },
    };
  }

  async function borrow<T>(work: (connection: Session) => Promise<T>): Promise<T> {
    const connection = await session();
    try {
      return await work(connection);
    } catch (error) {
      if (error instanceof LakehouseError && error.reason === "UNAVAILABLE") connection.release(true);
      throw error;
    } finally {
      connection.release();
    }
  }

  return {
    query: (text, values) => borrow((connection) => connection.query(text, values)),
    transaction: (work) =>
      borrow(async (connection) => {
        await connection.query("BEGIN");
        try {
          const result = await work(connection);
          await connection.query("COMMIT");
          return result;
        } catch (error) {
          await connection.query("ROLLBACK").catch(() => connection.release(true));
          throw error;
        }
      }),
    session,
    close: () => pool.end(),
  };
}
