/** What each kind of statement does on the wire. */
import type { SessionCommand } from "../sessions/commands.ts";
import { outsideTransaction } from "../sessions/state.ts";
import * as backend from "./backend.ts";
import type { Connection } from "./connection.ts";
import { copyIn } from "./copy/in.ts";
import { copyOut } from "./copy/out.ts";
import type { Fetch } from "./cursors.ts";
import { describe, implyTypes } from "./describe.ts";
import { Fields } from "./frontend.ts";
import { type Given, readParameter } from "./parameters.ts";
import { type Prepared, preparedOf } from "./prepared.ts";
import { type Chunks, Rows, textRows } from "./rows.ts";
import { callInSession } from "./session-calls.ts";
import { WireError } from "./wire-error.ts";

/** Only a result has columns and rows. `binary` is the format of a BINARY cursor's, in the simple protocol. */
export interface Ran {
  tag: string;
  columns?: backend.WireColumn[];
  rows?: Rows;
  binary?: boolean;
}

/** Whether nothing follows a statement in its batch. It may wait for the client's next message, so ask only if it matters. */
export type IsLast = () => Promise<boolean> | boolean;

export async function run(connection: Connection, prepared: Prepared, values: Given[], isLast: IsLast): Promise<Ran> {
  try {
    return await perform(connection, prepared, values, isLast);
  } catch (error) {
    // Any other kind sends the lake a text that is not the client's.
    if (error instanceof WireError && !["read", "write", "declare"].includes(prepared.command.kind))
      error.position = undefined;
    throw error;
  }
}

async function perform(connection: Connection, prepared: Prepared, values: Given[], isLast: IsLast): Promise<Ran> {
  const { session, cursors } = connection;
  const { sql, placeholders, command } = prepared;
  const { variables, transaction } = session.admit(command);
  const endsTransaction: IsLast = () => transaction.implicit && isLast();
  const oneRow = async (tag: string, row: string[]): Promise<Ran> => ({
    tag,
    columns: await describe(connection, prepared, values),
    rows: new Rows(textRows([row])),
  });
  async function read(): Promise<Required<Pick<Ran, "columns" | "rows">>> {
    const { columns, chunks } = await connection.ask("read", { sql, placeholders, values });
    return { columns, rows: await started(chunks) };
  }

  switch (command.kind) {
    case "read":
      return { tag: "SELECT", ...(await read()) };
    case "write": {
      const last = await endsTransaction();
      const { columns, chunks, rowCount } = await connection.ask("write", { sql, placeholders, command, values, last });
      const tag = command.counted ? `${command.tag} ${rowCount}` : command.tag;
      return command.returns ? { tag, columns, rows: await started(chunks) } : { tag };
    }
    case "several":
      for (const [index, each] of command.statements.entries())
        await perform(connection, preparedOf(each), [], () => index === command.statements.length - 1 && isLast());
      return { tag: command.tag };
    case "copyOut":
      return { tag: `COPY ${await copyOut(connection, command)}` };
    case "copyIn":
      return { tag: `COPY ${await copyIn(connection, command, sql, endsTransaction)}` };
    case "declare":
      if (!command.hold && (await endsTransaction())) throw outsideTransaction("A cursor without HOLD");
      await cursors.declare(command, transaction.savepoints.length, read);
      return { tag: "DECLARE CURSOR" };
    case "fetch":
      return fetch(connection, command);
    case "close":
      cursors.close(command.name);
      return { tag: command.name === undefined ? "CLOSE CURSOR ALL" : "CLOSE CURSOR" };
    case "prepare": {
      const inner = preparedOf(command.sql, command.typeOids);
      await describe(connection, inner);
      connection.prepared.add(command.name, inner);
      return { tag: "PREPARE" };
    }
    case "execute": {
      const named = connection.prepared.named(command.name);
      await implyTypes(connection, named);
      return perform(connection, named, await evaluate(connection, command.given, named), isLast);
    }
    case "deallocate":
      if (command.name !== undefined) connection.prepared.named(command.name);
      connection.prepared.close(command.name);
      return { tag: command.name === undefined ? "DEALLOCATE ALL" : "DEALLOCATE" };
    case "show":
      return oneRow("SHOW", [variables[command.name] ?? ""]);
    case "calls":
      return oneRow("SELECT", callInSession(session, command.calls, values));
    case "nothing":
      return { tag: command.tag };
    case "empty":
      return { tag: "" };
    case "refused":
      throw command.error;
    default:
      return inSession(connection, command, command.kind === "set" && (await endsTransaction()));
  }
}

/** Only a result that has been started can be closed. */
async function started(chunks: Chunks): Promise<Rows> {
  const rows = new Rows(chunks);
  await rows.hasMore();
  return rows;
}

async function inSession(connection: Connection, command: SessionCommand, last: boolean): Promise<Ran> {
  const { session, cursors, prepared, link } = connection;
  const { tag, warning, result } = await session.perform(command, {}, connection.call(), last);
  link.write(...(warning ? [warning] : (result?.warnings ?? [])).map(backend.warning));
  const savepoints = session.state.transaction?.savepoints.length ?? 0;
  if (command.kind === "commit" || command.kind === "rollback") cursors.endTransaction(tag === "COMMIT");
  if (command.kind === "rollbackTo") cursors.rollBackTo(savepoints);
  if (command.kind === "release") cursors.releaseTo(savepoints);
  if (command.kind === "discard" && command.all) {
    prepared.close();
    cursors.close();
  }
  return { tag };
}

async function fetch({ cursors }: Connection, command: Fetch): Promise<Ran> {
  const passed = cursors.fetch(command);
  async function* chunks(): AsyncIterable<Buffer> {
    for await (const { chunk } of passed) yield chunk;
  }
  if (command.verb === "FETCH") {
    const { columns, binary } = cursors.find(command.name) ?? {};
    return { tag: "FETCH", columns, binary, rows: await started(chunks()) };
  }
  let moved = 0;
  for await (const { count } of passed) moved += count;
  return { tag: `MOVE ${moved}` };
}

/** EXECUTE's arguments are expressions, and each is evaluated once, as its parameter's type. */
async function evaluate(
  connection: Connection,
  given: string[],
  { placeholders: { types } }: Prepared,
): Promise<Given[]> {
  if (given.length !== types.length) {
    throw new WireError("42601", `The statement has ${types.length} parameters, and was given ${given.length}.`);
  }
  if (given.length === 0) return [];
  // A bare `numeric` would round in DuckDB's dialect.
  const list = types.map(({ cast, spelling }, index) =>
    cast && !cast.startsWith("DECIMAL") ? `CAST((${given[index]}) AS ${spelling})` : `(${given[index]})`,
  );
  const { chunks } = await connection.ask("read", { sql: `SELECT ${list.join(", ")}` });
  const row = new Fields(Buffer.concat(await Array.fromAsync(chunks)));
  row.bytes(7);
  return types.map((type) => readParameter(type, row.value(), false));
}
