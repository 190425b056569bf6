/** Gives a branch its copy of the schemas, tables and views that a write is about to change. */
import { escapeLiteral, type Queryable } from "@lakehouse/database";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { type Commit, metadataSchema, metadataSchemaName, newestSnapshot } from "../ledger.ts";
import { type BranchRef, serializationFailure } from "./branch.ts";
import { copiedTables, hidden, rowsOf, temporarySchema } from "./layout.ts";

export interface Targets {
  /** In lower case. With no table, a schema. The transaction has their locks. */
  names: { schema: string; table: string }[];
  /** The transaction's, unless this write is to take it. */
  snapshotId: number | undefined;
  /** The write only adds rows, and looks at none of those that its table has. */
  appends: boolean;
}

interface Wanted {
  id: number;
  name: string;
  kind: "schema" | "table" | "view";
  /** The snapshot that gave it its name. */
  since: number;
  /** Null unless it has been copied. */
  behind: boolean | null;
}

/** `opened` is the snapshot at which the copies appear in the branch. */
export async function copyTargets(transaction: Queryable, branch: BranchRef, targets: Targets, opened: number) {
  const wanted = await findTargets(transaction, branch, targets);
  const missing = wanted.filter(({ behind }) => behind === null);
  const newest = missing.length > 0 ? (await newestSnapshot(transaction, branch.project)).id : 0;
  const seen = targets.snapshotId ?? newest;
  for (const table of missing.filter(({ kind }) => kind === "table")) {
    await requireOwnFiles(transaction, branch.project, table);
    table.behind = await hasGrown(transaction, branch.project, table, seen, newest);
  }
  const changed = !targets.appends && wanted.find(({ behind }) => behind);
  if (changed) throw serializationFailure(`"${changed.name}" has changed`);
  const copied = { ids: missing.map(({ id }) => id), isBehind: wanted.some(({ behind }) => behind) };
  if (missing.length === 0) return copied;

  const [stale] = await transaction.query<{ name: string }>(
    `SELECT schema_name AS name FROM ${rowsOf("schema")} WHERE branch = $1 AND copied
       AND schema_id NOT IN (SELECT schema_id FROM ${metadataSchema(branch.project)}.ducklake_schema WHERE end_snapshot IS NULL)`,
    [branch.id],
  );
  if (stale) throw serializationFailure(`The schema "${stale.name}" has been dropped or renamed`);
  await transaction.query(copySql(branch, missing, { opened, seen, newest }));
  return copied;
}

function findTargets(transaction: Queryable, { id, project }: BranchRef, { names }: Targets): Promise<Wanted[]> {
  const live = (table: string): string =>
    `(SELECT * FROM ${metadataSchema(project)}.ducklake_${table} WHERE end_snapshot IS NULL)`;
  const inLake = names.filter(({ schema }) => schema !== temporarySchema.name);
  return transaction.query<Wanted>(
    `WITH named AS (
       SELECT schema_id, schema, "table" FROM unnest($2::text[], $3::text[]) AS named(schema, "table")
       JOIN ${live("schema")} s ON lower(schema_name COLLATE "C") = schema
     ), relations AS (
       SELECT table_id AS id, schema_id, table_name AS name, 'table' AS kind, begin_snapshot FROM ${live("table")} t
       UNION ALL SELECT view_id, schema_id, view_name, 'view', begin_snapshot FROM ${live("view")} v
     ), wanted AS (
       SELECT schema_id AS id, schema AS name, 'schema' AS kind, 0 AS since FROM named
       UNION SELECT id, schema || '.' || "table", kind, begin_snapshot
       FROM named JOIN relations USING (schema_id) WHERE lower(name COLLATE "C") = "table"
     ) SELECT wanted.*, behind FROM wanted LEFT JOIN ledger.branch_copies c ON (c.branch, c.id) = ($1, wanted.id)`,
    [id, inLake.map(({ schema }) => schema), inLake.map(({ table }) => table)],
  );
}

