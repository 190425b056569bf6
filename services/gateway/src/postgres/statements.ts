/** One connection's prepared statements and portals: what each request of the protocol does. */
import { typeNamed } from "@lakehouse/sql/postgres";
import { type Command, commandOf, statementsIn } from "../sessions/commands.ts";
import type { Session } from "../sessions/session.ts";
import { dialect } from "../sessions/variables.ts";
import * as backend from "./backend.ts";
import { type Bind, binaryFlags } from "./frontend.ts";
import type { Link } from "./link.ts";
import type { Login } from "./login.ts";
import { type Given, type Placeholders, placeholdersIn, readParameter, standIns } from "./parameters.ts";
import { Rows, textRows, withBinary } from "./rows.ts";
import { type Answered, type Asked, callOf, type SqlRunner } from "./sql-runner.ts";
import { notSupported, WireError } from "./wire-error.ts";

interface Prepared {
  sql: string;
  command: Command;
  placeholders: Placeholders;
  /** The columns that the client was last told of, by which it will read the rows. */
  promised?: backend.WireColumn[];
}

interface Portal {
  prepared: Prepared;
  values: Given[];
  formats: number[];
  /** Once it has run. Only a result has columns and rows. */
  ran?: { tag: string; columns?: backend.WireColumn[]; rows?: Rows };
}

const limits = { statements: 10_000, sqlLength: 2 ** 25, portals: 16 };
const typesOf = (columns: backend.WireColumn[] = []): string => columns.map(({ type }) => type.oid).join();

export class Statements {
  readonly #prepared = new Map<string, Prepared>();
  readonly #portals = new Map<string, Portal>();
  readonly #link: Link;
  readonly #runner: SqlRunner;
  readonly #login: Login;
  readonly #session: Session;
  #running: AbortController | undefined;

  constructor(link: Link, runner: SqlRunner, login: Login, session: Session) {
    [this.#link, this.#runner, this.#login, this.#session] = [link, runner, login, session];
    link.over.addEventListener("abort", () => this.cancel());
  }

  cancel(): void {
    this.#running?.abort();
  }

  prepare(name: string, sql: string, typeOids: number[]): void {
    if (name && this.#prepared.has(name)) throw new WireError("42P05", `The statement "${name}" is already prepared.`);
    this.#prepared.delete(name);
    const length = this.#prepared.values().reduce((sum, each) => sum + each.sql.length, sql.length);
    if (this.#prepared.size >= limits.statements || length > limits.sqlLength) {
      throw new WireError("54000", "A connection keeps at most 10,000 prepared statements, of 32 MiB in all.");
    }
    const command: Command = statementsIn(sql).length > 0 ? commandOf(sql) : { kind: "empty" };
    this.#prepared.set(name, { sql, command, placeholders: placeholdersIn(sql, typeOids) });
  }

  bind({ portal, statement, formats, values, resultFormats }: Omit<Bind, "kind">): void {
    const prepared = this.#statement(statement);
    const { types } = prepared.placeholders;
    if (values.length !== types.length) {
      throw new WireError("42P02", `The statement has ${types.length} parameters, and was given ${values.length}.`);
    }
    if (portal && this.#portals.has(portal)) throw new WireError("42P03", `The portal "${portal}" is already open.`);
    this.close(true, portal);
    if (this.#portals.size >= limits.portals) throw new WireError("54000", "A connection keeps at most 16 portals.");
    const binary = binaryFlags(formats, types.length);
    const given = types.map((type, index) => readParameter(type, values[index] ?? null, binary[index] ?? false));
    this.#portals.set(portal, { prepared, values: given, formats: resultFormats });
  }

  close(isPortal: boolean, name: string): void {
    if (isPortal) this.#portals.get(name)?.ran?.rows?.close();
    (isPortal ? this.#portals : this.#prepared).delete(name);
  }

  closePortals(): void {
    for (const name of this.#portals.keys()) this.close(true, name);
  }

  async describeStatement(name: string): Promise<void> {
    const prepared = this.#statement(name);
    const { command, placeholders } = prepared;
    const implies = this.#session.state.variables[dialect] === "postgres";
    const values = implies ? placeholders.types.map(() => null) : standIns(placeholders);
    if (implies && placeholders.open.size > 0 && (command.kind === "read" || command.kind === "write")) {
      const { parameterTypes: types = [] } = await this.#ask("describe", { ...prepared, command, values, last: false });
      prepared.placeholders = { ...placeholders, types, open: new Set() };
    }
    const columns = await this.#describe(prepared, values);
    this.#link.write(backend.parameterTypes(prepared.placeholders.types.map(({ oid }) => oid)));
    this.#promise(prepared, columns, []);
  }

  /** If it is about to run anyway, it runs now, which saves planning it twice. */
  async describePortal(name: string, runsNext: boolean): Promise<void> {
    const portal = this.#portal(name);
    if (runsNext && portal.prepared.command.kind === "read") portal.ran ??= await this.#run(portal, false);
    const columns = portal.ran ? portal.ran.columns : await this.#describe(portal.prepared, portal.values);
    this.#promise(portal.prepared, columns, portal.formats);
  }

  /** Sends up to `maxRows` rows, or with 0 all. */
  async execute(name: string, maxRows: number): Promise<void> {
    const portal = this.#portal(name);
    const { command } = portal.prepared;
    const { implicit } = this.#session.admit(command).transaction;
    // A client must send Sync or Flush before it waits for an answer, so the next message will come.
    const mayBeAlone = implicit && !portal.ran && (command.kind === "write" || command.kind === "set");
    portal.ran ??= await this.#run(portal, mayBeAlone && (await this.#link.nextType()) === "S");
    const { tag, columns = [], rows } = portal.ran;
    if (!rows) return this.#link.write(tag ? backend.completed(tag) : backend.emptyQuery);
    const { promised = columns } = portal.prepared;
    if (typesOf(promised) !== typesOf(columns)) {
      // Drivers know this failure by its routine, and prepare the statement again.
      const error = notSupported("The result's types have changed since the statement was described.");
      throw Object.assign(error, { reason: "RevalidateCachedQuery" });
    }
    const binary = binaryFlags(portal.formats, columns.length);
    const wanted = maxRows > 0 ? maxRows : Number.POSITIVE_INFINITY;
    const signal = this.#watch();
    let sent = 0;
    while (await rows.hasMore()) {
      if (sent === wanted) return this.#link.write(backend.suspended);
      const { chunk, count } = rows.take(wanted - sent);
      sent += count;
      this.#link.write(withBinary(chunk, columns, binary));
      await this.#link.pace();
      signal.throwIfAborted();
    }
    this.#link.write(backend.completed(tag === "SELECT" ? `SELECT ${sent}` : tag));
  }

  /** The simple protocol. */
  async query(text: string): Promise<void> {
    const statements = statementsIn(text);
    if (statements.length === 0) this.#link.write(backend.emptyQuery);
    for (const [index, sql] of statements.entries()) {
      const prepared = { sql, command: commandOf(sql), placeholders: placeholdersIn("", []) };
      const portal: Portal = { prepared, values: [], formats: [] };
      this.close(true, "");
      portal.ran = await this.#run(portal, index === statements.length - 1).catch((error) => {
        throw sql === text ? error : Object.assign(error, { position: undefined });
      });
      const { columns, rows, tag } = portal.ran;
      if (!rows) {
        this.#link.write(backend.completed(tag));
        continue;
      }
      this.#portals.set("", portal);
      this.#promise(prepared, columns, []);
      await this.execute("", 0);
    }
  }

  /** At a Sync, and at the end of a Query. */
  async endBatch(): Promise<void> {
    // A batch whose last write has committed is answered, even if the connection is being ended.
    const signal = this.#session.state.transaction?.wrote ? this.#watch() : this.#link.over;
    await this.#session.endBatch(callOf(this.#login, signal));
  }

  #statement(name: string): Prepared {
    const prepared = this.#prepared.get(name);
    if (!prepared) throw new WireError("26000", `There is no prepared statement "${name}".`);
    return prepared;
  }

  #portal(name: string): Portal {
    const portal = this.#portals.get(name);
    if (!portal) throw new WireError("34000", `There is no portal "${name}".`);
    return portal;
  }

  #promise(prepared: Prepared, columns: backend.WireColumn[] | undefined, formats: number[]): void {
    prepared.promised = columns;
    this.#link.write(columns ? backend.rowDescription(columns, binaryFlags(formats, columns.length)) : backend.noData);
  }

  /** A signal for the next step alone, so that a late cancellation stops no later statement. */
  #watch(): AbortSignal {
    this.#link.over.throwIfAborted();
    this.#running = new AbortController();
    return this.#running.signal;
  }

