/** Finds the columns of a folder's Parquet files whose values DuckDB would silently change. */
import { createWriteStream } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { type Engine, findCutColumns, nanosecondFields } from "@lakehouse/engine";
import { type Loss, type Span, suspicionsOf } from "@lakehouse/remotes";
import { foldName } from "@lakehouse/sql";
import type { Root } from "@lakehouse/storage";
import { LRUCache } from "lru-cache";
import { metadataFolder } from "./confinement.ts";
import { atOnce, type RemoteFile, readFile, versionOf } from "./files.ts";
import type { Remote } from "./remote.ts";

/** A condition on `parquet_schema`, for the fields that may suffer a loss. */
export const suspectFields = `precision > 38 OR type = 'INT96' OR name = 'metadata' OR ${nanosecondFields}`;

const known = new LRUCache<string, Loss[]>({ max: 200_000 });

/** Keyed by folded column name. `suspects` are the files that have a column of a type that may lose data. */
export async function findLossyColumns(
  remote: Remote,
  suspects: RemoteFile[],
  engine: Engine,
  signal: AbortSignal,
): Promise<Map<string, Loss["kind"]>> {
  if (suspects.length === 0) return new Map();

  /** Bounds can't show that no value has nanoseconds, so the engine reads a copy that holds only those columns. */
  async function cutColumns(bucket: Root, file: RemoteFile, spans: Span[]): Promise<string[] | undefined> {
    const copy = join(metadataFolder(engine), `${crypto.randomUUID()}.parquet`);
    await writeFile(copy, "PAR1");
    for (const span of spans) {
      const bytes = await readSpan(bucket, file, span);
      await pipeline(bytes, createWriteStream(copy, { flags: "r+", start: span[0] }), { signal });
    }
    return findCutColumns(engine, copy, signal);
  }

  const losses = new Map(suspects.map((file) => [file, known.get(versionOf(remote, file))]));
  const unknown = suspects.filter((file) => !losses.get(file));
  await remote.inBucket(async (bucket) => {
    for (let start = 0; start < unknown.length; start += atOnce) {
      const footers = unknown.slice(start, start + atOnce).map(async (file) => {
        const read = async (span: Span) => buffer(await readSpan(bucket, file, span));
        return { file, ...(await suspicionsOf(file.size, read)) };
      });
      // An engine answers one query at a time.
      for (const { file, wide, timed, spans } of await Promise.all(footers)) {
        const cut = timed.length > 0 ? ((await cutColumns(bucket, file, spans)) ?? timed) : [];
        const found = [
          ...cut.map((column): Loss => ({ column, kind: "nanoseconds" })),
          ...wide.map((column): Loss => ({ column, kind: "wideDecimal" })),
        ];
        losses.set(file, found);
        // Don't cache a new file's result: an overwrite within the same second could have the same version.
        if (Date.now() - file.modified.getTime() > 60_000) known.set(versionOf(remote, file), found);
      }
    }
  });
  return new Map(
    [...losses.values()].flatMap((found = []) => found.map(({ column, kind }) => [foldName(column), kind])),
  );
}

function readSpan(bucket: Root, file: RemoteFile, [start, end]: Span) {
  return readFile(bucket, file, { start, end: end - 1 });
}
