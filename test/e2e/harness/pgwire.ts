/** Clients of the Postgres wire: node-postgres, `psql`, and one that sends whatever bytes it is given. */
import { execFile } from "node:child_process";
import { once } from "node:events";
import { connect } from "node:net";
import { join } from "node:path";
import { findPostgres } from "@lakehouse/postgres/installations";
import pg from "pg";
import type { Lake } from "./lake.ts";
import { type CommandResult, environmentOf } from "./programs.ts";

export interface Login {
  host: string;
  port: number;
  user: string;
  password: string;
  database: string;
}

export function loginOf({ postgresPort: port }: Lake, user: string, password: string): Login {
  return { host: "127.0.0.1", port, user, password, database: "lake" };
}

export async function connectPostgres(config: pg.ClientConfig): Promise<pg.Client & AsyncDisposable> {
  const client = new pg.Client({ ssl: false, ...config });
  client.on("error", () => {});
  await client.connect();
  return Object.assign(client, { [Symbol.asyncDispose]: () => client.end() });
}

export function psql({ host, port, user, password, database }: Login, ...args: string[]): Promise<CommandResult> {
  const target = ["--no-psqlrc", "-h", host, "-p", String(port), "-U", user, "-d", database];
  const options = { env: environmentOf({ PGPASSWORD: password }), maxBuffer: 2 ** 28 };
  return new Promise((resolve) => {
    const child = execFile(
      join(findPostgres()?.bin ?? "", "psql"),
      [...target, ...args],
      options,
      (_, stdout, stderr) => resolve({ stdout, stderr, code: child.exitCode }),
    );
  });
}

/** Text ends in a NUL, a number takes two bytes, and `[number]` four. */
type Field = string | number | [number] | Buffer;

function bytesOf(field: Field): Buffer {
  if (typeof field === "string") return Buffer.from(`${field}\0`);
  if (typeof field === "number") return Buffer.of(field >> 8, field);
  return Array.isArray(field) ? Buffer.concat([field[0] >> 16, field[0]].map(bytesOf)) : field;
}

export function message(type: string, ...fields: Field[]): Buffer {
  const body = Buffer.concat(fields.map(bytesOf));
  return Buffer.concat([Buffer.from(type), bytesOf([body.length + 4]), body]);
}

export interface Received {
  type: string;
  body: Buffer;
}

export interface RawClient extends Disposable {
  /** Gives the answers up to the next ReadyForQuery, or until the server hangs up. */
  send(...messages: Buffer[]): Promise<Received[]>;
  greeting: Received[];
}

/** It logs in, unless it is given another opening. */
export async function connectRaw(
  { host, port, user, password, database }: Login,
  opening?: Buffer,
): Promise<RawClient> {
  const socket = connect(port, host).on("error", () => {});
  await once(socket, "connect");
  const chunks = socket[Symbol.asyncIterator]();
  let held = Buffer.alloc(0);

  async function send(...messages: Buffer[]): Promise<Received[]> {
    socket.write(Buffer.concat(messages));
    const received: Received[] = [];
    while (received.at(-1)?.type !== "Z") {
      const end = held.length >= 5 ? 1 + held.readInt32BE(1) : Number.POSITIVE_INFINITY;
      if (end <= held.length) {
        received.push({ type: held.toString("latin1", 0, 1), body: held.subarray(5, end) });
        held = held.subarray(end);
        continue;
      }
      const next = await chunks.next().catch(() => undefined);
      if (!next || next.done) break;
      held = Buffer.concat([held, next.value]);
    }
    return received;
  }
  const login = [message("", 3, 0, "user", user, "database", database, ""), message("p", password)];
  const greeting = await send(...(opening ? [opening] : login));
  return { send, greeting, [Symbol.dispose]: () => void socket.destroy() };
}
