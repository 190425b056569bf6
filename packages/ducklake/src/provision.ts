/** Sets up the ledger and, on first use, each project's DuckLake and the roles of its engines. */
import { randomBytes } from "node:crypto";
import { type Database, escapeIdentifier, escapeLiteral, migrate, type Queryable } from "@lakehouse/database";
import { prepareBranches } from "./branches/prepare.ts";
import { metadataSchema, snapshotById } from "./ledger.ts";
import { createRole, type Role } from "./roles.ts";

export type Access = "read" | "write";

/** `readRole` is the catalog service's Postgres role, if it has its own. It is granted read access. */
export async function migrateLedger(database: Database, readRole: string | undefined): Promise<void> {
  await migrate(database, "ledger", new URL("../migrations/", import.meta.url));
  if (!readRole) return;
  await database.transaction(async (transaction) => {
    await takeTurn(transaction);
    await transaction.query(`GRANT USAGE ON SCHEMA ledger TO ${escapeIdentifier(readRole)};
      GRANT SELECT ON ledger.commits, ledger.receipts, ledger.token_tables, ledger.floors, ledger.pins, ledger.failovers,
        ledger.branches, ledger.branch_writes, ledger.branch_copies
      TO ${escapeIdentifier(readRole)};
      GRANT EXECUTE ON FUNCTION ledger.check_in TO ${escapeIdentifier(readRole)}`);
    // A restored lake has projects, and no grants.
    const ungranted = await transaction.query<{ lake: string }>(
      `SELECT quote_ident(nspname) AS lake FROM pg_namespace
       WHERE nspname ~ '^project_[a-z]' AND NOT has_schema_privilege($1, oid, 'USAGE')`,
      [readRole],
    );
    for (const { lake } of ungranted) {
      await transaction.query(`GRANT USAGE ON SCHEMA ${lake} TO ${escapeIdentifier(readRole)};
        GRANT SELECT ON ALL TABLES IN SCHEMA ${lake} TO ${escapeIdentifier(readRole)}`);
    }
  });
}

/** Serialises provisioning: concurrent GRANTs on one object fail, and DuckLake creates its tables without a lock. */
async function takeTurn(transaction: Queryable): Promise<void> {
  await transaction.query(`SET LOCAL idle_in_transaction_session_timeout = '60s';
    SELECT pg_advisory_xact_lock(hashtextextended('provision', 0))`);
}

/**
 * Makes sure that a project is ready, and gives its roles. It is safe to repeat, also after a crash at any step.
 * `createLake` has DuckLake make its own tables, if they don't exist.
 */
export function provisionProject(
  database: Database,
  project: string,
  readRole: string | undefined,
  createLake: () => Promise<void>,
): Promise<Record<Access, Role>> {
  return database.transaction(async (transaction) => {
    await takeTurn(transaction);
    if (!(await snapshotById(transaction, project, 0))) {
      await createLake();
      await adoptLake(transaction, project);
    }
    // These run outside `adoptLake`, because the previous release may have created the project after the migration ran.
    await transaction.query("SELECT ledger.guard_definitions($1)", [project]);
    await transaction.query("SELECT ledger.accept_exact_files($1)", [project]);
    const roles = {
      read: await ensureRole(transaction, project, "read"),
      write: await ensureRole(transaction, project, "write"),
    };
    const lake = metadataSchema(project);
    const writer = escapeIdentifier(roles.write.name);
    const readers = [roles.read.name, roles.write.name, ...(readRole ? [readRole] : [])]
      .map(escapeIdentifier)
      .join(", ");
    await transaction.query(`GRANT USAGE ON SCHEMA ${lake} TO ${readers};
      GRANT SELECT ON ALL TABLES IN SCHEMA ${lake} TO ${readers};
      GRANT INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA ${lake} TO ${writer};
      -- Another writer makes tables for the rows and the deletions that it inlines.
      ALTER DEFAULT PRIVILEGES IN SCHEMA ${lake} GRANT SELECT ON TABLES TO ${readers};
      ALTER DEFAULT PRIVILEGES IN SCHEMA ${lake} GRANT INSERT, UPDATE, DELETE ON TABLES TO ${writer}`);
    await prepareBranches(transaction, project, { engine: roles.read.name, catalog: readRole });
    return roles;
  });
}

