/** Stages the rows of a COPY FROM STDIN. The gateway has checked their form, and a plan will check the rest. */
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { copiedRowsKey } from "@lakehouse/plans";
import type { RowStagingService } from "@lakehouse/proto/internal";
import type { Handlers } from "@lakehouse/rpc";
import { formatBytes } from "@lakehouse/runtime/bytes";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { describeCaller, requireWritingToken } from "@lakehouse/statements";
import type { Ingest } from "./ingest.ts";
import { spool, takeHeader } from "./spool.ts";

const tooMany = (limit: number): Error =>
  new LakehouseError(
    "REQUEST_TOO_LARGE",
    `The rows are past the limit of ${formatBytes(limit)} (LAKEHOUSE_IMPORT_SIZE_LIMIT).`,
    { hint: "Send them by several COPY statements, in one transaction if need be." },
  );

export function rowStagingHandlers(ingest: Ingest): Handlers<typeof RowStagingService> {
  const { settings, storage, workroom } = ingest;
  return {
    async stageRows(requests, call) {
      const upload = requests[Symbol.asyncIterator]();
      const caller = await describeCaller(ingest, (await takeHeader(upload)).project, call);
      requireWritingToken(caller);
      const stagingId = randomUUID();
      await workroom.withFolder(caller.name, call.signal, async (folder) => {
        const path = join(folder, "rows");
        await spool(upload, path, settings.LAKEHOUSE_IMPORT_SIZE_LIMIT, tooMany);
        call.signal.throwIfAborted();
        await storage.root(caller.project).putFile(copiedRowsKey(stagingId), path);
      });
      return { stagingId };
    },
    async dropRows({ project, stagingId }, call) {
      const caller = await describeCaller(ingest, project, call);
      await storage.root(caller.project).delete([copiedRowsKey(stagingId)]);
      return {};
    },
  };
}
