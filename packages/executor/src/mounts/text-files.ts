/**
 * Inspects both ends of each text file. The start determines how the engine should read it. The end reveals faults that
 * the engine would silently accept: a truncated compressed stream, or a row of totals.
 */
import { hash } from "node:crypto";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { type Compression, compressionOf, endSize, headOf, remoteFailed, tailOf } from "@lakehouse/remotes";
import type { Range, Root } from "@lakehouse/storage";
import { LRUCache } from "lru-cache";
import { faults } from "./failures.ts";
import { atOnce, checkLayoutCount, type Folder, type RemoteFile, readFile, versionOf } from "./files.ts";
import type { Remote } from "./remote.ts";

/** In both, `whole` says that the text is all of the file. */
export interface TextFormat<Layout> {
  /** Undefined for a file that is to be left out. */
  layoutOf(head: string, whole: boolean): Layout | undefined;
  checkTail?(layout: Layout, tail: string, whole: boolean): void;
}

/** Files that one call can read. */
export interface Group<Layout> {
  layout: Layout;
  compression: Compression;
  urls: string[];
}

/** File versions whose ends passed the check. They are cached because a compressed file must be read whole. */
const passed = new LRUCache<string, true>({ max: 200_000 });

/** In the order of their first files. */
export async function groupByLayout<Layout>(
  remote: Remote,
  { files }: Folder,
  format: TextFormat<Layout>,
): Promise<Group<Layout>[]> {
  const groups = new Map<string, Group<Layout>>();
  await remote.inBucket(async (bucket) => {
    for (let start = 0; start < files.length; start += atOnce) {
      const batch = files.slice(start, start + atOnce).map((file) => inspect(remote, bucket, file, format));
      for (const { url, layout, compression } of await Promise.all(batch)) {
        if (layout === undefined) continue;
        const id = JSON.stringify([layout, compression]);
        if (!groups.has(id)) groups.set(id, { layout, compression, urls: [] });
        groups.get(id)?.urls.push(url);
      }
      checkLayoutCount(groups.size);
    }
  });
  if (groups.size === 0) throw remoteFailed("Its files are blank.");
  return [...groups.values()];
}

async function inspect<Layout>(remote: Remote, bucket: Root, file: RemoteFile, format: TextFormat<Layout>) {
  const { key, url, size } = file;
  const get = (range?: Range): Promise<Readable> => readFile(bucket, file, range);
  // A zstd block must be whole to give anything.
  const end = (/\.(gz|zst)$/i.test(key) ? 3 : 1) * endSize;
  const start = await buffer(await get({ start: 0, end }));
  const compression = compressionOf(start);
  const head = await headOf(start, compression);
  const layout = format.layoutOf(decode(head.bytes), head.whole);

  async function readTail() {
    if (start.length <= end) return tailOf(Readable.from([start]), compression);
    if (compression !== "uncompressed") return tailOf(await get(), compression);
    return tailOf(await get({ start: Math.max(0, size - endSize - 1), end: size - 1 }), compression);
  }

  // Another mount may read the same file with other options.
  const reading = JSON.stringify([layout, !!format.checkTail, hash("sha256", start)]);
  const version = versionOf(remote, file) + hash("sha256", reading, "base64");
  if (layout !== undefined && (format.checkTail || compression !== "uncompressed") && !passed.get(version)) {
    const tail = head.whole ? head : await readTail();
    // The tail may start in the middle of a character, so decode leniently. The engine rejects invalid UTF-8 itself.
    format.checkTail?.(layout, new TextDecoder().decode(tail.bytes), tail.whole);
    passed.set(version, true);
  }
  return { url, layout, compression };
}

function decode(head: Buffer): string {
  // UTF-16 and UTF-32 have a zero byte in every ASCII letter, which UTF-8 allows.
  if (head.subarray(0, 4).includes(0)) throw remoteFailed(faults.encoding);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(head, { stream: true });
  } catch {
    throw remoteFailed(faults.encoding);
  }
}