async function adoptLake(transaction: Queryable, project: string): Promise<void> {
  const lake = metadataSchema(project);
  await transaction.query(`
    INSERT INTO ${lake}.ducklake_metadata (key, value) VALUES
      ('data_inlining_row_limit', '0'), ('parquet_compression', 'zstd'),
      -- Partition values stay out of object keys, which are listed and logged where values must not be.
      ('hive_file_pattern', 'false');
    CREATE INDEX ON ${lake}.ducklake_file_column_stats (table_id, column_id);
    CREATE INDEX ON ${lake}.ducklake_data_file (table_id);
    CREATE INDEX ON ${lake}.ducklake_delete_file (table_id, data_file_id);
    CREATE INDEX ON ${lake}.ducklake_column (table_id);
    -- Triggers run in order of name, so record_commit sees what this one adds.
    CREATE TRIGGER end_replaced_files BEFORE INSERT ON ${lake}.ducklake_snapshot_changes
      FOR EACH ROW WHEN (NEW.commit_extra_info LIKE '{"lakehouse":%"replaces":%') EXECUTE FUNCTION ledger.end_replaced_files();
    CREATE TRIGGER record_commit BEFORE INSERT ON ${lake}.ducklake_snapshot_changes
      FOR EACH ROW EXECUTE FUNCTION ledger.record_commit(${escapeLiteral(project)});
    CREATE TRIGGER retire_inlined_tables BEFORE INSERT ON ${lake}.ducklake_snapshot_changes
      FOR EACH ROW WHEN (NEW.changes_made LIKE '%inline_flush:%') EXECUTE FUNCTION ledger.retire_inlined_tables();
    CREATE TRIGGER keep_bounds_unknown BEFORE UPDATE ON ${lake}.ducklake_table_column_stats
      FOR EACH ROW WHEN (OLD.min_value IS NULL OR OLD.max_value IS NULL) EXECUTE FUNCTION ledger.keep_bounds_unknown();
    CREATE TRIGGER void_cached_statistics BEFORE INSERT ON ${lake}.ducklake_snapshot_changes
      FOR EACH ROW WHEN (NEW.changes_made LIKE '%altered_table:%') EXECUTE FUNCTION ledger.void_cached_statistics();
    CREATE TRIGGER hold_replaced_deletes BEFORE DELETE ON ${lake}.ducklake_delete_file
      FOR EACH ROW WHEN (OLD.end_snapshot IS NULL AND pg_trigger_depth() = 0) EXECUTE FUNCTION ledger.hold_replaced_deletes();
    CREATE TRIGGER settle_replaced_deletes BEFORE INSERT ON ${lake}.ducklake_snapshot_changes
      FOR EACH ROW WHEN (NEW.changes_made LIKE '%deleted_from_table:%') EXECUTE FUNCTION ledger.settle_replaced_deletes();
    SELECT ledger.loosen_float_bounds(${escapeLiteral(project)});
    INSERT INTO ledger.commits (project, snapshot_id, schema_version, shape_id, changes)
      VALUES (${escapeLiteral(project)}, 0, 0, 0, '');
    -- A failover may have lost an earlier start of this project.
    SELECT ledger.skip_versions(${escapeLiteral(project)}, sum(skip)::bigint) FROM ledger.failovers HAVING count(*) > 0`);
}

async function ensureRole(transaction: Queryable, project: string, access: Access): Promise<Role> {
  // Roles belong to the whole server, which other lakes may share.
  const name = `lakehouse_${project}_${access}_${randomBytes(4).toString("hex")}`;
  const [role] = await transaction.query<Role & { exists: boolean; database: string }>(
    `INSERT INTO ledger.roles VALUES ($1, $2, $3, $4) ON CONFLICT (project, access) DO UPDATE SET name = roles.name
     RETURNING name, password, EXISTS (SELECT FROM pg_roles WHERE rolname = name), current_database() AS database`,
    [project, access, name, randomBytes(24).toString("hex")],
  );
  if (!role) throw new Error("The role's row was not written.");
  if (!role.exists) {
    await createRole(transaction, role);
    await transaction.query(
      `GRANT CONNECT ON DATABASE ${escapeIdentifier(role.database)} TO ${escapeIdentifier(role.name)}`,
    );
  }
  return { name: role.name, password: role.password };
}
