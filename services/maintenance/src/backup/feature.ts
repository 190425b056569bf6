import { timestampFromDate } from "@bufbuild/protobuf/wkt";
import { isBackupName } from "@lakehouse/backup";
import { RecoveryService } from "@lakehouse/proto/internal";
import { BackupService } from "@lakehouse/proto/v1";
import { createClient, type Handlers, implement, pageByPosition } from "@lakehouse/rpc";
import { StartupError } from "@lakehouse/runtime";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { foldName } from "@lakehouse/sql";
import { named } from "@lakehouse/statements";
import { enqueue, jobMessage, whenDue } from "../jobs/index.ts";
import type { Feature, Maintenance } from "../maintenance.ts";
import { backupJob, enqueueBackup } from "./backup-job.ts";
import { type BackupRecord, placeOf } from "./records.ts";
import { restoreJob } from "./restore-job.ts";

export function backupFeature(maintenance: Maintenance): Feature {
  const { LAKEHOUSE_BACKUP_EVERY_HOURS: hours = 0, LAKEHOUSE_BACKUP_LOCATION: location } = maintenance.settings;
  if (hours && !location) throw new StartupError("LAKEHOUSE_BACKUP_EVERY_HOURS needs LAKEHOUSE_BACKUP_LOCATION.");
  const everyMs = hours * 3_600_000;
  const work = () =>
    whenDue(maintenance.database, "backup", everyMs, (transaction) => enqueueBackup(transaction, false));
  return {
    kinds: [backupJob, restoreJob],
    tasks: hours ? [{ what: "schedule backups", pauseMs: Math.min(everyMs / 4, 10_000), work }] : [],
    implementations: [implement(BackupService, backupHandlers(maintenance), { callers: ["gateway"] })],
  };
}

function backupHandlers(maintenance: Maintenance): Handlers<typeof BackupService> {
  const { database, settings } = maintenance;
  const recovery = createClient(RecoveryService, maintenance.catalog);
  return {
    async createBackup({ full }, call) {
      const { requesterId: id, requester: name } = await recovery.admitBackup({}, call);
      placeOf(settings);
      return { job: jobMessage(await enqueueBackup(database, full, { id, name })) };
    },

    async listBackups(request, call) {
      await maintenance.callers.authorizeWork({ work: { case: "backupList", value: true } }, call);
      const { items, nextPageToken } = await pageByPosition(
        request,
        (record: BackupRecord) => record.position,
        (below, limit) =>
          database.query<BackupRecord>(
            `SELECT * FROM maintenance.backups WHERE completed_at IS NOT NULL AND ($1::bigint IS NULL OR position < $1)
             ORDER BY position DESC LIMIT $2`,
            [below, limit],
          ),
      );
      const backups = items.map(({ name, job_id, taken_at, objects, bytes, copied_bytes }) => ({
        name,
        location: `${placeOf(settings)}/${name}`,
        time: timestampFromDate(taken_at),
        jobId: job_id,
        objectCount: BigInt(objects),
        sizeBytes: BigInt(bytes),
        copiedBytes: BigInt(copied_bytes),
      }));
      return { backups, nextPageToken };
    },

    async createRestore(restore, call) {
      if (!isBackupName(restore.backup))
        throw new LakehouseError("INVALID_REQUEST", "A backup's name looks like 20300131T090000Z.");
      const admitted = await recovery.admitRestore({ restore }, call);
      const { name, bucket } = named(admitted.project);
      const request = {
        restoreId: admitted.id,
        project: { name, bucket },
        stagingPrefix: admitted.stagingPrefix,
        backup: restore.backup,
        erasures: admitted.erasures,
        schema: foldName(restore.schema),
        table: foldName(restore.table),
      };
      const requester = { id: admitted.requesterId, name: admitted.requester };
      const job = await enqueue(database, restoreJob, { project: name, lane: "restores", request, requester });
      return { job: jobMessage(job) };
    },
  };
}
