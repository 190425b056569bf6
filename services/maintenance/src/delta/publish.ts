/** Brings one copy in line with what catalog wants of it. */

import type { CopyContent, WantedCopy } from "@lakehouse/proto/internal";
import { DeltaCopyEventSchema } from "@lakehouse/proto/lakehouse/events/v1/events_pb";
import type { Call } from "@lakehouse/rpc";
import { backoff } from "@lakehouse/runtime";
import { hasReason, LakehouseError, type Reason } from "@lakehouse/runtime/errors";
import type { Counts } from "../jobs/index.ts";
import type { Maintenance } from "../maintenance.ts";
import { announce } from "../outbox.ts";
import { writeCheckpoint } from "./checkpoint.ts";
import { writeClaim } from "./claims.ts";
import { type Folder, folderOf, inTurn, isInStep, newestEntry, occupied, writeEntry } from "./folder.ts";
import { addOf, dataFilePrefix, metadataOf } from "./log.ts";
import {
  adoptLog,
  type Copy,
  claimCopy,
  isCurrent,
  isSameCopy,
  type Named,
  overtaken,
  recordVersion,
} from "./records.ts";
import { clearStaging, type Staged, stage } from "./staging.ts";
import { contentOf, nameOf, wantedCopies } from "./wanted.ts";
import { withdraw, withdrawIfUnwanted } from "./withdraw.ts";

const checkpointEvery = 25;
const maxTries = 8;
/** Errors to retry: another lease holder, or an erasure, can delete staged files and old versions. */
const passing: Reason[] = ["CONFLICT", "VERSION_NOT_FOUND", "NOT_FOUND"];

/** `afresh` writes all of it again, even if it is current. Fails if the copy is withheld. */
export async function publish(maintenance: Maintenance, named: Named, call: Call, afresh = false): Promise<Counts> {
  for (let tries = 1; ; tries++) {
    try {
      return await attempt(maintenance, named, call, afresh);
    } catch (error) {
      if (tries === maxTries || !hasReason(error, ...passing)) throw error;
      await backoff(tries, call.signal);
    }
  }
}

async function attempt(maintenance: Maintenance, named: Named, call: Call, afresh: boolean): Promise<Counts> {
  const [wanted] = await wantedCopies(maintenance, named);
  const withdrawn = await withdrawIfUnwanted(maintenance, named, call.signal);
  if (wanted?.standing.case === "withheld") {
    const { reason, message, hint } = wanted.standing.value;
    throw new LakehouseError(reason as Reason, message, { hint });
  }
  const seen = contentOf(wanted);
  if (!wanted || !seen) return { withdrawn: Number(withdrawn) };

  const folder = folderOf(maintenance, { ...named, bucket: wanted.project?.bucket ?? "" });
  const copy = await inTurn(maintenance, named, call.signal, (known) => prepare(folder, known, wanted, seen));
  // Ask again now that the copy is recorded: an erasure either sees the record, or committed before this snapshot.
  const content = contentOf((await wantedCopies(maintenance, named))[0]);
  if (content?.shapeKey !== seen.shapeKey) throw overtaken();
  if (!afresh && isCurrent(copy, content)) return { version: copy.version };
  try {
    const staged = await stage(folder, copy, content, afresh, call);
    return await inTurn(maintenance, named, call.signal, async (now) => {
      const [still] = await wantedCopies(maintenance, named);
      if (!contentOf(still) || !isSameCopy(copy, still) || now?.id !== copy.id || now.version !== copy.version)
        throw overtaken();
      return commit(folder, copy, content, staged, call.signal);
    });
  } finally {
    await clearStaging(folder, copy);
  }
}

/** Claims an empty folder, or finishes what an earlier holder left. */
async function prepare(folder: Folder, known: Copy | undefined, wanted: WantedCopy, content: CopyContent) {
  const { database } = folder.maintenance;
  const same = known && isSameCopy(known, wanted) ? await caughtUp(folder, known) : undefined;
  const kept = same && (await isInStep(folder, same)) ? same : undefined;
  if (kept) await writeEntry(folder, kept);
  else if (known) await withdraw(folder, known);
  if (!kept && (await folder.list()).length > 0) throw occupied(nameOf(wanted));
  const copy = await claimCopy(database, wanted, content);
  await writeClaim(folder, copy);
  return copy;
}

/** After a failover or a restore the log may be ahead of the record. Readers have seen those versions, so it goes on from them. */
async function caughtUp(folder: Folder, copy: Copy): Promise<Copy> {
  const newest = await newestEntry(folder, copy);
  if (newest <= copy.version) return copy;
  const files = (await folder.list()).map(({ key }) => key).filter((key) => key.startsWith(dataFilePrefix(copy.id)));
  return adoptLog(folder.maintenance.database, copy, newest, files);
}

async function commit(folder: Folder, copy: Copy, content: CopyContent, { files, whole }: Staged, signal: AbortSignal) {
  const { maintenance, root, path } = folder;
  const added = await Array.fromAsync(files, async (file) => {
    signal.throwIfAborted();
    const name = `${dataFilePrefix(copy.id)}${crypto.randomUUID()}.parquet`;
    await root.put(path + name, await root.get(file.key));
    return addOf(name, file, content, Date.now());
  });
  if (!(await isInStep(folder, copy))) throw overtaken();
  const metadata = whole && metadataOf(copy.id, content, whole.partitionColumns);
  const next = await maintenance.database.transaction(async (transaction) => {
    const recorded = await recordVersion(transaction, copy, content, { metadata, added });
    const { project, schema, table, version } = recorded;
    const event = { type: "lakehouse.delta.published", project, subject: `${schema}.${table}` };
    const data = { project, schema, table, deltaVersion: BigInt(version), snapshotId: content.snapshotId };
    await announce(transaction, event, DeltaCopyEventSchema, data);
    return recorded;
  });
  await writeEntry(folder, next);
  if (next.version > 0 && next.version % checkpointEvery === 0) await writeCheckpoint(folder, next);
  const rows = files.reduce((sum, { rowCount }) => sum + rowCount, 0);
  return { version: next.version, [whole ? "rowsWritten" : "rowsAppended"]: rows, files: files.length };
}
