/**
 * A connection's settings and its transaction block. Every statement autocommits, so ROLLBACK undoes only settings,
 * and raises an error if it would have to undo a write.
 */
import type { Assignment, Command, SessionCommand } from "./commands.ts";
import { type Variables, variableNamed, withVariable, writesInTransactions } from "./variables.ts";
import { WireError } from "./wire-error.ts";

interface State {
  variables: Variables;
  /** The settings that remain after COMMIT: `variables` without the changes of `SET LOCAL`. */
  lasting: Variables;
  writes: number;
}

export class Session {
  /** Idle, in a block, or in one that has failed. */
  status: "I" | "T" | "E" = "I";
  readonly #first: Variables;
  #state: State;
  /** The block's start, and then its savepoints. */
  #marks: { name?: string; state: State }[] = [];

  constructor(first: Variables) {
    this.#first = first;
    this.#state = { variables: first, lasting: first, writes: 0 };
  }

  get variables(): Variables {
    return this.#state.variables;
  }

  /** How many writes the connection has made. */
  get writes(): number {
    return this.#state.writes;
  }

  /** Refuses a statement that can't run now. */
  admit({ kind }: Command): void {
    if (this.status === "E" && !["commit", "rollback", "rollbackTo", "empty"].includes(kind)) {
      throw new WireError("25P02", "The transaction block has failed, and takes nothing until it ends.");
    }
    if (kind !== "write") return;
    if (this.variables[this.status === "I" ? "default_transaction_read_only" : "transaction_read_only"] === "on") {
      throw new WireError("25006", "A write can't run in a read-only transaction.");
    }
    if (this.status === "T" && this.variables[writesInTransactions] !== "on") {
      throw new WireError(
        "25001",
        "Each statement commits by itself, so a write can't run inside a transaction block.",
        `Turn autocommit on. Or SET ${writesInTransactions} = on, and writes will commit at once, even in a block.`,
      );
    }
  }

  wrote(): void {
    this.#state = { ...this.#state, writes: this.#state.writes + 1 };
  }

  failed(): void {
    if (this.status === "T") this.status = "E";
  }

  discard(): void {
    if (this.status !== "I") throw new WireError("25001", "DISCARD ALL can't run inside a transaction block.");
    this.#state = { ...this.#state, variables: this.#first, lasting: this.#first };
  }

  /** Gives the command's tag. */
  perform(command: Exclude<SessionCommand, { kind: "show" }>): string {
    switch (command.kind) {
      case "set":
        this.#set(command.assignments, command.local);
        return command.tag;
      case "begin":
        if (this.status === "I") this.#begin(command.assignments);
        return "BEGIN";
      case "commit":
      case "rollback": {
        const undoes = command.kind === "rollback" || this.status === "E";
        const [start] = this.#marks.splice(0);
        this.status = "I";
        if (undoes && start) this.#undoTo({ ...start.state, variables: start.state.lasting });
        this.#state = { ...this.#state, variables: this.#state.lasting };
        return undoes ? "ROLLBACK" : "COMMIT";
      }
      default:
        return this.#savepoint(command.kind, command.name);
    }
  }

  #begin(modes: Assignment[]): void {
    const readOnly: Assignment = ["transaction_read_only", this.variables.default_transaction_read_only];
    const variables = this.#with(this.variables, [readOnly, ...modes]);
    this.#marks = [{ state: this.#state }];
    this.#state = { ...this.#state, variables };
    this.status = "T";
  }

  #with(old: Variables, assignments: Assignment[]): Variables {
    return assignments.reduce(
      (variables, [name, value]) => withVariable(variables, name, value ?? this.#first[variableNamed(name)] ?? ""),
      old,
    );
  }

  #set(assignments: Assignment[], local: boolean): void {
    if (local) this.#requireBlock("SET LOCAL or SET TRANSACTION");
    const { variables, lasting, writes } = this.#state;
    this.#state = {
      variables: this.#with(variables, assignments),
      lasting: local ? lasting : this.#with(lasting, assignments),
      writes,
    };
  }

  #requireBlock(what: string): void {
    if (this.status === "I") throw new WireError("25P01", `${what} works only inside a transaction block.`);
  }

  #savepoint(kind: "savepoint" | "release" | "rollbackTo", name: string): string {
    this.#requireBlock("A savepoint");
    if (kind === "savepoint") {
      if (this.#marks.length > 1000) throw new WireError("54000", "A block has at most 1,000 savepoints.");
      this.#marks.push({ name, state: this.#state });
      return "SAVEPOINT";
    }
    const index = this.#marks.findLastIndex((mark) => mark.name === name);
    const mark = this.#marks[index];
    if (!mark) throw new WireError("3B001", `There is no savepoint "${name}".`);
    this.#marks.length = kind === "release" ? index : index + 1;
    if (kind === "release") return "RELEASE";
    this.status = "T";
    this.#undoTo(mark.state);
    return "ROLLBACK";
  }

  #undoTo(earlier: State): void {
    const { writes } = this.#state;
    this.#state = { ...earlier, writes };
    if (writes === earlier.writes) return;
    throw new WireError(
      "0A000",
      `Nothing was rolled back: ${writes - earlier.writes} of this block's writes had already committed.`,
      "RESTORE TABLE brings back an earlier version.",
    );
  }
}
