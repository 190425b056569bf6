/** One connection's prepared statements and portals: what each request of the protocol does. */
import { typeNamed } from "@lakehouse/sql/postgres";
import { statementsIn } from "../sessions/commands.ts";
import type { Session } from "../sessions/session.ts";
import { outsideTransaction, requireWritable } from "../sessions/state.ts";
import { dialect } from "../sessions/variables.ts";

import * as backend from "./backend.ts";
import { copyIn, type RowStaging } from "./copy/in.ts";
import { copyOut } from "./copy/out.ts";
import type { Copy } from "./copy/statement.ts";
import { Cursors, type Fetch } from "./cursors.ts";
import { type Bind, binaryFlags, Fields } from "./frontend.ts";
import type { Link } from "./link.ts";
import type { Login } from "./login.ts";
import { type Given, type Placeholders, placeholdersIn, readParameter, standIns } from "./parameters.ts";
import { type Chunks, Rows, textRows, withBinary } from "./rows.ts";
import { callInSession } from "./session-calls.ts";
import { type Answered, type Asked, callOf, type SqlRunner } from "./sql-runner.ts";
import { type WireCommand, wireCommandOf } from "./wire-commands.ts";
import { notSupported, WireError } from "./wire-error.ts";

interface Prepared {
  sql: string;
  command: WireCommand;
  placeholders: Placeholders;
  /** The columns that the client was last told of, by which it will read the rows. */
  promised?: backend.WireColumn[];
}

interface Portal {
  prepared: Prepared;
  values: Given[];
  formats: number[];
  /** The extended protocol made it. */
  isBound?: boolean;
  ran?: Ran;
}

/** Only a result has columns and rows. `binary` is the format of a BINARY cursor's, in the simple protocol. */
interface Ran {
  tag: string;
  columns?: backend.WireColumn[];
  rows?: Rows;
  binary?: boolean;
}

export interface Backends {
  runner: SqlRunner;
  staging: RowStaging;
}

const limits = { statements: 10_000, sqlLength: 2 ** 25, portals: 16 };
const typesOf = (columns: backend.WireColumn[] = []): string => columns.map(({ type }) => type.oid).join();

const textColumn = (name: string): backend.WireColumn => ({ name, type: typeNamed("text"), modifier: -1 });
const plain = (sql: string) => ({ sql, placeholders: placeholdersIn("", []), values: [] });
const reading = { command: { kind: "read" }, last: false } as const;

/** A cursor's statement is its query. */
function preparedOf(text: string, command: WireCommand, placeholders: Placeholders): Prepared {
  return { sql: command.kind === "declare" ? command.query : text, command, placeholders };
}

/** Only a result that has been started can be closed. */
async function started(chunks: Chunks): Promise<Rows> {
  const rows = new Rows(chunks);
  await rows.hasMore();
  return rows;
}

export class Statements {
  readonly #prepared = new Map<string, Prepared>();
  readonly #portals = new Map<string, Portal>();
  readonly #cursors = new Cursors();
  readonly #link: Link;
  readonly #backends: Backends;
  readonly #login: Login;
  readonly #session: Session;
  #running: AbortController | undefined;
  #begunAt = 0;