/** A branch has no copy of inlined rows, or of the mappings of files that were added as they are. */
async function requireOwnFiles(transaction: Queryable, project: string, { id, name }: Wanted): Promise<void> {
  const lake = metadataSchema(project);
  const [inlined] = await transaction.query<{ tables: string[]; mapped: boolean }>(
    `SELECT EXISTS (SELECT FROM ${lake}.ducklake_data_file WHERE table_id = $1 AND end_snapshot IS NULL AND mapping_id IS NOT NULL)
       AS mapped, array(
       SELECT format('SELECT FROM %I.%I WHERE end_snapshot IS NULL', $2::text, table_name)
       FROM ${lake}.ducklake_inlined_data_tables WHERE table_id = $1
       UNION ALL SELECT 'SELECT FROM ' || deletes FROM to_regclass(format('%I.ducklake_inlined_delete_%s', $2, $1)) deletes
       WHERE deletes IS NOT NULL) AS tables`,
    [id, metadataSchemaName(project)],
  );
  const { mapped, tables = [] } = inlined ?? {};
  const rows = tables.length > 0 ? await transaction.query(`${tables.join(" UNION ALL ")} LIMIT 1`) : [];
  if (!mapped && rows.length === 0) return;
  const message = `"${name}" has rows that another program has inlined or added as files, so a transaction can't write to it.`;
  throw new LakehouseError("FAILED_PRECONDITION", message, { hint: "Maintain the table, or write it again, first." });
}

/** The commits after a snapshot that changed a table. */
export function commitsTo(ledger: Queryable, project: string, tableId: number, after: number) {
  return ledger.query<Pick<Commit, "changes" | "statements">>(
    "SELECT changes, statements FROM ledger.commits WHERE project = $1 AND snapshot_id > $2 AND changes ~ $3",
    [project, after, `:${tableId}(,|$)`],
  );
}

/** Whether rows were added since the transaction's snapshot. It fails if the table as it was then can't be told from them. */
async function hasGrown(ledger: Queryable, project: string, table: Wanted, seen: number, newest: number) {
  if (seen >= newest) return false;
  const count = "SELECT count(*) FROM ledger.commits WHERE project = $1 AND snapshot_id BETWEEN $2 AND $3";
  const isKnown =
    (await ledger.query<{ count: number }>(count, [project, seen, newest]))[0]?.count === newest - seen + 1;
  const commits = await commitsTo(ledger, project, table.id, seen);
  const isUpkeep = ({ statements }: Pick<Commit, "statements">): boolean => statements.some(({ upkeep }) => upkeep);
  const otherChange = new RegExp(`(?<!inserted_into_table):${table.id}(,|$)`);
  if (isKnown && table.since <= seen) {
    if (commits.every(isUpkeep)) return false;
    if (!commits.some((commit) => isUpkeep(commit) || otherChange.test(commit.changes))) return true;
  }
  throw serializationFailure(`"${table.name}" has changed`);
}

function copySql(
  { id, project }: BranchRef,
  wanted: Wanted[],
  { opened, seen, newest }: Record<"opened" | "seen" | "newest", number>,
): string {
  const branch = `${escapeLiteral(id)}::uuid`;
  const lake = metadataSchema(project);
  const behind = `table_id = ANY('{${wanted.flatMap((each) => (each.behind ? each.id : []))}}') AND begin_snapshot > ${seen}`;
  const copies = copiedTables.map(({ table, owner, key, keepsEnded, ofFile }) => {
    const begins = table === "data_file" ? `CASE WHEN ${behind} THEN ${hidden} ELSE ${opened} END` : opened;
    const patched = `jsonb_populate_record(original, jsonb_build_object('begin_snapshot', ${begins}))`;
    const conditions = [
      `original.${owner} IN (${wanted.map((each) => each.id)})`,
      ...(key && !keepsEnded ? ["original.end_snapshot IS NULL"] : []),
      ...(ofFile ? [`data_file_id IN (SELECT data_file_id FROM ${rowsOf("data_file")} WHERE branch = ${branch})`] : []),
    ];
    return `INSERT INTO ${rowsOf(table)} SELECT ${key ? "patched" : "original"}.*, ${branch}, ${opened}, true
      FROM ${lake}.ducklake_${table} original${key ? `, ${patched} patched` : ""} WHERE ${conditions.join(" AND ")}`;
  });
  const noted = wanted.map((each) => `(${branch}, ${opened}, ${each.id}, ${newest}, ${each.behind ?? false})`);
  return `${copies.join(";\n")}; INSERT INTO ledger.branch_copies VALUES ${noted}`;
}
