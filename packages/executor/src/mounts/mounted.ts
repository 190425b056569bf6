/** Makes the datasets that a plan reads into the temporary views that its SQL names. */
import { type Engine, isEngineError } from "@lakehouse/engine";
import { datasetView } from "@lakehouse/plans";
import type { MountedDataset } from "@lakehouse/proto/internal";
import { type Dataset, DatasetFormat } from "@lakehouse/proto/v1";
import { datasetsIn, isPlain, remoteFailed } from "@lakehouse/remotes";
import { hasReason, LakehouseError } from "@lakehouse/runtime/errors";
import { nullRow, quoteName } from "@lakehouse/sql";
import type { StoredObject } from "@lakehouse/storage";
import type { Execution } from "../engines.ts";
import { type Confinement, clearMetadata, confine } from "./confinement.ts";
import { deltaScan } from "./delta-scan.ts";
import { explainRemoteFailure } from "./failures.ts";
import { folderScan } from "./folder-scan.ts";
import { icebergScan } from "./iceberg-scan.ts";
import { listObjects, openRemote, type Remote } from "./remote.ts";
import { outOfReach, type Scan } from "./scan.ts";

export interface Mounted extends Confinement {
  /** Sets up an engine that has been checked out of the pool. */
  open(engine: Engine): Promise<void>;
  /** Runs `work` with the views emptied, so that a bound plan shows only what the statement touches besides them. */
  emptied?<T>(engine: Engine, work: () => Promise<T>): Promise<T>;
}

const changedMark = "The dataset has changed: ";

/** Runs `work` with the plan's datasets. It asks remotes before taking an engine, so a slow remote ties up none. */
export async function withDatasets<T>(execution: Execution, work: (execution: Execution) => Promise<T>): Promise<T> {
  const { plan, signal } = execution;
  if (plan.datasets.length === 0) return work(execution);
  // Every mention of a dataset reads the same files.
  const located = new Map<string | undefined, Promise<Scan>>();
  const scans = await Promise.all(
    plan.datasets.map((each) => {
      const scan = located.get(each.dataset?.name) ?? locate(execution, each);
      located.set(each.dataset?.name, scan);
      return scan.catch(blame(each));
    }),
  );
  const confinement = confine(scans);
  const columnsAt = (index: number) => plan.datasets[index]?.dataset?.columns ?? [];
  const define = (engine: Engine, index: number, query: string) =>
    engine.query(`CREATE OR REPLACE TEMP VIEW ${quoteName(datasetView(index)[2])} AS ${query}`, {}, signal);
  const queries: string[] = [];

  async function open(engine: Engine): Promise<void> {
    await clearMetadata(engine);
    for (const [index, scan] of scans.entries()) {
      try {
        queries[index] = await scan.query(engine, columnsAt(index), `${changedMark}${index}.`, signal);
        await define(engine, index, queries[index]);
      } catch (error) {
        const mounted = plan.datasets[index] as MountedDataset;
        const lostColumn =
          isEngineError(error, "Binder") && /Referenced column|cannot be referenced/.test(error.message);
        if (lostColumn || changedIn(error)) throw changed(mounted);
        blame(mounted)(explainRemoteFailure(error) ?? error);
      }
    }
  }

  async function emptied<Result>(engine: Engine, check: () => Promise<Result>): Promise<Result> {
    for (const index of scans.keys()) await define(engine, index, nullRow(columnsAt(index)));
    const result = await check();
    for (const [index, query] of queries.entries()) await define(engine, index, query);
    return result;
  }

  function changedIn(error: unknown): MountedDataset | undefined {
    const marked = isEngineError(error) && error.message.startsWith(changedMark);
    return marked ? plan.datasets[Number.parseInt(error.message.slice(changedMark.length), 10)] : undefined;
  }

  try {
    return await work({ ...execution, mounted: { ...confinement, open, emptied } });
  } catch (error) {
    const dataset = changedIn(error);
    throw dataset ? changed(dataset) : (explainRemoteFailure(error, confinement.areas) ?? error);
  }
}

export function folderOf({ location }: Remote, origin: string): string {
  if (origin && !isPlain(origin)) throw outOfReach();
  return location.prefix + (origin && `${origin}/`);
}

/** `objects` lie under `folder`, which is the dataset's own. */
export function storageScan(
  remote: Remote,
  dataset: Pick<Dataset, "format" | "csv">,
  folder: string,
  objects: StoredObject[],
): Scan | Promise<Scan> {
  if (dataset.format !== DatasetFormat.DELTA) return folderScan(remote, dataset, folder, objects);
  const keys = objects.map(({ key }) => key.slice(folder.length));
  return deltaScan(remote, folder, keys);
}

async function locate(execution: Execution, { remote: access, namespace, dataset }: MountedDataset): Promise<Scan> {
  if (!dataset) throw new Error("The plan's dataset is incomplete.");
  const remote = openRemote(execution, access);
  const { origin, format } = dataset;
  if (format === DatasetFormat.ICEBERG) return icebergScan(remote, namespace, origin);
  const folder = folderOf(remote, origin);
  const log = format === DatasetFormat.DELTA ? "_delta_log/" : "";
  const listing = await listObjects(remote, folder + log);
  const keys = [...listing.keys()].map((key) => log + key);
  const found = datasetsIn(keys).find((each) => each.origin === "" && each.format === format);
  if (!found) throw remoteFailed("Its files are gone.", { hint: "Refresh the mount." });
  const objects = found.keys.flatMap((key) => listing.get(key.slice(log.length)) ?? []);
  return storageScan(remote, dataset, folder, objects);
}

function subject({ label }: MountedDataset): string {
  return label ? `The dataset "${label}"` : "A dataset behind a view or a policy";
}

function blame(dataset: MountedDataset): (error: unknown) => never {
  return (error) => {
    if (!hasReason(error, "REMOTE_FAILED")) throw error;
    throw remoteFailed(`${subject(dataset)} can't be read. ${error.message}`, { hint: error.hint, cause: error.cause });
  };
}

function changed(dataset: MountedDataset): LakehouseError {
  const message = `${subject(dataset)} no longer fits the columns that it was mounted with.`;
  return new LakehouseError("FAILED_PRECONDITION", message, {
    hint: "The mount's owner can refresh the mount.",
  });
}