  constructor(link: Link, backends: Backends, login: Login, session: Session) {
    [this.#link, this.#backends, this.#login, this.#session] = [link, backends, login, session];
    link.over.addEventListener("abort", () => this.cancel(0));
  }

  /** The client's next message is being answered from now on. */
  begin(): void {
    this.#begunAt = performance.now();
  }

  cancel(agoMs: number): void {
    if (performance.now() - this.#begunAt >= agoMs) this.#running?.abort();
  }

  prepare(name: string, sql: string, typeOids: number[]): void {
    if (name && this.#prepared.has(name)) throw new WireError("42P05", `The statement "${name}" is already prepared.`);
    this.#prepared.delete(name);
    const length = this.#prepared.values().reduce((sum, each) => sum + each.sql.length, sql.length);
    if (this.#prepared.size >= limits.statements || length > limits.sqlLength) {
      throw new WireError("54000", "A connection keeps at most 10,000 prepared statements, of 32 MiB in all.");
    }
    const command: WireCommand = statementsIn(sql).length > 0 ? wireCommandOf(sql) : { kind: "empty" };
    // The placeholders of a PREPARE are those of the statement that it prepares.
    const placeholders = placeholdersIn(command.kind === "prepare" ? "" : sql, typeOids);
    this.#prepared.set(name, preparedOf(sql, command, placeholders));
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
    this.#portals.set(portal, { prepared, values: given, formats: resultFormats, isBound: true });
  }

  close(isPortal: boolean, name: string): void {
    if (isPortal && this.#cursors.find(name)) this.#cursors.close(name);
    if (isPortal) this.#portals.get(name)?.ran?.rows?.close();
    (isPortal ? this.#portals : this.#prepared).delete(name);
  }

  /** Once no transaction is open. One that has not been seen to commit was rolled back. */
  closePortals(): void {
    for (const name of this.#portals.keys()) this.close(true, name);
    this.#cursors.endTransaction(false);
  }

  closeAll(): void {
    this.closePortals();
    this.#cursors.close();
  }

  async describeStatement(name: string): Promise<void> {
    const prepared = this.#statement(name);
    const columns = await this.#describe(prepared, await this.#implyTypes(prepared));
    this.#link.write(backend.parameterTypes(prepared.placeholders.types.map(({ oid }) => oid)));
    this.#promise(prepared, columns, []);
  }

  /** If it is about to run anyway, it runs now, which saves planning it twice. */
  async describePortal(name: string, runsNext: boolean): Promise<void> {
    const cursor = this.#cursors.find(name);
    if (cursor)
      return this.#link.write(
        backend.rowDescription(
          cursor.columns,
          cursor.columns.map(() => cursor.binary),
        ),
      );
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
    const mayBeAlone =
      implicit && !portal.ran && ["write", "set", "several", "execute", "declare"].includes(command.kind);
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
    this.#link.write(backend.completed(tag === "SELECT" || tag === "FETCH" ? `${tag} ${sent}` : tag));
  }

  /** The simple protocol. */
  async query(text: string): Promise<void> {
    const statements = statementsIn(text);
    if (statements.length === 0) this.#link.write(backend.emptyQuery);
    for (const [index, sql] of statements.entries()) {
      const prepared = preparedOf(sql, wireCommandOf(sql), placeholdersIn("", []));
      const portal: Portal = { prepared, values: [], formats: [] };
      this.close(true, "");
      portal.ran = await this.#run(portal, index === statements.length - 1).catch((error) => {
        throw sql === text ? error : Object.assign(error, { position: undefined });
      });
      const { columns, rows, tag, binary } = portal.ran;
      if (!rows) {
        this.#link.write(backend.completed(tag));
        continue;
      }
      this.#portals.set("", portal);
      portal.formats = binary ? [1] : [];
      this.#promise(prepared, columns, portal.formats);
      await this.execute("", 0);
    }
  }

  /** At a Sync, and at the end of a Query. */
  async endBatch(): Promise<void> {
    // A batch whose last write has committed is answered, even if the connection is being ended.
    const signal = this.#session.state.transaction?.wrote ? this.#watch() : this.#link.over;
    const commits = this.#session.state.transaction?.implicit;
    await this.#session.endBatch(callOf(this.#login, signal));
    if (commits) this.#cursors.endTransaction(true);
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
    const answered = await this.#backends.runner[way]({
      ...asked,
      login: this.#login,
      session: this.#session,
      signal: this.#watch(),
    });
    this.#running = undefined;
    return answered;
  }

  /** Gives its parameters the types that the statement implies, and gives values with which it can be described. */
  async #implyTypes(prepared: Prepared): Promise<Given[]> {
    const { placeholders } = prepared;
    if (this.#session.state.variables[dialect] !== "postgres") return standIns(placeholders);
    const values = placeholders.types.map(() => null);
    const command = prepared.command.kind === "declare" ? reading.command : prepared.command;
    if (placeholders.open.size > 0 && (command.kind === "read" || command.kind === "write")) {
      const { parameterTypes: types = [] } = await this.#ask("describe", { ...prepared, command, values, last: false });
      prepared.placeholders = { ...placeholders, types, open: new Set() };
    }
    return values;
  }

  async #describe(prepared: Prepared, values: Given[]): Promise<backend.WireColumn[] | undefined> {
    const { command } = prepared;
    if (command.kind === "show") return [textColumn(command.name)];
    if (command.kind === "calls") return command.calls.map(({ column }) => textColumn(column));
    if (command.kind === "fetch")
      return command.verb === "FETCH" ? this.#cursors.find(command.name)?.columns : undefined;
    if (command.kind === "execute") {
      const named = this.#statement(command.name);
      return this.#describe(named, await this.#implyTypes(named));
    }
    if (command.kind !== "read" && !(command.kind === "write" && command.returns)) return undefined;
    return (await this.#ask("describe", { ...prepared, command, values, last: false })).columns;
  }

  async #run({ prepared, values, isBound }: Portal, last: boolean): Promise<Ran> {
    const { command } = prepared;
    const { variables, transaction } = this.#session.admit(command);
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
        return { tag, columns, rows: await started(chunks) };
      }
      case "copyOut": {
        const asked = { ...plain(command.query), ...reading, copyFormat: command.options.format };
        const copied = await this.#ask("download", asked);
        this.#link.write(...copied.warnings.map(backend.warning));
        const signal = this.#watch();
        for await (const messages of copyOut(copied, command.options)) {
          this.#link.write(messages);
          await this.#link.pace();
          signal.throwIfAborted();
        }
        return { tag: `COPY ${copied.rowCount}` };
      }
      case "copyIn":
        return this.#copyIn(
          command,
          prepared.sql,
          async () => last || (!!isBound && (await this.#link.nextType()) === "S"),
        );
      case "declare":
        if (!command.hold && transaction.implicit && last) throw outsideTransaction("A cursor without HOLD");
        await this.#cursors.declare(command, async () => {
          const { columns, chunks, warnings } = await this.#ask("read", { ...prepared, ...reading, values });
          this.#link.write(...warnings.map(backend.warning));
          return { columns, rows: await started(chunks) };
        });
        return { tag: "DECLARE CURSOR" };
      case "fetch":
        return this.#fetch(command);
      case "close":
        this.#cursors.close(command.name);
        return { tag: command.name === undefined ? "CLOSE CURSOR ALL" : "CLOSE CURSOR" };
      case "prepare":
        this.prepare(command.name, command.sql, command.typeOids);
        return { tag: "PREPARE" };
      case "execute": {
        const named = this.#statement(command.name);
        await this.#implyTypes(named);
        return this.#run({ prepared: named, values: await this.#evaluate(command.given, named), formats: [] }, last);
      }
      case "several":
        for (const [index, sql] of command.statements.entries()) {
          const one = { command: { kind: "write", tag: command.tag, counted: false } as const, ...plain(sql) };
          await this.#run({ prepared: one, values: [], formats: [] }, last && index === command.statements.length - 1);
        }
        return { tag: command.tag };
      case "calls": {
        const rows = new Rows(textRows([callInSession(this.#session, command.calls, values)]));
        return { tag: "SELECT", columns: await this.#describe(prepared, values), rows };
      }
      case "nothing":
        return { tag: command.tag };
      case "refused":
        throw command.error;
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
        if (command.kind === "commit" || command.kind === "rollback") this.#cursors.endTransaction(tag === "COMMIT");
        if (command.kind === "discard" && command.all) {
          this.#prepared.clear();
          this.#cursors.close();
        }
        return { tag };
      }
    }
  }

  /** Only once the rows have come does the next message show whether the COPY `isLast` in its batch. */
  async #copyIn(copy: Extract<Copy, { kind: "copyIn" }>, sql: string, isLast: () => Promise<boolean>): Promise<Ran> {
    const { table, query, options } = copy;
    requireWritable(this.#session.admit(copy));
    const { columns } = await this.#ask("describe", { ...plain(query), ...reading, copy: { table } });
    const call = callOf(this.#login, this.#watch());
    const intake = { link: this.#link, staging: this.#backends.staging, project: this.#login.project, call };
    const { rowCount, warnings } = await copyIn(intake, columns, options, async (staged) => {
      const command = { kind: "write", tag: "COPY", counted: true } as const;
      return this.#ask("write", { ...plain(sql), command, last: await isLast(), copy: { table, ...staged } });
    });
    this.#link.write(...warnings.map(backend.warning));
    return { tag: `COPY ${rowCount}` };
  }

  async #fetch(command: Fetch): Promise<Ran> {
    const passed = this.#cursors.fetch(command);
    async function* chunks(): AsyncIterable<Buffer> {
      for await (const { chunk } of passed) yield chunk;
    }
    if (command.verb === "FETCH") {
      const { columns, binary } = this.#cursors.find(command.name) ?? {};
      return { tag: "FETCH", columns, binary, rows: await started(chunks()) };
    }
    let moved = 0;
    for await (const { count } of passed) moved += count;
    return { tag: `MOVE ${moved}` };
  }

  /** EXECUTE's arguments are expressions, and each is evaluated once, as its parameter's type. */
  async #evaluate(given: string[], { placeholders: { types } }: Prepared): Promise<Given[]> {
    if (given.length !== types.length) {
      throw new WireError("42601", `The statement has ${types.length} parameters, and was given ${given.length}.`);
    }
    if (given.length === 0) return [];
    // A bare `numeric` would round in DuckDB's dialect.
    const list = types.map(({ cast, spelling }, index) =>
      cast && !cast.startsWith("DECIMAL") ? `CAST((${given[index]}) AS ${spelling})` : `(${given[index]})`,
    );
    const { chunks } = await this.#ask("read", { ...plain(`SELECT ${list.join(", ")}`), ...reading });
    const row = new Fields(Buffer.concat(await Array.fromAsync(chunks)));
    row.bytes(7);
    return types.map((type) => readParameter(type, row.value(), false));
  }
}
