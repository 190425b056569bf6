import { AuditExportService } from "@lakehouse/proto/lakehouse/internal/v1/audit_export_pb";
import { AuditService } from "@lakehouse/proto/lakehouse/v1/audit_pb";
import { HistoryService } from "@lakehouse/proto/lakehouse/v1/statements_pb";
import { implement } from "@lakehouse/rpc";
import type { Feature } from "../../core/service/feature.ts";
import { exportHandlers } from "./export.ts";
import { auditHandlers, historyHandlers } from "./handlers.ts";

export const audit: Feature = {
  serves: (catalog) => [
    implement(HistoryService, historyHandlers(catalog), { callers: ["gateway"] }),
    implement(AuditService, auditHandlers(catalog), { callers: ["gateway"] }),
    implement(AuditExportService, exportHandlers(catalog), { callers: ["maintenance"] }),
  ],
};
