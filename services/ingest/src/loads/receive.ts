/** Receives a drop that is uploaded to a source. It is stored and recorded, then loaded like one the sensor found. */
import { hash, randomUUID } from "node:crypto";
import { stat } from "node:fs/promises";
import { join } from "node:path";
import type { DropHeader } from "@lakehouse/proto/v1";
import type { Call } from "@lakehouse/rpc";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { describeCaller, mayWrite, requireWritingToken } from "@lakehouse/statements";
import type { Ingest } from "../ingest.ts";
import { type Part, spool, takeHeader } from "../spool.ts";
import { awaitLoad, type LoadMessage, loadMessage } from "./messages.ts";
import { requireMatch, sentKey } from "./paths.ts";
import { type LoadRow, land, type NewDrop } from "./records.ts";
import { findSource, passAsSource } from "./source-gate.ts";

export async function receiveDrop(
  ingest: Ingest,
  way: "upload" | "rows",
  requests: AsyncIterable<Part<DropHeader>>,
  call: Call,
): Promise<LoadMessage> {
  const { settings, storage, workroom } = ingest;
  const upload = requests[Symbol.asyncIterator]();
  const header = await takeHeader(upload);
  const caller = await describeCaller(ingest, header.project, call);
  const found = await findSource(ingest, caller.project.name, header.source);
  if (!found || !mayWrite(caller, found.target))
    throw new LakehouseError("NOT_FOUND", `There is no source "${header.source}" whose table you may write to.`);
  requireWritingToken(caller);
  const { name: source, schema, table } = found.source;
  if (found.stopped)
    throw new LakehouseError("FAILED_PRECONDITION", `The principal of the source "${source}" is disabled.`);
  if (way === "upload" && header.fileName) requireMatch(header.fileName, found.source.patterns);

  const id = randomUUID();
  const idempotencyKey = header.idempotencyKey || call.idempotencyKey;
  const known = { id, way, file_name: header.fileName || (way === "rows" ? "rows.json" : "upload") };
  const received = await workroom.withFolder(caller.name, call.signal, async (folder) => {
    const path = join(folder, "upload");
    const checksum = await spool(upload, path, settings.LAKEHOUSE_IMPORT_SIZE_LIMIT);
    if (header.dryRun) {
      const { passed } = await passAsSource(ingest, found, { ...known, path, folder, checksum }, call);
      return {
        trial: { source, table: `${schema}.${table}`, rowCount: BigInt(passed.rowCount), notes: passed.notes },
      };
    }
    const key = sentKey(settings, source, id, known.file_name);
    const root = storage.root(found.project);
    await root.putFile(key, path);
    const row = await landOnce(ingest, {
      ...known,
      project: found.project.name,
      source,
      target: found.target,
      table_name: `${schema}.${table}`,
      key,
      checksum,
      size: (await stat(path)).size,
      sender: caller.name,
      idempotency_key: idempotencyKey ? hash("sha256", `${caller.id} ${idempotencyKey}`) : null,
    });
    if (row.id !== id) await root.delete([key]);
    if (row.checksum === checksum) return { row };
    throw new LakehouseError("IDEMPOTENCY_KEY_REUSED", "This idempotency key was already used for other content.");
  });
  if (!received.row) return received.trial;
  return loadMessage(header.noWait ? received.row : await awaitLoad(ingest, received.row.id, call.signal), caller);
}

/** The drop's new record, or the one that already has its idempotency key. */
async function landOnce({ database }: Ingest, drop: NewDrop): Promise<LoadRow> {
  const text = "SELECT * FROM ingest.loads WHERE (project, source, idempotency_key) = ($1, $2, $3)";
  const row =
    (await land(database, [drop]))[0] ??
    (await database.query<LoadRow>(text, [drop.project, drop.source, drop.idempotency_key]))[0];
  if (!row) throw new Error("The drop was not recorded.");
  return row;
}
