import { timestampFromDate } from "@bufbuild/protobuf/wkt";
import type { AuditService } from "@lakehouse/proto/lakehouse/v1/audit_pb";
import type { HistoryService } from "@lakehouse/proto/lakehouse/v1/statements_pb";
import { pageByPosition } from "@lakehouse/rpc/paging";
import type { Handlers } from "@lakehouse/rpc/server";
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { Catalog } from "../catalog.ts";
import { requireAdministrator } from "../governance/access.ts";
import { isUuid } from "../governance/names.ts";
import { signedIn } from "../governance/requests.ts";
import { recordAct } from "./records.ts";
import { type Row, type Search, searchRecords, statementOf } from "./search.ts";

function page(
  catalog: Catalog,
  request: Search & { pageSize: number; pageToken: string },
): Promise<{ items: Row[]; nextPageToken: string }> {
  return pageByPosition(
    request,
    ({ id }: Row) => id,
    (before, limit) => searchRecords(catalog.database, { ...request, before }, limit),
  );
}

export function historyHandlers(catalog: Catalog): Handlers<typeof HistoryService> {
  async function find(statementId: string, historyOf: string | undefined): Promise<Row> {
    const [row] = isUuid(statementId) ? await searchRecords(catalog.database, { statementId, historyOf }, 1) : [];
    if (!row) throw new LakehouseError("NOT_FOUND", "You have no statement with this id.");
    return row;
  }

  return {
    async listStatements(request, call) {
      const { caller } = await signedIn(catalog, call);
      const { items, nextPageToken } = await page(catalog, { ...request, historyOf: caller.id });
      return { statements: items.map(statementOf), nextPageToken };
    },

    async getStatement({ statementId }, call) {
      const { caller } = await signedIn(catalog, call);
      return { statement: statementOf(await find(statementId, caller.id)) };
    },

    async cancelStatement({ statementId }, call) {
      const { caller } = await signedIn(catalog, call);
      const { current_state, project } = await find(statementId, caller.administrator ? undefined : caller.id);
      if (current_state !== "running") return { wasRunning: false };
      await catalog.database.transaction(async (transaction) => {
        await transaction.query("INSERT INTO catalog.statement_cancellations VALUES ($1) ON CONFLICT DO NOTHING", [
          statementId,
        ]);
        await recordAct(transaction, caller, {
          action: "lakehouse.cancellation.request",
          project,
          target: statementId,
        });
      });
      return { wasRunning: true };
    },
  };
}

export function auditHandlers(catalog: Catalog): Handlers<typeof AuditService> {
  return {
    async listAuditRecords(request, call) {
      requireAdministrator((await signedIn(catalog, call)).caller);
      const { items, nextPageToken } = await page(catalog, request);
      const records = items.map((row) => {
        // A failed statement's message can quote a row, and reading the trail is no grant to read rows.
        const shown = {
          ...row,
          tables_read: [...new Set([...row.tables_read, ...row.tables_behind])],
          error_message: row.current_state === "refused" ? row.error_message : "",
        };
        return {
          ...row,
          id: BigInt(row.id),
          time: timestampFromDate(row.time),
          statement: row.statement_id ? statementOf(shown) : undefined,
        };
      });
      return { records, nextPageToken };
    },
  };
}
