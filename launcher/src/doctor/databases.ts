/** Whether Postgres can be reached, and is set up as Lakehouse needs. It changes nothing. */
import { openDatabase } from "@lakehouse/database";
import { oldestMajor } from "@lakehouse/postgres/installations";
import { type Examination, Fault } from "./findings.ts";

interface Facts {
  major: number;
  role: string;
  database: string;
  standby: boolean;
  creates: boolean;
  createsRoles: boolean;
  tls: boolean;
  encoding: string;
  now: Date;
}

const facts = `SELECT current_setting('server_version_num')::int / 10000 AS major, rolname AS role,
    current_database() AS database, pg_is_in_recovery() AS standby, rolcreaterole OR rolsuper AS "createsRoles",
    has_database_privilege(current_database(), 'CREATE') OR pg_roles.oid IN (SELECT nspowner FROM pg_namespace) AS creates,
    (SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()) AS tls, current_setting('server_encoding') AS encoding, now()
  FROM pg_roles WHERE rolname = current_user`;

export const databases = {
  LAKEHOUSE_DATABASE_URL: "control database",
  LAKEHOUSE_DUCKLAKE_URL: "DuckLake's database",
  LAKEHOUSE_DUCKLAKE_READ_URL: "DuckLake's reader",
};

export function postgresExamination(variable: keyof typeof databases): Omit<Examination, "check" | "run"> {
  return {
    variable,
    trust: `Add sslrootcert=FILE to ${variable}, with the authority that signed the server's certificate.`,
    remedies: [
      [/password authentication failed|password must be/, `Correct the user and the password in ${variable}.`],
      [/database ".*" does not exist/, `Create the database, or correct its name in ${variable}.`],
      [/pg_hba.*no encryption/, `Add sslmode=verify-full to ${variable}, or allow this host in pg_hba.conf.`],
      [/pg_hba/, "Allow this host and user in pg_hba.conf."],
      [/does not support SSL/, `Turn TLS on in Postgres, or take sslmode out of ${variable}.`],
      [/permission denied for database/, "GRANT CONNECT on the database to this role."],
      [/too many c|connection slots/, "Raise max_connections, or run fewer replicas."],
    ],
  };
}

export async function checkDatabase(variable: keyof typeof databases, url: string): Promise<string> {
  const database = openDatabase(url, { size: 1 });
  const [found] = await database.query<Facts>(facts).finally(database.close);
  const { major, role, standby, creates, createsRoles, tls, encoding, now, database: name } = found as Facts;
  if (major < oldestMajor) throw new Fault(`It is Postgres ${major}.`, `Upgrade it to ${oldestMajor} or later.`);
  // On a lagging standby, catalog would plan against stale data.
  if (standby) throw new Fault("It is a standby.", `Point ${variable} at the primary.`);
  if (encoding !== "UTF8") throw new Fault(`Its encoding is ${encoding}.`, "Create the database with ENCODING 'UTF8'.");
  if (variable !== "LAKEHOUSE_DUCKLAKE_READ_URL" && !creates)
    throw new Fault(`The role ${role} can't create its schema.`, `Run: ALTER DATABASE "${name}" OWNER TO "${role}"`);
  if (variable === "LAKEHOUSE_DUCKLAKE_URL" && !createsRoles)
    throw new Fault(`The role ${role} can't create the engines' roles.`, `Run: ALTER ROLE "${role}" CREATEROLE`);
  if (Math.abs(now.getTime() - Date.now()) > 30_000)
    throw new Fault("Its clock and this machine's differ by more than 30 seconds.", "Keep both on time with NTP.");
  return `Postgres ${major}, as ${role}, ${tls ? "over" : "without"} TLS.`;
}
