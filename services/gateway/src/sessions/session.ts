/**
 * Runs a session's statements, whichever protocol brings them. It holds nothing but its state: uncommitted writes and
 * temporary tables lie in a branch in Postgres, where any query replica finds them.
 */
import { randomUUID } from "node:crypto";
import type { MessageInitShape } from "@bufbuild/protobuf";
import type { SqlWorkSchema } from "@lakehouse/proto/internal";
import type { Call } from "@lakehouse/rpc";
import { persist } from "@lakehouse/runtime";
import { hasReason, LakehouseError } from "@lakehouse/runtime/errors";
import { quoteName } from "@lakehouse/sql";
import type { Driver, StatementRequest, StatementResult } from "@lakehouse/statements";
import type { Assignment, LakeCommand, SessionCommand } from "./commands.ts";
import * as states from "./state.ts";
import { labelOf } from "./variables.ts";

/** Which statement it is, what it is for, and how a repeat of it is known. */
export type Naming = Pick<StatementRequest, "statementId" | "idempotencyKey" | "label">;

/** A transaction that only wraps one write is known by that write. */
type CommitNaming = Naming & { write?: MessageInitShape<typeof SqlWorkSchema> };

type Ending = Extract<SessionCommand, { chain: boolean }>;

export interface Performed {
  tag: string;
  warning?: string;
  /** Of a COMMIT that had writes. */
  result?: StatementResult;
}

const retryRollbackForMs = 60_000;

/** After any error, whether or not one of its methods threw it, call `fail`. */
export class Session {
  readonly id: string;
  readonly project: string;
  /** A COPY is taking rows from its client, and holds a slot of ingest's meanwhile. */
  isReceivingRows = false;
  readonly #driver: Driver;
  #state: states.SessionState;

  constructor(driver: Driver, id: string, project: string, state: states.SessionState) {
    this.#driver = driver;
    this.id = id;
    this.project = project;
    this.#state = state;
  }

  get state(): states.SessionState {
    return this.#state;
  }

  get hasBranch(): boolean {
    return this.#state.version !== 0n || this.#state.transaction?.wrote === true;
  }

  /** Starts a statement, or refuses it. Without BEGIN, it joins the implicit transaction of its batch. */
  admit(command: { kind: string }): states.Open {
    states.admit(this.#state, command);
    const state = states.opened(this.#state, randomUUID());
    this.#state = state;
    return state;
  }

  /** Runs a read or a write. If a write is the `last` of its batch, an implicit transaction commits with it. */
  async run(command: LakeCommand, request: StatementRequest, call: Call, last: boolean): Promise<StatementResult> {
    const state = this.admit(command);
    if (command.kind === "read") return this.#send(states.withTransaction(state, { queried: true }), request, call);
    states.requireWritable(state);
    const { implicit, snapshotId } = state.transaction;
    const commits = last && implicit;
    const isPlain = !this.hasBranch && !command.temporary && snapshotId === undefined;
    if (commits && (isPlain || (command.alone && !state.transaction.wrote))) {
      return this.#drive({ ...request, session: { id: this.id } }, call);
    }
    const written = await this.#send(states.withTransaction(state, { queried: true, wrote: true }), request, call);
    // With IF NOT EXISTS it may have made nothing, and then there is no new version.
    if (command.names && written.outcome.sessionVersion !== undefined)
      this.#state = states.withTemporaryName(this.admit(command), command.names);
    // One that also drops a table is among the branch's writes.
    if (command.waits && written.outcome.sessionVersion === undefined)
      this.#state = states.withCommand(this.admit(command), written.statementId);
    if (!commits) return written;
    const { idempotencyKey, label, work } = request;
    const write = idempotencyKey && work?.case === "sql" ? work.value : undefined;
    const commit = await this.#commit(this.admit(command), { idempotencyKey, label, write }, call).catch(
      async (error) => {
        // Its RETURNING rows may hold a stream from query open.
        await Array.fromAsync(written.data).catch(() => {});
        throw error;
      },
    );
    if (commit) written.outcome.snapshotId = commit.outcome.snapshotId;
    return { ...written, warnings: [...written.warnings, ...(commit?.warnings ?? [])] };
  }

  /** For what reads no table's rows, such as finding a statement's columns. It fixes no snapshot. */
  describe(request: StatementRequest, call: Call): Promise<StatementResult> {
    return this.#drive({ ...request, session: this.#context(this.admit({ kind: "read" })) }, call);
  }

  async perform(command: SessionCommand, naming: Naming, call: Call, last: boolean): Promise<Performed> {
    const state = this.admit(command);
    const { implicit } = state.transaction;
    switch (command.kind) {
      case "set":
        if (command.local && implicit && last) throw states.outsideTransaction("SET LOCAL or SET TRANSACTION");
        this.set(command.assignments, command.local);
        return { tag: command.tag };
      case "begin":
        this.#state = states.withTransaction(states.withSettings(state, command.modes, true), { implicit: false });
        return { tag: "BEGIN", warning: implicit ? undefined : "A transaction is already open." };
      case "commit":
      case "rollback":
        return this.#end(state, command, naming, call);
      case "discard":
        await this.#discard(state, command.all);
        return { tag: command.all ? "DISCARD ALL" : "DISCARD TEMP" };
      default:
        this.#state = states.withSavepoint(state, command.kind, command.name);
        return { tag: command.kind === "rollbackTo" ? "ROLLBACK" : command.kind.toUpperCase() };
    }
  }

  /** With `local`, until the transaction ends. */
  set(assignments: Assignment[], local: boolean): void {
    this.#state = states.withSettings(this.admit({ kind: "set" }), assignments, local);
  }

  /** Commits the batch's implicit transaction, if it has one. */
  async endBatch(call: Call): Promise<void> {
    if (this.#state.transaction?.implicit) await this.#commit(this.#state as states.Open, {}, call);
  }

  /** As in Postgres, an error frees the transaction's locks at once, unless a savepoint can still save it. */
  async fail(): Promise<void> {
    if (!this.#state.transaction) return;
    const state = this.#state as states.Open;
    const { implicit, savepoints, wrote } = state.transaction;
    if (implicit) return this.#rollBack(state);
    this.#state = states.withTransaction(state, { failed: true });
    if (wrote && savepoints.length === 0) this.#state = states.emptied(state, await this.#undo(state));
  }

  /** The outcome of an earlier COMMIT with this key. Fails with NO_TRANSACTION if there was none. */
  findCommit(naming: Naming, call: Call): Promise<StatementResult> {
    return this.#drive(this.#commitRequest(naming, { id: this.id }), call);
  }

  /** Drops all that it holds: its transaction's writes and locks, and its temporary tables. */
  async dropBranch(): Promise<void> {
    if (this.hasBranch) await this.#driver.rollBack(this.id);
    this.#state = { ...this.#state, version: 0n, transaction: undefined, commands: undefined };
  }

  #drive(request: StatementRequest, call: Call): Promise<StatementResult> {
    return this.#driver.run({ ...request, label: request.label || labelOf(this.#state.variables) }, call);
  }

  #context(state: states.Open): StatementRequest["session"] {
    const { id, implicit, wrote, snapshotId } = state.transaction;
    const repeatableRead = states.seesOneSnapshot(state);
    const { commands } = state;
    const transaction = wrote || repeatableRead || !implicit ? { id, snapshotId, repeatableRead, commands } : undefined;
    return { id: this.id, version: state.version, transaction };
  }

  #commitRequest({ write, ...naming }: CommitNaming, session: StatementRequest["session"]): StatementRequest {
    return { ...naming, project: this.project, work: { case: "commit", value: { write } }, session };
  }

