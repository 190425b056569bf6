/** Finds the columns of a folder's Parquet files whose values DuckDB would change without a word. */
import { buffer } from "node:stream/consumers";
import { type Loss, lossesIn } from "@lakehouse/remotes/parquet-losses";
import { foldName } from "@lakehouse/sql/quote";
import type { Root } from "@lakehouse/storage/storage";
import { LRUCache } from "lru-cache";
import { atOnce, type RemoteFile, readFile, versionOf } from "./files.ts";
import type { Remote } from "./remote.ts";

const known = new LRUCache<string, Loss[]>({ max: 200_000 });

/** By their folded names. `suspects` are the files whose types allow a loss. */
export async function findLossyColumns(remote: Remote, suspects: RemoteFile[]): Promise<Map<string, Loss["kind"]>> {
  if (suspects.length === 0) return new Map();

  async function inspect(bucket: Root, file: RemoteFile): Promise<Loss[]> {
    const version = versionOf(remote, file);
    const read = async (start: number, end: number) => buffer(await readFile(bucket, file, { start, end: end - 1 }));
    const losses = known.get(version) ?? (await lossesIn(file.size, read));
    // A file that has only just been written may be overwritten within the same second.
    if (Date.now() - file.modified.getTime() > 60_000) known.set(version, losses);
    return losses;
  }

  return remote.inBucket(async (bucket) => {
    const lossy = new Map<string, Loss["kind"]>();
    for (let start = 0; start < suspects.length; start += atOnce) {
      const found = await Promise.all(suspects.slice(start, start + atOnce).map((file) => inspect(bucket, file)));
      for (const { column, kind } of found.flat()) lossy.set(foldName(column), kind);
    }
    return lossy;
  });
}
