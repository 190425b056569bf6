/** Reads a folder of Parquet, CSV or JSON files. Lakehouse lists them, so nothing in a file chooses what is read. */
import { EngineError } from "@lakehouse/engine";
import { type Dataset, DatasetFormat } from "@lakehouse/proto/v1";
import { areaOf, partitionFits, partitionsOf, partitionType, remoteFailed, urlOf } from "@lakehouse/remotes";
import { type Column, foldName } from "@lakehouse/sql";
import type { StoredObject } from "@lakehouse/storage";
import { csvFiles } from "./csv-files.ts";
import { type Folder, isPartition } from "./files.ts";
import { jsonFiles } from "./json-files.ts";
import { parquetFiles } from "./parquet-files.ts";
import { readerOf } from "./partitions.ts";
import type { Remote } from "./remote.ts";
import { outOfReach, type Scan, typedColumn } from "./scan.ts";
import { convertedColumn, withTextTypes } from "./text-columns.ts";

const maxFiles = 100_000;

/** `objects` lie under `folder`. */
export async function folderScan(
  remote: Remote,
  { format, csv }: Pick<Dataset, "format" | "csv">,
  folder: string,
  objects: StoredObject[],
): Promise<Scan> {
  const keys = objects.map(({ key }) => key.slice(folder.length));
  if (keys.length > maxFiles) throw remoteFailed("It is past the limit of 100,000 files.");
  const areas = new Set(keys.map((key) => areaOf(remote.location, folder + key)));
  const [area] = areas;
  if (!area || areas.size > 1) throw outOfReach();
  // DuckDB finds partitions in the whole path, the location's own folders too.
  const partitions = partitionsOf(partitionsOf(keys).size > 0 ? keys.map((key) => folder + key) : []);
  const partitionColumns = [...partitions].map(([name, values]) => ({ name, type: partitionType(values) }));
  const isJson = format === DatasetFormat.JSON;
  const holder = isJson ? "JSON" : "VARCHAR";
  const contents: Folder = {
    files: objects.map((object) => ({ ...object, url: urlOf(remote.location, object.key) })),
    partitions: [...partitions.keys()],
    read: readerOf(partitions),
  };
  const files =
    format === DatasetFormat.PARQUET
      ? parquetFiles(remote, contents)
      : await (isJson ? jsonFiles(remote, contents) : csvFiles(remote, contents, csv));
  const inFiles = (columns: Column[]): Column[] => columns.filter(({ name }) => !isPartition(contents, name));

  function column({ name, type }: Column, changed: string): string {
    if (partitions.has(name) || format === DatasetFormat.PARQUET) return typedColumn({ name, type }, changed);
    return convertedColumn({ name, type }, holder, changed);
  }

  return {
    remote,
    area,
    extensions: [],
    async survey(engine, signal) {
      const stored = inFiles(await files.stored(engine, signal));
      if (stored.length === 0) throw remoteFailed("Its files have no columns.");
      const typed =
        format === DatasetFormat.PARQUET ? stored : await withTextTypes(engine, files, stored, holder, signal);
      return [...typed, ...partitionColumns];
    },
    async query(engine, columns, changed, signal) {
      const misfit = columns.some(({ name, type }) => !partitionFits(partitions.get(name) ?? new Set(), type));
      // A CSV file with a misspelt header would otherwise give rows of nulls.
      const now = format === DatasetFormat.CSV ? inFiles(await files.stored(engine, signal)) : [];
      if (misfit || now.some(({ name }) => !columns.some((each) => foldName(each.name) === foldName(name))))
        throw new EngineError({ type: "Invalid Input", message: changed });
      return `SELECT ${columns.map((each) => column(each, changed)).join(", ")} FROM ${await files.from(engine, columns, signal)}`;
    },
  };
}
