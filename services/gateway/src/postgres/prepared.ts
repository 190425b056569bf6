/** A connection's prepared statements. The protocol's Parse and SQL's PREPARE share their names, as in Postgres. */
import { statementsIn } from "../sessions/commands.ts";
import type { WireColumn } from "./backend.ts";
import { type Placeholders, placeholdersIn } from "./parameters.ts";
import { type WireCommand, wireCommandOf } from "./wire-commands.ts";
import { WireError } from "./wire-error.ts";

export interface Prepared {
  /** For a DECLARE, its query. */
  sql: string;
  command: WireCommand;
  placeholders: Placeholders;
  /** The columns that the client was last told of, by which it will read the rows. */
  promised?: WireColumn[];
}

const limits = { statements: 10_000, sqlLength: 2 ** 25 };

/** Without `typeOids` it is a statement of the simple protocol, which has no parameters. */
export function preparedOf(text: string, typeOids?: number[]): Prepared {
  const command: WireCommand = typeOids && statementsIn(text).length === 0 ? { kind: "empty" } : wireCommandOf(text);
  // The placeholders of a PREPARE are those of the statement that it prepares.
  const placeholders = placeholdersIn(typeOids && command.kind !== "prepare" ? text : "", typeOids ?? []);
  return { sql: command.kind === "declare" ? command.query : text, command, placeholders };
}

export class PreparedStatements {
  readonly #byName = new Map<string, Prepared>();

  /** Only the unnamed one is replaced. */
  add(name: string, prepared: Prepared): void {
    if (name && this.#byName.has(name)) throw new WireError("42P05", `The statement "${name}" is already prepared.`);
    this.#byName.delete(name);
    const length = this.#byName.values().reduce((sum, each) => sum + each.sql.length, prepared.sql.length);
    if (this.#byName.size >= limits.statements || length > limits.sqlLength) {
      throw new WireError("54000", "A connection keeps at most 10,000 prepared statements, of 32 MiB in all.");
    }
    this.#byName.set(name, prepared);
  }

  named(name: string): Prepared {
    const prepared = this.#byName.get(name);
    if (!prepared) throw new WireError("26000", `There is no prepared statement "${name}".`);
    return prepared;
  }

  /** With no name, all of them. */
  close(name?: string): void {
    if (name === undefined) this.#byName.clear();
    else this.#byName.delete(name);
  }
}
