import type { AuditExportService } from "@lakehouse/proto/lakehouse/internal/v1/audit_export_pb";
import type { Client } from "@lakehouse/rpc/client";
import type { Root } from "@lakehouse/storage/storage";

/** A busy lake always has a few more records, and they can wait for the next run. */
const backlogBytes = 2 ** 20;

/** Writes the trail's new records to storage. A batch that was written but not confirmed is written again, in place. */
export async function exportAudit(
  catalog: Client<typeof AuditExportService>,
  root: Root,
  prefix: string,
): Promise<void> {
  for (let more = true; more; ) {
    const { name, lines } = await catalog.nextBatch({});
    if (!name) return;
    await root.put(prefix + name, lines);
    await catalog.confirmBatch({ name });
    more = lines.length > backlogBytes;
  }
}
