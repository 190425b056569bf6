import { AuditExportService } from "@lakehouse/proto/lakehouse/internal/v1/audit_export_pb";
import { type Client, createClient } from "@lakehouse/rpc/client";
import type { Root } from "@lakehouse/storage/storage";
import type { Duty, Maintenance } from "./maintenance.ts";

/** A busy lake always has a few more records, and they can wait for the next run. */
const backlogBytes = 2 ** 20;

export function auditExportDuty({ settings, storage, catalog }: Maintenance): Duty {
  const bucket = settings.LAKEHOUSE_AUDIT_EXPORT_BUCKET;
  const root = storage.root({ name: bucket ? "audit" : "lake", bucket });
  const work = () =>
    exportAudit(createClient(AuditExportService, catalog), root, settings.LAKEHOUSE_AUDIT_EXPORT_PREFIX);
  return {
    chores: [{ what: "export the audit trail", pauseMs: settings.LAKEHOUSE_AUDIT_EXPORT_SECONDS * 1000, work }],
  };
}

/** Writes the trail's new records to storage. A batch that was written but not confirmed is written again, in place. */
async function exportAudit(catalog: Client<typeof AuditExportService>, root: Root, prefix: string): Promise<void> {
  for (let more = true; more; ) {
    const { name, lines } = await catalog.nextBatch({});
    if (!name) return;
    await root.put(prefix + name, lines);
    await catalog.confirmBatch({ name });
    more = lines.length > backlogBytes;
  }
}
