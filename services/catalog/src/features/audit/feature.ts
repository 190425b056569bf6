import type { Feature } from "../../core/service/index.ts";
import { exportApi } from "./export.ts";
import { auditApi, historyApi } from "./handlers.ts";
import { auditRecordsView, statementColumnsView, statementsView, statementTablesView } from "./views.ts";

export const audit: Feature = {
  serves: [historyApi, auditApi, exportApi],
  views: [statementsView, statementTablesView, statementColumnsView, auditRecordsView],
};
