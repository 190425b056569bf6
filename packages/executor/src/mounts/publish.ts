/**
 * Publishes a query's rows as an Iceberg table. The files are written first, and one commit then creates or replaces
 * the table, so that a failure at any point leaves it as it was. DuckDB's own writer can replace a table only in steps.
 */

import type { IcebergCopy } from "@lakehouse/proto/internal";
import {
  castForIceberg,
  commitRequest,
  creation,
  type DataFile,
  type Draft,
  fieldIds,
  fieldsFor,
  type IcebergClient,
  keyOf,
  manifest,
  manifestList,
  namespacePath,
  remoteFailed,
  replacement,
  rowsIn,
} from "@lakehouse/remotes";
import { hasReason, LakehouseError } from "@lakehouse/runtime/errors";
import { quoteName, quoteText, quoteValue } from "@lakehouse/sql";
import { cured } from "../cures.ts";
import { exactParquet } from "../download.ts";
import type { Engines, Execution, Transaction } from "../engines.ts";
import { positionalNames } from "../guarded-sql.ts";
import type { Result } from "../read.ts";
import { clearMetadata, confine } from "./confinement.ts";
import { explainRemoteFailure } from "./failures.ts";
import { areaOfTable } from "./iceberg-scan.ts";
import { listObjects, openRemote } from "./remote.ts";

const fileBytes = 512 * 2 ** 20;
const cleanUpMs = 30_000;

export async function publishIceberg(engines: Engines, execution: Execution, copy: IcebergCopy): Promise<Result> {
  const remote = openRemote(execution, copy.remote);
  if (!remote.catalog) throw new Error("The plan's remote has no catalog.");
  const draft = await draftFor(remote.catalog, copy);
  const area = areaOfTable(remote, draft.base);
  const folderUrl = draft.base.location.replace(/\/?$/, "/");
  const folder = keyOf(remote.location, folderUrl) ?? "";
  const name = crypto.randomUUID();
  const data = `${folder}data/${name}/`;
  const entries = `${folder}metadata/${name}-m0.avro`;
  const list = `${folder}metadata/snap-${name}.avro`;
  // The table's other readers may know only the scheme that its catalog gave.
  const url = (key: string): string => folderUrl + key.slice(folder.length);
  // Ignores cancellation, so that a commit that was sent is followed to its outcome, and unused files are deleted.
  const regardless = () => openRemote({ ...execution, signal: AbortSignal.timeout(cleanUpMs) }, copy.remote);

  try {
    const reached = [...(execution.mounted?.reached ?? []), { remote, area, extensions: [] }];
    const mounted = { open: clearMetadata, ...execution.mounted, ...confine(reached) };
    const { files, snapshotId } = await engines.transact({ ...execution, mounted }, "read", async (transaction) => ({
      files: await writeFiles(transaction, copy, draft, url(data)),
      snapshotId: transaction.snapshotId,
    }));
    const id = Number((crypto.getRandomValues(new BigUint64Array(1))[0] as bigint) >> 11n);
    const snapshot = { ...draft, files, id };
    await remote.inBucket(async (bucket) => {
      const bytes = await manifest(snapshot);
      await bucket.put(entries, bytes);
      await bucket.put(list, await manifestList(snapshot, url(entries), bytes.length));
    });
    execution.signal.throwIfAborted();
    await commit(regardless().catalog as IcebergClient, copy, commitRequest(draft, snapshot, url(list)), snapshot.id);
    return { outcome: { snapshotId: BigInt(snapshotId), rowCount: BigInt(rowsIn(files)) }, data: [] };
  } catch (error) {
    if (hasReason(error, "OUTCOME_UNKNOWN")) throw error;
    const store = regardless();
    await listObjects(store, data)
      .then((listing) => [...listing.keys()].map((key) => data + key))
      .then((keys) => store.inBucket((bucket) => bucket.delete([...keys, entries, list])))
      .catch(() => {});
    throw explainRemoteFailure(error, [area]) ?? error;
  }
}

async function draftFor(catalog: IcebergClient, { namespace, table, columns, replace }: IcebergCopy): Promise<Draft> {
  const old = await catalog.load(namespace, table);
  if (old && !replace) {
    throw new LakehouseError("ALREADY_EXISTS", `The Iceberg catalog already has a table "${namespace}.${table}".`, {
      hint: "Choose another name, or ask for it to be replaced.",
    });
  }
  const base =
    old ??
    (await catalog.stage(namespace, table, { type: "struct", "schema-id": 0, fields: fieldsFor(columns).fields }));
  if (base["format-version"] !== 2)
    throw new LakehouseError("FAILED_PRECONDITION", "Only a table of Iceberg's format version 2 can be written.");
  return old ? replacement(base, columns) : creation(base, columns);
}

async function writeFiles(
  transaction: Transaction,
  { sql, columns }: IcebergCopy,
  { schema }: Draft,
  folder: string,
): Promise<DataFile[]> {
  const list = columns.map(({ name, type }, index) => `${castForIceberg(`c${index}`, type)} AS ${quoteName(name)}`);
  const options = `${exactParquet(columns)}, FIELD_IDS ${quoteValue(fieldIds(schema))}, FILE_SIZE_BYTES ${fileBytes}`;
  const { engine, signal } = transaction;
  const { text } = await cured(transaction, { text: sql, spans: [] });
  const written = await engine.query(
    `COPY (SELECT ${list.join(", ")} FROM (${text}) AS result(${positionalNames(columns)}))
     TO ${quoteText(folder.slice(0, -1))} (${options}, OVERWRITE_OR_IGNORE, RETURN_STATS)`,
    {},
    signal,
  );
  return written
    .map(([url, rows, bytes]) => ({ url: String(url), rowCount: Number(rows), size: Number(bytes) }))
    .filter(({ rowCount }) => rowCount > 0);
}

/** Unless the reason is OUTCOME_UNKNOWN, a failure means that the table is as it was. */
async function commit(
  catalog: IcebergClient,
  { namespace, table }: IcebergCopy,
  request: object,
  id: number,
): Promise<void> {
  const path = [...namespacePath(namespace), "tables", table];
  const answer = await catalog.ask(path, [200, 400, 403, 404, 409, 422], request).catch(() => undefined);
  if (answer?.status === 200) return;
  // Check the table even after a refusal: if a proxy sent the commit twice, the second gets a conflict.
  const now = await catalog.load(namespace, table).catch(() => null);
  if (now?.snapshots?.some((snapshot) => snapshot["snapshot-id"] === id)) return;
  if (!answer || now === null) {
    throw new LakehouseError("OUTCOME_UNKNOWN", "The Iceberg catalog did not say whether it took the commit.", {
      hint: "The table is either as it was, or the whole new copy. It is safe to publish again, replacing it.",
    });
  }
  if (answer.status === 409)
    throw new LakehouseError("CONFLICT", "The Iceberg table changed meanwhile. Nothing was applied.");
  throw remoteFailed(`The Iceberg catalog refused the commit (HTTP ${answer.status}). Nothing was applied.`);
}
