/** Reads an Iceberg table at the snapshot that its catalog gave. Its manifests may name any file, and so are checked first. */
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Engine } from "@lakehouse/engine/engine";
import { remoteFailed } from "@lakehouse/remotes/failure";
import { presentOf, type TableMetadata } from "@lakehouse/remotes/iceberg/metadata";
import { areaOf, isWithin, keyOf } from "@lakehouse/remotes/location";
import { quoteText, quoteValue } from "@lakehouse/sql/quote";
import { metadataFolder } from "./confinement.ts";
import type { Remote } from "./remote.ts";
import { outOfReach, type Scan, tableScan } from "./scan.ts";

/** The prefix that an engine must be allowed in order to reach a table's own folder. */
export function areaOfTable({ location }: Remote, metadata: TableMetadata): string {
  const key = keyOf(location, `${metadata.location.replace(/\/$/, "")}/metadata`);
  const area = key && areaOf(location, key);
  if (!area) throw outOfReach();
  return area;
}

export async function icebergScan(remote: Remote, namespace: string, table: string): Promise<Scan> {
  const loaded = await remote.catalog?.load(namespace, table);
  if (!loaded) throw remoteFailed("Its catalog no longer has the table.", { hint: "Refresh the mount." });
  const metadata = presentOf(loaded);
  const area = areaOfTable(remote, metadata);

  function within(urls: unknown[]): string[] {
    if (!urls.every((url) => isWithin(area, url))) throw outOfReach();
    return urls;
  }

  async function named(engine: Engine, column: string, files: string[], signal: AbortSignal): Promise<string[]> {
    if (files.length === 0) return [];
    const scan = `read_avro(${quoteValue(files)}, hive_partitioning = false, union_by_name = true)`;
    return within((await engine.query(`SELECT DISTINCT ${column} FROM ${scan}`, {}, signal)).flat());
  }

  return tableScan({ remote, area, extensions: ["avro", "iceberg"] }, async (engine, signal) => {
    const lists = within(metadata.snapshots?.map((snapshot) => snapshot["manifest-list"]) ?? []);
    await named(engine, "data_file.file_path", await named(engine, "manifest_path", lists, signal), signal);
    const path = join(metadataFolder(engine), `${crypto.randomUUID()}.metadata.json`);
    await writeFile(path, JSON.stringify(metadata));
    return ["iceberg_scan", quoteText(path)];
  });
}
