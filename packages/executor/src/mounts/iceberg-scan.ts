/** Reads an Iceberg table at the snapshot that its catalog gave. Its manifests may name any file, and so are checked first. */
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { areaOf, formerDates, isWithin, keyOf, presentOf, remoteFailed, type TableMetadata } from "@lakehouse/remotes";
import { quoteText } from "@lakehouse/sql";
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

  function requireWithin(urls: unknown[]): void {
    if (!urls.every((url) => isWithin(area, url))) throw outOfReach();
  }

  // The virtual column can't be given another name: DuckDB 1.5.5 then fails on a partitioned table.
  const hidden = metadata.schemas?.some(({ fields }) => fields.some(({ name }) => /^filename$/i.test(name))) ?? true;
  return tableScan(
    { remote, area, extensions: ["avro", "iceberg"] },
    hidden ? undefined : "filename",
    async (engine, signal) => {
      const check = async (sql: string) => requireWithin((await engine.query(sql, {}, signal)).flat());
      // Each level is checked before the next is opened.
      for (const { "manifest-list": list = "" } of metadata.snapshots ?? []) {
        requireWithin([list]);
        await check(`SELECT manifest_path FROM read_avro(${quoteText(list)}, hive_partitioning = false)`);
      }
      const path = join(metadataFolder(engine), `${crypto.randomUUID()}.metadata.json`);
      await writeFile(path, JSON.stringify(metadata));
      if (metadata.snapshots?.length)
        await check(`SELECT DISTINCT unnest([manifest_path, file_path]) FROM iceberg_metadata(${quoteText(path)})`);
      return { scan: `iceberg_scan(${quoteText(path)})`, widened: formerDates(metadata) };
    },
  );
}
