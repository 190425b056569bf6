/** Groups the keys of a listing into datasets. Pure. */
import { DatasetFormat } from "@lakehouse/proto/v1";

export interface Found {
  /** Its folder, without a final slash. Empty for the top one. */
  origin: string;
  format: DatasetFormat;
  /** Its data files or, of a Delta table, the files of its log. */
  keys: string[];
  problem?: string;
}

const extensions: [RegExp, DatasetFormat][] = [
  [/\.parquet$/i, DatasetFormat.PARQUET],
  [/\.[ct]sv(\.(gz|zst))?$/i, DatasetFormat.CSV],
  [/\.(json|jsonl|ndjson)(\.(gz|zst))?$/i, DatasetFormat.JSON],
];

const isPartition = (folder: string): boolean => /^[^=]+=/.test(folder);
const isBookkeeping = (name: string): boolean => name === "init" || (/^[_.]/.test(name) && !isPartition(name));

/** If the key is Delta, Hudi or Iceberg metadata, that table's folder. Only its metadata says which files are live. */
function tableOf(key: string): { origin: string; delta: boolean } | undefined {
  const [found, origin = "", marker] =
    /^(?:(.*?)\/)??(_delta_log\/|\.hoodie\/|metadata\/[^/]*\.metadata\.json(\.gz)?$)/s.exec(key) ?? [];
  return found ? { origin, delta: marker === "_delta_log/" } : undefined;
}

/** `keys` are relative to the top folder. The datasets are in order of origin, and within a folder Parquet comes first. */
export function datasetsIn(keys: string[]): Found[] {
  const found = new Map<string, Found>();
  const add = (key: string, dataset: Omit<Found, "keys">): void => {
    const id = `${dataset.origin}\0${dataset.format}`;
    if (!found.has(id)) found.set(id, { ...dataset, keys: [] });
    found.get(id)?.keys.push(key);
  };
  const tables = new Map<string, boolean>();
  for (const table of keys.flatMap((key) => tableOf(key) ?? []))
    tables.set(table.origin, table.delta || !!tables.get(table.origin));

  for (const key of keys.toSorted()) {
    const folders = key.split("/");
    const file = folders.pop() ?? "";
    const table = ["", ...folders.map((_, index) => folders.slice(0, index + 1).join("/"))].find((origin) =>
      tables.has(origin),
    );
    if (table !== undefined) {
      if (table.split("/").some(isBookkeeping)) continue;
      if (!tables.get(table)) {
        const problem = "It is an Iceberg or Hudi table, which can't be read without its catalog.";
        add(key, { origin: table, format: DatasetFormat.UNSPECIFIED, problem });
      } else if (key.startsWith(table ? `${table}/_delta_log/` : "_delta_log/")) {
        add(key, { origin: table, format: DatasetFormat.DELTA });
      }
      continue;
    }
    const format = extensions.find(([pattern]) => pattern.test(file))?.[1];
    if (!format || /^[_.]/.test(file) || folders.some(isBookkeeping)) continue;
    const partitions = folders.findIndex(isPartition);
    add(key, { origin: folders.slice(0, partitions < 0 ? undefined : partitions).join("/"), format });
  }
  return [...found].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, dataset]) => dataset);
}

/** The values that each Hive partition has among these keys, nulls left out. */
export function partitionsOf(keys: string[]): Map<string, Set<string>> {
  const partitions = new Map<string, Set<string>>();
  for (const folder of new Set(keys.flatMap((key) => key.split("/").slice(0, -1).filter(isPartition)))) {
    const name = folder.slice(0, folder.indexOf("="));
    const value = folder.slice(name.length + 1);
    const values = partitions.get(name) ?? new Set<string>();
    partitions.set(name, /^(__HIVE_DEFAULT_PARTITION__|NULL)$/.test(value) ? values : values.add(value));
  }
  return partitions;
}

/** It depends on nothing but the origin, because policies stay with a name from one crawl to the next. */
export function viewName(origin: string): string {
  return origin
    .normalize("NFKD")
    .replace(/\p{Mark}/gu, "")
    .toLowerCase()
    .replace(/[^a-z0-9_]+/g, "_")
    .replace(/^_+|_+$/g, "")
    .replace(/^(?![a-z])/, "t_")
    .slice(0, 64);
}
