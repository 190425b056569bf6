/** Lists, writes and reads the file areas. */
import { join } from "node:path";
import { timestampFromDate } from "@bufbuild/protobuf/wkt";
import type { FileService } from "@lakehouse/proto/v1";
import { type Handlers, pageByKey } from "@lakehouse/rpc";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { describeCaller, requireWritingToken } from "@lakehouse/statements";
import { findObject, type Root, type StoredObject } from "@lakehouse/storage";
import { sandboxOf } from "@lakehouse/storage/keys";
import type { Ingest } from "../ingest.ts";
import { downloadParts } from "../objects.ts";
import { spool, takeHeader } from "../spool.ts";
import { archived, areaOf } from "./paths.ts";

async function findFile(root: Root, path: string): Promise<StoredObject | undefined> {
  return (await findObject(root, path)) ?? findObject(root, archived(path));
}

export function fileHandlers(ingest: Ingest): Handlers<typeof FileService> {
  const { settings, database, storage, workroom } = ingest;

  /** Claims a report's key, and returns whether to write the file. A retry with the same content is no error. */
  async function claimReport(root: Root, project: string, key: string, checksum: string): Promise<boolean> {
    const exists = await findFile(root, key);
    if (!exists) {
      const claim = "INSERT INTO ingest.report_files VALUES ($1, $2, $3) ON CONFLICT DO NOTHING";
      await database.query(claim, [project, key, checksum]);
    }
    const text = "SELECT FROM ingest.report_files WHERE (project, key, checksum) = ($1, $2, $3)";
    if ((await database.query(text, [project, key, checksum])).length > 0) return !exists;
    throw new LakehouseError("ALREADY_EXISTS", "A report's file can't be replaced.", {
      hint: "Give the new one another name or date.",
    });
  }

  return {
    async putFile(requests, call) {
      const upload = requests[Symbol.asyncIterator]();
      const { project, path: key } = await takeHeader(upload);
      const caller = await describeCaller(ingest, project, call);
      requireWritingToken(caller);
      const isReport = areaOf(key, caller.name) === "reports";
      if (isReport && !caller.writer)
        throw new LakehouseError("PERMISSION_DENIED", "Writing a report takes write on one of the project's schemas.");
      const root = storage.root(caller.project);
      return workroom.withFolder(caller.name, call.signal, async (folder) => {
        const path = join(folder, "upload");
        const checksum = await spool(upload, path, settings.LAKEHOUSE_IMPORT_SIZE_LIMIT);
        if (!isReport || (await claimReport(root, caller.project.name, key, checksum))) await root.putFile(key, path);
        return { checksum };
      });
    },

    async *getFile({ project, path }, call) {
      const caller = await describeCaller(ingest, project, call);
      if (areaOf(path, caller.name) === "reports" && !caller.readsReports) {
        throw new LakehouseError("PERMISSION_DENIED", "Reading a report takes the project's read-reports grant.", {
          hint: `An administrator can give it: lakehouse grant read-reports ${caller.name}`,
        });
      }
      const root = storage.root(caller.project);
      const file = await findFile(root, path);
      if (!file) throw new LakehouseError("NOT_FOUND", `There is no file "${path}".`);
      yield* downloadParts(root, file);
    },

    async listFiles(request, call) {
      const { prefix } = request;
      const caller = await describeCaller(ingest, request.project, call);
      const root = storage.root(caller.project);
      const files = new Map<string, StoredObject>();
      for (const [base, area] of [
        [archived(""), "reports/"],
        ["", "reports/"],
        ["", sandboxOf(caller.name)],
      ] as const) {
        const start = area.startsWith(prefix) ? area : prefix;
        if (!start.startsWith(area) || (area === "reports/" && !caller.readsReports)) continue;
        for await (const object of root.list(base + start)) files.set(object.key.slice(base.length), object);
      }
      const { items, nextPageToken } = pageByKey(request, files, ([path]) => path);
      const messages = items.map(([path, { key, size, modified }]) => ({
        path,
        sizeBytes: BigInt(size),
        modifyTime: timestampFromDate(modified),
        archived: key !== path,
      }));
      return { files: messages, nextPageToken };
    },
  };
}
