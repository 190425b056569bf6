/** What a session remembers between statements, and how each command changes that. Pure. */
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { Assignment, TemporaryName } from "./commands.ts";
import { transactionModes, type Variables, variableNamed, withVariable } from "./variables.ts";

/** All that a rollback takes back. */
interface Mark {
  variables: Variables;
  /** The settings that remain after COMMIT: `variables` without the changes of `SET LOCAL`. */
  lasting: Variables;
  /** Of the branch that holds its uncommitted writes and its temporary tables. With 0 it has none. */
  version: bigint;
  /** The temporary tables that were made ON COMMIT DROP. */
  transient?: string[];
  /** The open transaction's statements that wait for its COMMIT, each with the version that it came after. */
  commands?: { statementId: string; version: bigint }[];
}

export interface Transaction {
  id: string;
  /** No BEGIN opened it, so it ends with its batch or its lone statement. */
  implicit: boolean;
  start: Mark;
  savepoints: (Mark & { name: string })[];
  failed?: boolean;
  /** A statement of it has gone to the lake. */
  queried?: boolean;
  /** It has attempted a write, and so may hold locks. */
  wrote?: boolean;
  /** The one that it sees, once that is fixed. */
  snapshotId?: bigint;
}

/** Plain data. A gateway of the next release may read it, so add only optional fields. */
export interface SessionState extends Mark {
  /** What RESET goes back to. */
  first: Variables;
  transaction?: Transaction;
}

/** Every statement runs in a transaction, if only an implicit one. */
export type Open = SessionState & { transaction: Transaction };

const maxSavepoints = 1000;
const maxCommands = 1000;

function markOf({ variables, lasting, version, transient, commands }: Mark): Mark {
  return { variables, lasting, version, transient, commands };
}

export function initialState(first: Variables): SessionState {
  return { first, variables: first, lasting: first, version: 0n };
}

export function withTransaction(state: Open, change: Partial<Transaction>): Open {
  return { ...state, transaction: { ...state.transaction, ...change } };
}

/** Opens an implicit transaction, with the session's default modes, unless one is open. */
export function opened(state: SessionState, id: string): Open {
  if (state.transaction) return state as Open;
  const variables = {
    ...state.variables,
    transaction_isolation: state.variables.default_transaction_isolation ?? "",
    transaction_read_only: state.variables.default_transaction_read_only ?? "",
  };
  return { ...state, variables, transaction: { id, implicit: true, start: markOf(state), savepoints: [] } };
}

export function committed({ first, lasting }: Open, version: bigint): SessionState {
  return { first, variables: lasting, lasting, version };
}

export function rolledBack({ first, transaction }: Open, version: bigint): SessionState {
  return { first, ...transaction.start, version };
}

/** A failed transaction whose writes have been rolled back already, and that waits for its client to end it. */
export function emptied(state: Open, version: bigint): Open {
  const start = { ...state.transaction.start, version };
  return withTransaction({ ...state, version }, { start, failed: true, wrote: false });
}

/** Refuses a statement that can't run now. */
export function admit({ transaction }: SessionState, { kind }: { kind: string }): void {
  if (!transaction?.failed || ["commit", "rollback", "rollbackTo", "empty"].includes(kind)) return;
  throw new LakehouseError("TRANSACTION_FAILED", "The transaction has failed, and takes nothing but a rollback.", {
    hint: "Send ROLLBACK, or ROLLBACK TO a savepoint.",
  });
}

export function requireWritable({ variables }: Open): void {
  if (variables.transaction_read_only === "on") {
    throw new LakehouseError("READ_ONLY_TRANSACTION", "A write can't run in a read-only transaction.");
  }
  if (variables.transaction_isolation === "serializable") {
    throw new LakehouseError("STATEMENT_NOT_ALLOWED", "A SERIALIZABLE transaction can only read.", {
      hint: "Use REPEATABLE READ or READ COMMITTED.",
    });
  }
}

export function seesOneSnapshot({ variables }: Open): boolean {
  return ["repeatable read", "serializable"].includes(variables.transaction_isolation ?? "");
}

export function withSettings(state: Open, assignments: Assignment[], local: boolean): Open {
  const assigned = (old: Variables): Variables =>
    assignments.reduce(
      (variables, [name, value]) => withVariable(variables, name, value ?? state.first[variableNamed(name)] ?? ""),
      old,
    );
  const variables = assigned(state.variables);
  const changes = (name: string): boolean => variables[name] !== state.variables[name];
  const changesMode =
    changes("transaction_isolation") || (changes("transaction_read_only") && variables.transaction_read_only === "off");
  if (changesMode && (state.transaction.queried || state.transaction.savepoints.length > 0)) {
    const message = "An isolation level, or READ WRITE, must be set before a transaction's first query or savepoint.";
    throw new LakehouseError("TRANSACTION_ACTIVE", message);
  }
  return { ...state, variables, lasting: local ? state.lasting : assigned(state.lasting) };
}

export function withTemporaryName(state: Open, { name, from = "", dropsAtCommit }: TemporaryName): Open {
  const { transient = [] } = state;
  const others = transient.filter((each) => each !== name && each !== from);
  return { ...state, transient: dropsAtCommit || transient.includes(from) ? [...others, name] : others };
}

export function withCommand(state: Open, statementId: string): Open {
  const { commands = [], version } = state;
  if (commands.length >= maxCommands)
    throw new LakehouseError("REQUEST_TOO_LARGE", "A transaction has at most 1,000 statements that change governance.");
  return { ...state, commands: [...commands, { statementId, version }] };
}

export function outsideTransaction(what: string): LakehouseError {
  return new LakehouseError("NO_TRANSACTION", `${what} works only inside a transaction.`, {
    hint: "Send BEGIN first.",
  });
}

export function withSavepoint(state: Open, kind: "savepoint" | "release" | "rollbackTo", name: string): Open {
  const { implicit, savepoints } = state.transaction;
  if (implicit) throw outsideTransaction("A savepoint");
  if (kind === "savepoint") {
    if (savepoints.length >= maxSavepoints) {
      throw new LakehouseError("REQUEST_TOO_LARGE", "A transaction has at most 1,000 savepoints.");
    }
    return withTransaction(state, { savepoints: [...savepoints, { name, ...markOf(state) }] });
  }
  const index = savepoints.findLastIndex((each) => each.name === name);
  const savepoint = savepoints[index];
  if (!savepoint) throw new LakehouseError("SAVEPOINT_NOT_FOUND", `There is no savepoint "${name}".`);
  if (kind === "release") return withTransaction(state, { savepoints: savepoints.slice(0, index) });
  const restored = { ...state, ...markOf(savepoint) };
  return withTransaction(restored, { savepoints: savepoints.slice(0, index + 1), failed: false });
}

export function modesOf({ variables }: Open): Assignment[] {
  return transactionModes.map((name) => [name, variables[name]]);
}