  async #send(state: states.Open, request: StatementRequest, call: Call): Promise<StatementResult> {
    this.#state = state;
    const result = await this.#drive({ ...request, session: this.#context(state) }, call);
    const { sessionVersion, snapshotId } = result.outcome;
    if (sessionVersion === undefined && !states.seesOneSnapshot(state)) return result;
    const written = { ...state, version: sessionVersion ?? state.version };
    this.#state = states.withTransaction(written, { snapshotId: state.transaction.snapshotId ?? snapshotId });
    return result;
  }

  async #end(state: states.Open, command: Ending, naming: Naming, call: Call): Promise<Performed> {
    const { implicit, failed } = state.transaction;
    if (command.chain && implicit) throw states.outsideTransaction("AND CHAIN");
    const commits = command.kind === "commit" && !failed;
    const result = commits ? await this.#commit(state, naming, call) : await this.#rollBack(state);
    if (command.chain) await this.perform({ kind: "begin", modes: states.modesOf(state) }, {}, call, false);
    return { tag: commits ? "COMMIT" : "ROLLBACK", result, warning: implicit ? "No transaction was open." : undefined };
  }

  /** The transaction ends even if this fails. */
  async #commit(state: states.Open, naming: CommitNaming, call: Call): Promise<StatementResult | undefined> {
    if (!state.transaction.wrote) {
      this.#state = states.committed(state, state.version);
      return undefined;
    }
    const result = await this.#dropTransient(state, call)
      .then((ready) => this.#drive(this.#commitRequest(naming, this.#context(ready)), call))
      .catch(async (error) => {
        await this.#rollBack(state);
        throw error;
      });
    // An outcome that comes from a receipt says nothing of the branch.
    this.#state = states.committed(state, result.outcome.sessionVersion ?? (await this.#release(state)));
    return result;
  }

  async #dropTransient(open: states.Open, call: Call): Promise<states.Open> {
    let state = open;
    for (const name of open.transient ?? []) {
      const text = `DROP TABLE IF EXISTS ${quoteName("pg_temp", name)}`;
      await this.#send(state, { project: this.project, work: { case: "sql", value: { text } } }, call);
      state = this.#state as states.Open;
    }
    return state;
  }

  async #rollBack(state: states.Open): Promise<undefined> {
    const { wrote, start } = state.transaction;
    this.#state = states.rolledBack(state, wrote ? await this.#undo(state) : start.version);
  }

  /**
   * If the branch is gone with its temporary tables, this keeps the old version, and so the next statement fails with
   * SESSION_ENDED. With version 0, a name that a temporary table had shadowed would silently mean the lake's table.
   */
  async #undo(state: states.Open): Promise<bigint> {
    return (await this.#release(state)) || state.transaction.start.version;
  }

  /** Frees what the transaction holds, and gives the version to go on with. It never fails. */
  #release({ transaction }: states.Open): Promise<bigint> {
    const release = (): Promise<bigint> => this.#driver.rollBack(this.id, transaction.id);
    return release().catch(() => {
      // If this fails too, the locks lapse by themselves.
      persist(retryRollbackForMs, (error) => hasReason(error, "UNAVAILABLE"), release).catch(() => {});
      return transaction.start.version;
    });
  }

  async #discard({ transaction, first, lasting }: states.Open, all: boolean): Promise<void> {
    if (!transaction.implicit || transaction.wrote) {
      throw new LakehouseError("TRANSACTION_ACTIVE", "DISCARD can't run inside a transaction.");
    }
    await this.dropBranch();
    this.#state = { ...states.initialState(all ? first : lasting), first };
  }
}
