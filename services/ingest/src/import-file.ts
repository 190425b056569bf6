/** One import: authorise, spool, gate, stage, load. */
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import type { MessageInitShape } from "@bufbuild/protobuf";
import type { PlanningService } from "@lakehouse/proto/lakehouse/internal/v1/planning_pb";
import {
  type ImportFileRequest,
  type ImportFileResponseSchema,
  type ImportHeader,
  WriteMode,
} from "@lakehouse/proto/lakehouse/v1/imports_pb";
import type { Client } from "@lakehouse/rpc/client";
import type { Call } from "@lakehouse/rpc/server";
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { Log } from "@lakehouse/runtime/log";
import type { Driver } from "@lakehouse/statements/driver";
import type { Storage } from "@lakehouse/storage/storage";
import type { Passed } from "./gate/gate.ts";
import { matchName } from "./gate/names.ts";
import { parseReadOptions } from "./gate/options.ts";
import { refusal, shown } from "./gate/refusal.ts";
import type { IngestSettings } from "./settings.ts";
import { spool, takeHeader } from "./spool.ts";
import type { Workroom } from "./workroom.ts";

export interface Importer {
  settings: IngestSettings;
  planning: Client<typeof PlanningService>;
  driver: Driver;
  storage: Storage;
  workroom: Workroom;
  log: Log;
}

export async function importFile(
  { settings, planning, driver, storage, workroom, log }: Importer,
  requests: AsyncIterable<ImportFileRequest>,
  call: Call,
): Promise<MessageInitShape<typeof ImportFileResponseSchema>> {
  const upload = requests[Symbol.asyncIterator]();
  const header = await takeHeader(upload);
  const { schema, table, fileName, idempotencyKey } = header;
  const mode = checkedMode(header);
  const options = parseReadOptions(header);
  const statementId = randomUUID();
  const prepared = await planning.prepareLoad({ statementId, project: header.project, schema, table, mode }, call);
  const { project, stagingKey, columns: target } = prepared;
  if (!project) throw new Error("Catalog named no project.");
  const limits = {
    unpacked: settings.LAKEHOUSE_IMPORT_UNPACKED_LIMIT,
    workbook: settings.LAKEHOUSE_IMPORT_WORKBOOK_LIMIT,
  };

  return workroom.withFolder(call.signal, async (folder) => {
    const path = join(folder, "upload");
    const checksum = await spool(upload, path, settings.LAKEHOUSE_IMPORT_SIZE_LIMIT);
    const passed = await workroom.pass({ path, fileName, options, target, limits, folder }, call.signal);
    const { columns, notes } = passed;
    const keys = header.keys.map((key) => keyColumn(key, passed));
    const answer = {
      columns: columns.map(({ name, type }) => ({ name, type })),
      rowCount: BigInt(passed.rowCount),
      notes,
    };
    if (header.preview) return answer;

    const root = storage.root(project);
    try {
      await root.putFile(stagingKey, passed.path);
      const work = { case: "load", value: { schema, table, mode, keys, columns, fileName, checksum } } as const;
      const { outcome, warnings } = await driver.run(
        { statementId, project: project.name, idempotencyKey, work },
        call,
      );
      return { ...answer, statementId, snapshotId: outcome.snapshotId, notes: [...notes, ...warnings] };
    } finally {
      await root.delete([stagingKey]).catch((err) => log.warn({ err, statementId }, "could not delete a staged file"));
    }
  });
}

/** Checked before the upload, which may be long. */
function checkedMode({ mode, keys }: ImportHeader): WriteMode {
  if ((mode === WriteMode.MERGE) === keys.length > 0) return mode || WriteMode.APPEND;
  const fault = keys.length > 0 ? "Keys are only for the mode merge." : "A merge needs at least one key column.";
  throw new LakehouseError("INVALID_REQUEST", fault, { hint: "Give --mode merge and --key COLUMN together." });
}

/** A key may be given as the file's header or as the column's name. */
function keyColumn(key: string, { columns }: Passed): string {
  const names = columns.map(({ name }) => name);
  const name = columns.find(({ comment }) => comment && comment === key)?.name ?? matchName(key, names);
  if (!name) throw refusal(`The file has no column ${shown(key)} to merge by.`, `It has ${names.join(", ")}.`);
  return name;
}
