/** One import: authorise, spool, gate, record, stage, load. */
import { randomUUID } from "node:crypto";
import { stat } from "node:fs/promises";
import { join } from "node:path";
import type { MessageInitShape } from "@bufbuild/protobuf";
import { parseReadOptions } from "@lakehouse/inference";
import {
  type ImportFileRequest,
  type ImportFileResponseSchema,
  type ImportHeader,
  WriteMode,
} from "@lakehouse/proto/v1";
import type { Call } from "@lakehouse/rpc";
import { hasReason, LakehouseError } from "@lakehouse/runtime/errors";
import { describeCaller, type StatementResult } from "@lakehouse/statements";
import type { Ingest } from "./ingest.ts";
import { importsFolder, sentKey } from "./loads/paths.ts";
import { conclude, type Ending, land, loaded, type NewDrop, refused } from "./loads/records.ts";
import { spool, takeHeader } from "./spool.ts";
import { keyColumn, limitsOf, type Staging, stageAndLoad } from "./staging.ts";

export async function importFile(
  ingest: Ingest,
  requests: AsyncIterable<ImportFileRequest>,
  call: Call,
): Promise<MessageInitShape<typeof ImportFileResponseSchema>> {
  const { settings, planning, storage, workroom } = ingest;
  const upload = requests[Symbol.asyncIterator]();
  const header = await takeHeader(upload);
  const { schema, table, fileName, sources, copies } = header;
  const idempotencyKey = header.idempotencyKey || call.idempotencyKey;
  const mustCreate = header.ifVersion === "none";
  if (header.ifVersion && !mustCreate)
    throw new LakehouseError(
      "INVALID_REQUEST",
      'In an import, ifVersion is empty, or "none" for a table that must be new.',
    );
  const mode = checkedMode(header);
  const options = parseReadOptions(header);
  const statementId = randomUUID();
  // A repeat finds the table that the first request made. Planning knows it by its key, and refuses any other.
  const aim = { schema, table, mode, mustCreate: mustCreate && (header.dryRun || !idempotencyKey) };
  const prepared = await planning.prepareLoad({ ...aim, statementId, project: header.project }, call);
  const { project, name: sender } = await describeCaller(ingest, header.project, call);

  return workroom.withFolder(sender, call.signal, async (folder) => {
    const path = join(folder, "upload");
    const checksum = await spool(upload, path, settings.LAKEHOUSE_IMPORT_SIZE_LIMIT);
    const request = {
      path,
      fileName,
      options,
      target: mustCreate ? [] : prepared.columns,
      limits: limitsOf(ingest),
      folder,
    };
    const passed = await workroom.pass(sender, request, call.signal);
    const { columns, notes } = passed;
    const keys = header.keys.map((key) => keyColumn(key, passed));
    const answer = {
      columns: columns.map(({ name, type }) => ({ name, type })),
      rowCount: BigInt(passed.rowCount),
      notes,
    };
    if (header.dryRun) return answer;

    const key = prepared.raw ? sentKey(settings, importsFolder, statementId, fileName) : undefined;
    if (key) await storage.root(project).putFile(key, path);
    const drop: NewDrop = {
      id: statementId,
      project: project.name,
      source: "",
      way: "import",
      sender,
      report: { notes },
      target: prepared.target,
      table_name: `${schema}.${table}`.toLowerCase(),
      file_name: fileName,
      key,
      checksum,
      size: (await stat(path)).size,
    };
    const load = { schema, table, mode, keys, columns, fileName, checksum, mustCreate, sources, copies };
    const staging = { statementId, idempotencyKey, prepared, passed, load };
    const { outcome, warnings } = await loadOnRecord(ingest, drop, staging, call);
    return { ...answer, statementId, snapshotId: outcome.snapshotId, notes: [...notes, ...warnings] };
  });
}

/** Records the load first, under a lease. If this replica dies, another finishes the record from the receipt. */
async function loadOnRecord(ingest: Ingest, drop: NewDrop, staging: Staging, call: Call): Promise<StatementResult> {
  const { database, loads, landing, settings, log } = ingest;
  const [row] = await land(database, [drop], settings.LAKEHOUSE_LEASE_SECONDS * 1000);
  if (!row) throw new Error("The import was not recorded.");
  using lease = loads.hold(row);
  const end = (ending: () => Promise<Ending>): Promise<void> =>
    ending()
      .then((known) => conclude(database, lease, known))
      .catch((err) => log.warn({ err, loadId: row.id }, "could not record how an import ended"));

  const result = await stageAndLoad(ingest, staging, call).catch(async (error) => {
    if (!hasReason(error, "OUTCOME_UNKNOWN")) await end(async () => refused(error));
    throw error;
  });
  await end(async () => {
    // With a key, the outcome may be that of an earlier import.
    const own = staging.idempotencyKey ? await landing.findReceipt({ project: row.project, loadId: row.id }) : result;
    return own.outcome ? loaded(own.outcome) : { state: "duplicate" };
  });
  return result;
}

/** Checked before the upload, which may be long. */
function checkedMode({ mode, keys }: ImportHeader): WriteMode {
  const keyed = mode === WriteMode.MERGE || mode === WriteMode.REPLACE_PARTITION;
  if (keyed === keys.length > 0) return mode || WriteMode.APPEND;
  const fault = keyed ? "This mode needs at least one key column." : "Keys are only for merge and replace-partition.";
  throw new LakehouseError("INVALID_REQUEST", fault, { hint: "Give the options mode and keys together." });
}
