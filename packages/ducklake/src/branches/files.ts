/** What is done about a transaction's files before it commits. What changes the branch is called inside `asEngine`. */
import type { Database, Queryable } from "@lakehouse/database";
import type { BranchRef } from "./branch.ts";
import { hidden, rowsOf, temporarySchema } from "./layout.ts";
import { resume } from "./undo.ts";

export interface WrittenTable {
  id: number;
  schema: string;
  table: string;
  /** The names of its new files that are small, if many statements have made those. */
  smallFiles: string[];
  /** Its new delete files that name the branch's snapshots, with their paths under the data path. */
  stampedDeletes: { name: string; path: string }[];
}

const smallBytes = 2 ** 22;
const fewStatements = 3;

/** The project's tables that a transaction has written, and the number of rows that its statements affected. */
export function surveyBranch(
  ledger: Database,
  branch: BranchRef,
): Promise<{ tables: WrittenTable[]; rowCount: number }> {
  return ledger.transaction((transaction) => resume(transaction, branch).then(() => survey(transaction, branch)));
}

async function survey(transaction: Queryable, { id, version }: BranchRef) {
  const at = (table: string): string =>
    `(SELECT * FROM ${rowsOf(table)} WHERE branch = $1 AND begin_snapshot <= $2 AND (end_snapshot > $2) IS NOT FALSE)`;
  const [found] = await transaction.query<{ tables: WrittenTable[]; rowCount: number }>(
    `SELECT (
       SELECT coalesce(sum((statement ->> 'rowCount')::bigint), 0)::bigint FROM ledger.branch_writes JOIN ledger.branches ON id = branch
       WHERE id = $1 AND written > committed_version AND written <= $2
     ) AS "rowCount", coalesce(json_agg(json_build_object(
       'id', table_id, 'schema', schema_name, 'table', table_name,
       'smallFiles', coalesce((
         SELECT array_agg(split_part(path, '/', -1)) FROM ${at("data_file")} f
         WHERE f.table_id = t.table_id AND NOT copied AND file_size_bytes < ${smallBytes}
         HAVING count(DISTINCT begin_snapshot) > ${fewStatements}), '{}'),
       'stampedDeletes', array(
         SELECT json_build_object('name', d.path, 'path', s.path || t.path || d.path) FROM ${at("delete_file")} d
         WHERE d.table_id = t.table_id AND NOT copied AND partial_max IS NOT NULL)
     )), '[]') AS tables
     FROM ${at("table")} t JOIN ${at("schema")} s USING (schema_id) WHERE schema_id <> ${temporarySchema.id}`,
    [id, version],
  );
  return found ?? { tables: [], rowCount: 0 };
}

/** Shows the rows that were committed after the transaction's snapshot. */
export async function catchUp(transaction: Queryable, { id, version }: BranchRef): Promise<void> {
  const text = `UPDATE ${rowsOf("data_file")} SET begin_snapshot = $2 WHERE branch = $1 AND begin_snapshot = ${hidden}`;
  await transaction.query(text, [id, version]);
}

/** Hides a table's other files, so that a scan of it reads just these. */
export async function showOnly(transaction: Queryable, { id }: BranchRef, tableId: number, names: string[]) {
  await transaction.query(
    `UPDATE ${rowsOf("data_file")} SET begin_snapshot = ${hidden}
     WHERE branch = $1 AND table_id = $2 AND split_part(path, '/', -1) <> ALL($3)`,
    [id, tableId, names],
  );
}

export interface DeleteFile {
  /** Under the data path. */
  path: string;
  bytes: number;
  footerBytes: number;
}

/** Puts a delete file in the place of the one with this name, in the same folder. */
export async function replaceDeleteFile(transaction: Queryable, { id }: BranchRef, name: string, file: DeleteFile) {
  await transaction.query(
    `WITH replaced AS (
       UPDATE ${rowsOf("delete_file")} SET path = split_part($3, '/', -1), file_size_bytes = $4, footer_size = $5, partial_max = NULL
       WHERE branch = $1 AND path = $2 RETURNING written
     ) INSERT INTO ledger.branch_files SELECT $1, written, $3 FROM replaced`,
    [id, name, file.path, file.bytes, file.footerBytes],
  );
}
