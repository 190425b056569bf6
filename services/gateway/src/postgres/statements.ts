/** One connection's portals: what each request of the protocol does. */
import { statementsIn } from "../sessions/commands.ts";
import * as backend from "./backend.ts";
import type { Connection } from "./connection.ts";
import { describe } from "./describe.ts";
import { type Bind, binaryFlags } from "./frontend.ts";
import type { Link } from "./link.ts";
import { type Given, readParameter } from "./parameters.ts";
import { type Prepared, preparedOf } from "./prepared.ts";
import { withBinary } from "./rows.ts";
import { type IsLast, type Ran, run } from "./run.ts";
import { callOf } from "./sql-runner.ts";
import { notSupported, WireError } from "./wire-error.ts";

interface Portal {
  prepared: Prepared;
  values: Given[];
  formats: number[];
  ran?: Ran;
}

const maxPortals = 16;
const typesOf = (columns: backend.WireColumn[] = []): string => columns.map(({ type }) => type.oid).join();

export class Statements {
  readonly #portals = new Map<string, Portal>();
  readonly #connection: Connection;
  readonly #link: Link;

  constructor(connection: Connection) {
    this.#connection = connection;
    this.#link = connection.link;
  }

  prepare(name: string, sql: string, typeOids: number[]): void {
    // The unnamed one goes even if its successor fails.
    if (!name) this.#connection.prepared.close(name);
    this.#connection.prepared.add(name, preparedOf(sql, typeOids));
  }

  bind({ portal, statement, formats, values, resultFormats }: Omit<Bind, "kind">): void {
    const prepared = this.#connection.prepared.named(statement);
    const { types } = prepared.placeholders;
    if (values.length !== types.length) {
      throw new WireError("42P02", `The statement has ${types.length} parameters, and was given ${values.length}.`);
    }
    if (portal && this.#portals.has(portal)) throw new WireError("42P03", `The portal "${portal}" is already open.`);
    this.#closePortal(portal);
    if (this.#portals.size >= maxPortals) throw new WireError("54000", "A connection keeps at most 16 portals.");
    const binary = binaryFlags(formats, types.length);
    const given = types.map((type, index) => readParameter(type, values[index] ?? null, binary[index] ?? false));
    this.#portals.set(portal, { prepared, values: given, formats: resultFormats });
  }

  close(isPortal: boolean, name: string): void {
    const { prepared, cursors } = this.#connection;
    if (!isPortal) prepared.close(name);
    else if (cursors.find(name)) cursors.close(name);
    else this.#closePortal(name);
  }

  /** Once no transaction is open. One that has not been seen to commit was rolled back. */
  closePortals(): void {
    for (const name of this.#portals.keys()) this.#closePortal(name);
    this.#connection.cursors.endTransaction(false);
  }

  closeAll(): void {
    this.closePortals();
    this.#connection.cursors.close();
  }

  async describeStatement(name: string): Promise<void> {
    const prepared = this.#connection.prepared.named(name);
    const columns = await describe(this.#connection, prepared);
    this.#link.write(backend.parameterTypes(prepared.placeholders.types.map(({ oid }) => oid)));
    this.#promise(prepared, columns, []);
  }

  /** If it is about to run anyway, it runs now, which saves planning it twice. */
  async describePortal(name: string, runsNext: boolean): Promise<void> {
    const cursor = this.#connection.cursors.find(name);
    if (cursor) {
      const binary = cursor.columns.map(() => cursor.binary);
      return this.#link.write(backend.rowDescription(cursor.columns, binary));
    }
    const portal = this.#portal(name);
    if (runsNext && portal.prepared.command.kind === "read") portal.ran ??= await this.#run(portal, () => false);
    const columns = portal.ran ? portal.ran.columns : await describe(this.#connection, portal.prepared, portal.values);
    this.#promise(portal.prepared, columns, portal.formats);
  }

  /** Sends up to `maxRows` rows, or with 0 all. */
  async execute(name: string, maxRows: number): Promise<void> {
    const portal = this.#portal(name);
    this.#connection.session.admit(portal.prepared.command);
    // A client must send Sync or Flush before it waits for an answer, so the next message will come.
    portal.ran ??= await this.#run(portal, async () => (await this.#link.nextType()) === "S");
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
    const signal = this.#connection.watch();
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
      const prepared = preparedOf(sql);
      const portal: Portal = { prepared, values: [], formats: [] };
      this.#closePortal("");
      portal.ran = await this.#run(portal, () => index === statements.length - 1).catch((error) => {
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
    const { session, login, cursors } = this.#connection;
    // A batch whose last write has committed is answered, even if the connection is being ended.
    const signal = session.state.transaction?.wrote ? this.#connection.watch() : this.#link.over;
    await session.endBatch(callOf(login, signal));
    if (!session.state.transaction) cursors.endTransaction(true);
  }

  #closePortal(name: string): void {
    this.#portals.get(name)?.ran?.rows?.close();
    this.#portals.delete(name);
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

  #run({ prepared, values }: Portal, isLast: IsLast): Promise<Ran> {
    return run(this.#connection, prepared, values, isLast);
  }
}
