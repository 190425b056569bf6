/** Keeps each principal's saved queries, which are only text. */

import { timestampFromDate } from "@bufbuild/protobuf/wkt";
import { lockUntilCommit } from "@lakehouse/database";
import { SavedQueryService, type SetSavedQueryRequest } from "@lakehouse/proto/v1";
import { pageByKey } from "@lakehouse/rpc";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { findProject, requireWritingToken } from "../../core/governance/access.ts";
import { isUuid } from "../../core/governance/names.ts";
import { type Catalog, type Definition, requireVersion, serve, signedIn, versionOf } from "../../core/service/index.ts";

type Row = Record<"id" | "name" | "project" | "sql" | "engine", string> & { updated_at: Date };

const maxQueries = 1000;
const maxSqlBytes = 64 * 1024;

function definitionOf(row: Row | undefined): Definition {
  return { name: "the saved query", value: row && [row.id, row.name, row.project, row.sql, row.engine] };
}

function messageOf(catalog: Catalog, row: Row) {
  const { id, name, project, sql, engine, updated_at } = row;
  const version = versionOf(catalog, definitionOf(row));
  return { id, name, project, sql, engine, updateTime: timestampFromDate(updated_at), version };
}

/** Runs `sql` if the query is at the version that the request names. Its first values are the owner's id and the query's. */
function changeQuery(
  catalog: Catalog,
  ownerId: string,
  request: Record<"id" | "ifVersion", string>,
  sql: string,
  more: unknown[] = [],
) {
  const key = [ownerId, isUuid(request.id) ? request.id : null];
  return catalog.database.transaction(async (transaction) => {
    await lockUntilCommit(transaction, `saved queries of ${ownerId}`);
    const select = "SELECT * FROM catalog.saved_queries WHERE principal_id = $1 AND id = $2";
    requireVersion(catalog, request, definitionOf((await transaction.query<Row>(select, key))[0]));
    return transaction.query<Row>(sql, [...key, ...more]);
  });
}

function mistakeIn({ id, name, sql, engine }: SetSavedQueryRequest): string | undefined {
  if (!isUuid(id)) return "A saved query's id must be a UUID.";
  if (!name.trim() || name.length > 200) return "A saved query's name has from 1 to 200 characters.";
  if (Buffer.byteLength(sql) > maxSqlBytes) return "A saved query has up to 64 KiB of SQL.";
  if (`${name}${sql}`.includes("\0")) return "A saved query can't hold a NUL character.";
  return ["", "duckdb", "spark"].includes(engine) ? undefined : "The engine must be duckdb or spark.";
}

export const savedQueryApi = serve(SavedQueryService, { callers: ["gateway"] }, (catalog) => {
  const { database } = catalog;
  return {
    async setSavedQuery(request, call) {
      const { governance, caller } = await signedIn(catalog, call);
      requireWritingToken(caller);
      const mistake = mistakeIn(request);
      if (mistake) throw new LakehouseError("INVALID_REQUEST", mistake);
      const project = findProject(governance, caller, request.project).name;
      const [row] = await changeQuery(
        catalog,
        caller.id,
        request,
        `INSERT INTO catalog.saved_queries SELECT $1, $2, $3, $4, $5, $6
         WHERE (SELECT count(*) FROM catalog.saved_queries WHERE principal_id = $1 AND id <> $2) < $7
         ON CONFLICT (principal_id, id) DO UPDATE SET name = $3, project = $4, sql = $5, engine = $6, updated_at = now()
         RETURNING *`,
        [request.name.trim(), project, request.sql, request.engine || "duckdb", maxQueries],
      );
      if (row) return { query: messageOf(catalog, row) };
      throw new LakehouseError("FAILED_PRECONDITION", "You have 1,000 saved queries.", { hint: "Delete some." });
    },

    async listSavedQueries(request, call) {
      const { caller } = await signedIn(catalog, call);
      const rows = await database.query<Row>("SELECT * FROM catalog.saved_queries WHERE principal_id = $1", [
        caller.id,
      ]);
      const { items, nextPageToken } = pageByKey(request, rows, ({ name, id }) => `${name.toLowerCase()}\n${id}`);
      return { queries: items.map((row) => messageOf(catalog, row)), nextPageToken };
    },

    async deleteSavedQuery(request, call) {
      const { caller } = await signedIn(catalog, call);
      requireWritingToken(caller);
      const text = "DELETE FROM catalog.saved_queries WHERE principal_id = $1 AND id = $2 RETURNING id";
      const deleted = await changeQuery(catalog, caller.id, request, text);
      if (deleted.length === 0) throw new LakehouseError("NOT_FOUND", "You have no saved query with this id.");
    },
  };
});
