import { timestampFromDate } from "@bufbuild/protobuf/wkt";
import { IntegrityState, type MaintenanceService } from "@lakehouse/proto/v1";
import type { Handlers } from "@lakehouse/rpc";
import { describeCaller } from "@lakehouse/statements";
import { keptTables } from "../compaction/tables.ts";
import { enqueue, jobMessage } from "../jobs/index.ts";
import type { Maintenance } from "../maintenance.ts";
import { integrityJob } from "./check.ts";
import { figuresOf, integrityRecords, totalOf } from "./findings.ts";

export function integrityHandlers(maintenance: Maintenance): Omit<Handlers<typeof MaintenanceService>, "maintain"> {
  const { database } = maintenance;
  return {
    async checkIntegrity({ project }, call) {
      const work = { case: "integrityCheck", value: true } as const;
      const allowed = await maintenance.callers.authorizeWork({ project, work }, call);
      const order = { project: allowed.project, requester: allowed, request: { counted: allowed.wholeProject } };
      return { job: jobMessage(await enqueue(database, integrityJob, order)) };
    },

    async getIntegrity({ project }, call) {
      const caller = await describeCaller(maintenance, project, call);
      const [record] = await integrityRecords(database, caller.project.name);
      if (!record) return { state: IntegrityState.UNKNOWN, reason: "There has been no check yet." };
      const readable = new Set(caller.tables.map(({ target }) => target));
      const findings = new Map(record.findings.map((finding) => [finding.tableId, finding]));
      const tables = (await keptTables(maintenance, caller.project.name)).tables.flatMap(({ id, target, ...name }) => {
        const finding = !name.dropped && (caller.overseer || readable.has(target)) && findings.get(id);
        return finding ? { schema: name.schema, table: name.table, ...figuresOf(finding) } : [];
      });
      const missing = tables.some(({ missingFiles }) => missingFiles > 0);
      const known = missing ? IntegrityState.MISSING_DATA_FILES : IntegrityState.INTACT;
      return {
        state: record.unknown === null ? known : IntegrityState.UNKNOWN,
        reason: record.unknown ?? "",
        checkTime: timestampFromDate(record.checked_at),
        tables,
        ...(caller.overseer && {
          strangerFiles: BigInt(totalOf(record.findings, "strangerFiles")),
          outsideCommits: BigInt(record.outside_commits),
        }),
      };
    },
  };
}
