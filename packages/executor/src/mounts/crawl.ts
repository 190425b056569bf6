/** Finds a remote's datasets, and their columns. */
import { create, toBinary } from "@bufbuild/protobuf";
import type { Crawl } from "@lakehouse/proto/internal";
import { CrawlRemoteResponseSchema, type Dataset, DatasetFormat, DatasetSchema } from "@lakehouse/proto/v1";
import { areaOf, datasetsIn, isPlain, remoteFailed, viewName } from "@lakehouse/remotes";
import { hasReason, LakehouseError } from "@lakehouse/runtime/errors";
import type { Engines, Execution } from "../engines.ts";
import type { Result } from "../read.ts";
import { clearMetadata, confine } from "./confinement.ts";
import { explainRemoteFailure } from "./failures.ts";
import { icebergScan } from "./iceberg-scan.ts";
import { folderOf, storageScan } from "./mounted.ts";
import { listObjects, openRemote, type Remote } from "./remote.ts";
import type { Scan } from "./scan.ts";

interface Candidate extends Pick<Dataset, "name" | "origin" | "format" | "csv"> {
  locate(): Scan | Promise<Scan>;
}

const maxDatasets = 1000;

export async function runCrawl(engines: Engines, execution: Execution, crawl: Crawl): Promise<Result> {
  const { remote: access, namespace, csv } = crawl;
  const remote = openRemote(execution, access);
  const candidates = () => (remote.catalog ? inCatalog(remote, namespace) : inStorage(remote, csv));
  const found =
    remote.catalog && !namespace
      ? { namespaces: await remote.catalog.namespaces() }
      : { datasets: await survey(engines, execution, await candidates()) };
  const data = toBinary(CrawlRemoteResponseSchema, create(CrawlRemoteResponseSchema, found));
  return { outcome: { sizeBytes: BigInt(data.length) }, data: [data] };
}

async function inCatalog(remote: Remote, namespace: string): Promise<Candidate[]> {
  const tables = await remote.catalog?.tables(namespace);
  if (!tables) throw new LakehouseError("NOT_FOUND", `The Iceberg catalog has no namespace "${namespace}".`);
  return tables.map((origin) => ({
    name: viewName(origin),
    origin,
    format: DatasetFormat.ICEBERG,
    locate: () => icebergScan(remote, namespace, origin),
  }));
}

async function inStorage(remote: Remote, options: Crawl["csv"]): Promise<Candidate[]> {
  const { location } = remote;
  // Hide a project's private folders. Keep a key that isn't plain, so that its dataset reports the problem.
  const visible = (key: string): boolean => {
    const [top = ""] = key.split("/");
    return !location.shared || (key !== top && isPlain(top) && !!areaOf(location, `${location.prefix || `${top}/`}x`));
  };
  const topName = location.prefix.split("/").at(-2) ?? location.bucket;
  const listing = await listObjects(remote, location.prefix, visible);
  return datasetsIn([...listing.keys()]).map(({ origin, format, keys, problem }) => {
    const name = viewName(origin || topName);
    const csv = format === DatasetFormat.CSV && Object.hasOwn(options, name) ? options[name] : undefined;
    function locate(): Scan | Promise<Scan> {
      if (problem) throw remoteFailed(problem);
      const objects = keys.flatMap((key) => listing.get(key) ?? []);
      return storageScan(remote, { format, csv }, folderOf(remote, origin), objects);
    }
    return { name, origin, format, csv, locate };
  });
}

/** One dataset's problem doesn't fail the others. */
async function survey(engines: Engines, execution: Execution, candidates: Candidate[]): Promise<Dataset[]> {
  if (candidates.length > maxDatasets) {
    throw remoteFailed("The remote is past the limit of 1,000 datasets.", { hint: "Register narrower locations." });
  }
  const datasets = candidates.map(({ name, origin, format, csv }) =>
    create(DatasetSchema, { name, origin, format, csv }),
  );
  const noteIn = (dataset: Dataset) => (thrown: unknown) => {
    const error = explainRemoteFailure(thrown) ?? thrown;
    if (!hasReason(error, "REMOTE_FAILED")) throw error;
    dataset.problem = error.message;
  };
  const scans = new Map<Dataset, Scan>();
  for (const [index, dataset] of datasets.entries()) {
    dataset.problem = clashOf(dataset, datasets);
    if (dataset.problem) continue;
    await Promise.try(async () => scans.set(dataset, await (candidates[index] as Candidate).locate())).catch(
      noteIn(dataset),
    );
  }
  if (scans.size === 0) return datasets;
  const mounted = { ...confine([...scans.values()]), open: clearMetadata };
  await engines.borrow({ ...execution, mounted }, "read", async ({ engine }) => {
    for (const [dataset, scan] of scans) {
      await scan.survey(engine, execution.signal).then((columns) => {
        dataset.columns = create(DatasetSchema, { columns }).columns;
      }, noteIn(dataset));
    }
  });
  return datasets;
}

/** If two origins would get the same view name, neither gets it, so that one can't take over the other's grants. */
function clashOf(dataset: Dataset, all: Dataset[]): string {
  const rivals = all.filter(({ name }) => name === dataset.name);
  if (rivals.some(({ origin }) => origin !== dataset.origin)) return "Another dataset's view would have the same name.";
  return rivals[0] === dataset ? "" : "Its folder also holds files of another format, which are mounted instead.";
}
