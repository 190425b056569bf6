/** The two databases of a `dev` lake: on a server that the user names, or on a private one. */
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { provision, startPostgres, urlFor } from "@lakehouse/postgres";
import { type Environment, postgresUrl, readSettings, StartupError } from "@lakehouse/runtime";
import { randomSecret } from "./keys.ts";
import type { Lifetime } from "./lifetime.ts";

export type Passwords = Record<"superuser" | "control" | "ducklake" | "reader", string>;

export function generatePasswords(): Passwords {
  return { superuser: randomSecret(), control: randomSecret(), ducklake: randomSecret(), reader: randomSecret() };
}

export type DatabaseVariables = {
  LAKEHOUSE_DATABASE_URL: string;
  LAKEHOUSE_DUCKLAKE_URL: string;
  LAKEHOUSE_DUCKLAKE_READ_URL: string;
  LAKEHOUSE_DUCKLAKE_READ_ROLE: string;
};

const givenSettings = {
  LAKEHOUSE_DATABASE_URL: postgresUrl,
  LAKEHOUSE_DUCKLAKE_URL: postgresUrl,
  LAKEHOUSE_DUCKLAKE_READ_URL: postgresUrl.optional(),
};

/** Undefined if the environment names no server. Naming only one of the two databases is a mistake. */
export function givenDatabases(environment: Environment): DatabaseVariables | undefined {
  if (!environment.LAKEHOUSE_DATABASE_URL && !environment.LAKEHOUSE_DUCKLAKE_URL) return undefined;
  const given = readSettings(givenSettings, environment);
  const readUrl = given.LAKEHOUSE_DUCKLAKE_READ_URL ?? given.LAKEHOUSE_DUCKLAKE_URL;
  return {
    ...given,
    LAKEHOUSE_DUCKLAKE_READ_URL: readUrl,
    LAKEHOUSE_DUCKLAKE_READ_ROLE:
      environment.LAKEHOUSE_DUCKLAKE_READ_ROLE || decodeURIComponent(new URL(readUrl).username),
  };
}

const controlRole = "lakehouse_control";

/** The control database of a lake that another process is running. Its Postgres states its port in its pid file. */
export async function runningControlUrl(dir: string, passwords: Passwords): Promise<string> {
  const port = (await readFile(join(dir, "postgres/data/postmaster.pid"), "utf8").catch(() => "")).split("\n")[3];
  if (!port) throw new StartupError(`The lake in ${dir} is not running. Start it, and then run this again.`);
  return urlFor(`postgres://127.0.0.1:${port}`, "control", { name: controlRole, password: passwords.control });
}

export async function startDatabases(
  dir: string,
  passwords: Passwords,
  { shutdown, fail }: Pick<Lifetime, "shutdown" | "fail">,
): Promise<DatabaseVariables> {
  const home = join(dir, "postgres");
  const server = await startPostgres({ dir: home, password: passwords.superuser, settings: { max_connections: 200 } });
  shutdown.add("Postgres", server.stop);
  void server.exited.then(() => fail(new StartupError(`Postgres stopped. See ${join(home, "postgres.log")}.`)));

  const control = { name: controlRole, password: passwords.control };
  const ducklake = { name: "lakehouse_ducklake", password: passwords.ducklake, createsRoles: true };
  const reader = { name: "lakehouse_reader", password: passwords.reader };
  // Engines get roles in DuckLake's database, and none of those may reach the control database.
  const databases = [
    { name: "control", owner: control, closed: true },
    { name: "ducklake", owner: ducklake },
  ];
  await provision(server.url, [control, ducklake, reader], databases);
  return {
    LAKEHOUSE_DATABASE_URL: urlFor(server.url, "control", control),
    LAKEHOUSE_DUCKLAKE_URL: urlFor(server.url, "ducklake", ducklake),
    LAKEHOUSE_DUCKLAKE_READ_URL: urlFor(server.url, "ducklake", reader),
    LAKEHOUSE_DUCKLAKE_READ_ROLE: reader.name,
  };
}
