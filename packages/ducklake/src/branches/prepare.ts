/** Makes the tables and views of branches, and the roles of their engines. */
import { randomBytes } from "node:crypto";
import { type Database, escapeIdentifier, escapeLiteral, type Queryable } from "@lakehouse/database";
import { metadataSchema } from "../ledger.ts";
import { createRole, type Role } from "../roles.ts";
import { branchViews, emptyTables, rowsOf, writtenTables } from "./layout.ts";

const views = metadataSchema(branchViews);

/** DuckLake's own tables are the pattern, so this can't be a migration: it needs a project. It is safe to repeat. */
export async function prepareBranches(
  transaction: Queryable,
  project: string,
  roles: { engine: string; catalog: string | undefined },
): Promise<void> {
  if ((await transaction.query("SELECT FROM pg_namespace WHERE nspname = 'project__branch'")).length === 0)
    await createTables(transaction, metadataSchema(project));
  const engine = escapeIdentifier(roles.engine);
  await transaction.query(`GRANT USAGE ON SCHEMA ${views} TO ${engine};
    GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA ${views} TO ${engine}`);
  if (!roles.catalog) return;
  const catalog = escapeIdentifier(roles.catalog);
  await transaction.query(`GRANT USAGE ON SCHEMA project__branch_rows TO ${catalog};
    GRANT SELECT ON ALL TABLES IN SCHEMA project__branch_rows TO ${catalog}`);
}

async function createTables(transaction: Queryable, lake: string): Promise<void> {
  const patterns = await transaction.query<{ table: string; columns: string }>(
    `SELECT name AS table, string_agg(quote_ident(attname), ', ' ORDER BY attnum) AS columns
     FROM unnest($2::text[]) name JOIN pg_attribute ON attrelid = ($1 || '.ducklake_' || name)::regclass
     WHERE attnum > 0 AND NOT attisdropped GROUP BY name`,
    [lake, writtenTables],
  );
  const track = "EXECUTE FUNCTION ledger.track_branch_row()";
  const written = patterns.map(
    ({ table, columns }) => `
    CREATE UNLOGGED TABLE ${rowsOf(table)} (LIKE ${lake}.ducklake_${table},
      branch uuid NOT NULL REFERENCES ledger.branches ON DELETE CASCADE, written bigint NOT NULL, copied boolean NOT NULL DEFAULT false);
    CREATE INDEX ON ${rowsOf(table)} (branch);
    CREATE TRIGGER track_new BEFORE INSERT ON ${rowsOf(table)} FOR EACH ROW WHEN (NEW.branch IS NULL) ${track};
    CREATE TRIGGER track_old BEFORE UPDATE OR DELETE ON ${rowsOf(table)} FOR EACH ROW ${track};
    CREATE VIEW ${views}.ducklake_${table} AS
      SELECT ${columns} FROM ${rowsOf(table)} WHERE branch = (SELECT branch FROM ledger.this_engine)`,
  );
  const empty = emptyTables.map(
    (table) => `CREATE UNLOGGED TABLE ${views}.ducklake_${table} (LIKE ${lake}.ducklake_${table}, CHECK (false))`,
  );
  await transaction.query(`CREATE SCHEMA ${views}; CREATE SCHEMA project__branch_rows; ${[...written, ...empty].join(";")};
    CREATE VIEW ${views}.ducklake_metadata AS
      SELECT option.* FROM ledger.this_engine, jsonb_to_recordset(options) option(key varchar, value varchar, scope varchar, scope_id bigint);
    CREATE UNLOGGED TABLE ${views}.ducklake_snapshot_changes (LIKE ${lake}.ducklake_snapshot_changes);

    -- A branch's commits are corrected as a project's are. Triggers run in order of name, and the last stores no row.
    CREATE TRIGGER check_definitions BEFORE INSERT ON ${views}.ducklake_snapshot_changes
      FOR EACH ROW WHEN (NEW.changes_made ~ '(^|,)(created|altered|dropped)_') EXECUTE FUNCTION ledger.check_definitions();
    CREATE TRIGGER end_replaced_files BEFORE INSERT ON ${views}.ducklake_snapshot_changes
      FOR EACH ROW WHEN (NEW.commit_extra_info LIKE '{"lakehouse":%"replaces":%') EXECUTE FUNCTION ledger.end_replaced_files();
    SELECT ledger.accept_exact_files('${branchViews}');
    CREATE TRIGGER write_is_recorded BEFORE INSERT ON ${views}.ducklake_snapshot_changes
      FOR EACH ROW EXECUTE FUNCTION ledger.record_branch_write();
    CREATE TRIGGER keep_bounds_unknown BEFORE UPDATE ON ${rowsOf("table_column_stats")}
      FOR EACH ROW WHEN (OLD.min_value IS NULL OR OLD.max_value IS NULL) EXECUTE FUNCTION ledger.keep_bounds_unknown();
    SELECT ledger.loosen_float_bounds('_branch_rows')`);
}

/** A role that reads the project as `reader` does, and writes only to the branch that was last opened for it. */
export function createBranchRole(ledger: Database, project: string, reader: Role): Promise<Role> {
  const role = {
    name: `lakehouse__branch_${randomBytes(12).toString("hex")}`,
    password: randomBytes(24).toString("hex"),
  };
  return ledger.transaction(async (transaction) => {
    await createRole(transaction, role);
    await transaction.query(`GRANT ${escapeIdentifier(reader.name)} TO ${escapeIdentifier(role.name)};
      INSERT INTO ledger.branch_engines SELECT ${escapeLiteral(role.name)}, jsonb_agg(option)
      FROM ${metadataSchema(project)}.ducklake_metadata option WHERE scope IS NULL AND key <> 'data_inlining_row_limit'`);
    return role;
  });
}

export async function dropBranchRole(ledger: Queryable, name: string): Promise<void> {
  await ledger.query(`DROP ROLE IF EXISTS ${escapeIdentifier(name)};
    DELETE FROM ledger.branch_engines WHERE role = ${escapeLiteral(name)}`);
}

/** Those of engines whose executor died. An engine that is idle ends within hours. */
export async function dropStrayBranchRoles(ledger: Queryable): Promise<void> {
  const strays = await ledger.query<{ name: string }>(
    `SELECT pg_get_userbyid(member) AS name FROM pg_auth_members JOIN ledger.roles ON roleid = to_regrole(quote_ident(name))
     WHERE starts_with(pg_get_userbyid(member), 'lakehouse__branch_')
     EXCEPT SELECT role FROM ledger.branch_engines WHERE used_at > now() - interval '2 days'`,
  );
  for (const { name } of strays) await dropBranchRole(ledger, name);
}