  async #ask(way: keyof SqlRunner, asked: Omit<Asked, "login" | "session" | "signal">): Promise<Answered> {
    const answered = await this.#runner[way]({
      ...asked,
      login: this.#login,
      session: this.#session,
      signal: this.#watch(),
    });
    this.#running = undefined;
    return answered;
  }

  async #describe(prepared: Prepared, values: Given[]): Promise<backend.WireColumn[] | undefined> {
    const { command } = prepared;
    if (command.kind === "show") return [{ name: command.name, type: typeNamed("text"), modifier: -1 }];
    if (command.kind !== "read" && !(command.kind === "write" && command.returns)) return undefined;
    return (await this.#ask("describe", { ...prepared, command, values, last: false })).columns;
  }

  async #run({ prepared, values }: Portal, last: boolean): Promise<NonNullable<Portal["ran"]>> {
    const { command } = prepared;
    const { variables } = this.#session.admit(command);
    switch (command.kind) {
      case "read":
      case "write": {
        const { columns, chunks, rowCount, warnings } = await this.#ask(command.kind, {
          ...prepared,
          command,
          values,
          last,
        });
        this.#link.write(...warnings.map(backend.warning));
        const tag = command.kind === "read" ? "SELECT" : command.counted ? `${command.tag} ${rowCount}` : command.tag;
        if (command.kind === "write" && !command.returns) return { tag };
        const rows = new Rows(chunks);
        // Only a result that has been started can be closed.
        await rows.hasMore();
        return { tag, columns, rows };
      }
      case "show": {
        const rows = new Rows(textRows([[variables[command.name] ?? ""]]));
        return { tag: "SHOW", columns: await this.#describe(prepared, values), rows };
      }
      case "empty":
        return { tag: "" };
      case "deallocate":
        if (command.name === undefined) this.#prepared.clear();
        else if (this.#statement(command.name)) this.#prepared.delete(command.name);
        return { tag: command.name === undefined ? "DEALLOCATE ALL" : "DEALLOCATE" };
      default: {
        const { tag, warning, result } = await this.#session.perform(
          command,
          {},
          callOf(this.#login, this.#watch()),
          last,
        );
        this.#link.write(...(warning ? [warning] : (result?.warnings ?? [])).map(backend.warning));
        if (command.kind === "discard" && command.all) this.#prepared.clear();
        return { tag };
      }
    }
  }
}
