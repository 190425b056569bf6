import { AuditService, HistoryService } from "@lakehouse/proto/v1";
import { pageByKey, pageByPosition } from "@lakehouse/rpc";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { recordAct } from "../../core/audit/records.ts";
import { historyEntryOf, type Row, recordOf, searchRecords, withPolicyText } from "../../core/audit/search.ts";
import type { Search } from "../../core/audit/search-query.ts";
import { denied, findProject, oversees, requireOverseer } from "../../core/governance/access.ts";
import { readsPolicyText } from "../../core/governance/keepers.ts";
import { isUuid } from "../../core/governance/names.ts";
import { type Caller, type Catalog, serve, signedIn } from "../../core/service/index.ts";
import { policyHistory } from "./policy-history.ts";
import { tableReaders } from "./table-readers.ts";

/** Names and texts are found in any case, and whatever spaces were pasted with them. */
function tidied(search: Search): Search {
  const fields = ["principal", "project", "table", "text", "traceId"] as const;
  return {
    ...search,
    ...Object.fromEntries(fields.map((field) => [field, search[field]?.trim()])),
    action: search.action?.trim().toLowerCase(),
  };
}

function page({ database }: Catalog, request: Search & { pageSize: number; pageToken: string }) {
  const fetch = (before: number | undefined, limit: number) =>
    searchRecords(database, { ...tidied(request), before }, limit);
  return pageByPosition(request, ({ id }) => id, fetch);
}

function shownTo({ governance, caller }: Caller, row: Row): Row {
  return withPolicyText(row, (schemaId) =>
    schemaId === undefined
      ? oversees(caller)
      : readsPolicyText(caller, governance.projects.get(row.project)?.schemasById.get(schemaId)),
  );
}

export const historyApi = serve(HistoryService, { callers: ["gateway"] }, (catalog) => {
  async function find(statementId: string, historyOf: string | undefined): Promise<Row> {
    const [row] = isUuid(statementId) ? await searchRecords(catalog.database, { statementId, historyOf }, 1) : [];
    if (!row) throw new LakehouseError("NOT_FOUND", "You have no statement with this id.");
    return row;
  }

  return {
    async listStatements(request, call) {
      const asking = await signedIn(catalog, call);
      const { items, nextPageToken } = await page(catalog, { ...request, historyOf: asking.caller.id });
      return { statements: items.map((row) => historyEntryOf(shownTo(asking, row))), nextPageToken };
    },

    async getStatement({ statementId }, call) {
      const asking = await signedIn(catalog, call);
      return { statement: historyEntryOf(shownTo(asking, await find(statementId, asking.caller.id))) };
    },

    async cancelStatement({ statementId }, call) {
      const { caller } = await signedIn(catalog, call);
      const mayCancelAny = caller.administrator && !caller.token.readOnly;
      const { current_state, project } = await find(statementId, mayCancelAny ? undefined : caller.id);
      if (current_state !== "running") return { wasRunning: false };
      await catalog.database.transaction(async (transaction) => {
        const text = "INSERT INTO catalog.statement_cancellations VALUES ($1) ON CONFLICT DO NOTHING";
        await transaction.query(text, [statementId]);
        await recordAct(transaction, caller, {
          action: "lakehouse.cancellation.request",
          project,
          target: statementId,
        });
      });
      return { wasRunning: true };
    },
  };
});

export const auditApi = serve(AuditService, { callers: ["gateway"] }, (catalog) => ({
  async listAuditRecords(request, call) {
    const asking = await signedIn(catalog, call);
    requireOverseer(asking.caller);
    const { items, nextPageToken } = await page(catalog, request);
    return { records: items.map((row) => recordOf(shownTo(asking, row))), nextPageToken };
  },

  async listTableReaders(request, call) {
    const { governance, caller } = await signedIn(catalog, call);
    requireOverseer(caller);
    const readers = await tableReaders(catalog, findProject(governance, caller, request.project).name, request);
    const { items, nextPageToken } = pageByKey(request, readers, ({ principal }) => principal);
    return { readers: items, nextPageToken };
  },

  async listPolicyHistory(request, call) {
    const { governance, caller } = await signedIn(catalog, call);
    // Only owners and auditors may read a policy's text. An administrator must become an auditor, which is audited.
    if (!caller.auditor) throw denied("Only an auditor may do this.");
    const periods = await policyHistory(catalog, findProject(governance, caller, request.project).name, request);
    const { items, nextPageToken } = await pageByPosition(
      request,
      ({ id }: (typeof periods)[number]) => id,
      async (below = Number.POSITIVE_INFINITY) => periods.filter(({ id }) => id < below),
    );
    return { periods: items.map(({ period }) => period), nextPageToken };
  },
}));
