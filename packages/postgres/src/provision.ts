/** Makes roles and databases on a server whose superuser we are. */
import pg from "pg";

export interface Role {
  name: string;
  password: string;
  createsRoles?: boolean;
}

export interface Database {
  name: string;
  owner: Role;
  /** Whether only its owner may connect. */
  closed?: boolean;
  /** If not the server's. */
  locale?: string;
}

/** Makes what is missing, so it can run on every start and finishes what an interrupted run began. */
export async function provision(superuserUrl: string, roles: Role[], databases: Database[]): Promise<void> {
  const client = new pg.Client({ connectionString: superuserUrl, ssl: false });
  await client.connect();
  const exists = async (sql: string, name: string) => (await client.query(sql, [name])).rowCount === 1;
  const quote = pg.escapeIdentifier;
  try {
    for (const { name, password, createsRoles } of roles) {
      if (await exists("SELECT FROM pg_roles WHERE rolname = $1", name)) continue;
      const powers = createsRoles ? "LOGIN CREATEROLE" : "LOGIN";
      await client.query(`CREATE ROLE ${quote(name)} ${powers} PASSWORD ${pg.escapeLiteral(password)}`);
    }
    for (const { name, owner, closed, locale } of databases) {
      if (!(await exists("SELECT FROM pg_database WHERE datname = $1", name))) {
        const options = locale ? `TEMPLATE template0 LOCALE ${pg.escapeLiteral(locale)}` : "";
        await client.query(`CREATE DATABASE ${quote(name)} OWNER ${quote(owner.name)} ${options}`);
      }
      if (closed) await client.query(`REVOKE ALL ON DATABASE ${quote(name)} FROM PUBLIC`);
    }
  } finally {
    await client.end();
  }
}

/** The URL by which `role` reaches `database` on the same server. */
export function urlFor(superuserUrl: string, database: string, role: Role): string {
  const { host } = new URL(superuserUrl);
  return `postgres://${role.name}:${encodeURIComponent(role.password)}@${host}/${database}`;
}
