/** The maintenance service: it runs scheduled work. */
import { AuditExportService } from "@lakehouse/proto/lakehouse/internal/v1/audit_export_pb";
import { createClient, openChannel } from "@lakehouse/rpc/client";
import { createIdentity } from "@lakehouse/rpc/identity";
import { startRpcServer } from "@lakehouse/rpc/server";
import { createLog } from "@lakehouse/runtime/log";
import { repeat } from "@lakehouse/runtime/repeat";
import { type RunningService, startService } from "@lakehouse/runtime/service";
import { type Environment, readSettings } from "@lakehouse/runtime/settings";
import { openStorage } from "@lakehouse/storage/storage";
import { exportAudit } from "./audit-export.ts";
import { settings as declared } from "./settings.ts";

export function startMaintenance(environment: Environment): Promise<RunningService> {
  const settings = readSettings(declared, environment);
  const log = createLog("maintenance", settings.LAKEHOUSE_LOG_LEVEL);
  const identity = createIdentity("maintenance", settings);
  return startService(log, async (shutdown) => {
    const storage = openStorage(settings);
    const catalog = openChannel(settings.LAKEHOUSE_CATALOG_ADDRESS, identity);
    shutdown.add("the connections", () => Promise.all([storage.close(), catalog.close()]));

    const bucket = settings.LAKEHOUSE_AUDIT_EXPORT_BUCKET;
    const root = storage.root({ name: bucket ? "audit" : "lake", bucket });
    const trail = createClient(AuditExportService, catalog);
    const exporting = (): Promise<void> => exportAudit(trail, root, settings.LAKEHOUSE_AUDIT_EXPORT_PREFIX);
    shutdown.add(
      "the audit export",
      repeat("export the audit trail", settings.LAKEHOUSE_AUDIT_EXPORT_SECONDS * 1000, log, exporting),
    );
    return startRpcServer({ settings, implementations: [], log, identity });
  });
}
