/** Reads the beginning of each text file, which says how the engine is to read all of it. */
import type { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { createGunzip, createZstdDecompress } from "node:zlib";
import { remoteFailed } from "@lakehouse/remotes/failure";
import { hasReason } from "@lakehouse/runtime/errors";
import { faults } from "./failures.ts";
import { checkLayoutCount, type Folder } from "./files.ts";
import type { Remote } from "./remote.ts";

/** Files that one call can read. */
export interface Group<Layout> {
  layout: Layout;
  compression: string;
  urls: string[];
}

const headBytes = 2 ** 17;
const atOnce = 16;

const compressions = [
  { name: "gzip", signature: "1f8b", open: createGunzip },
  { name: "zstd", signature: "28b52ffd", open: createZstdDecompress },
];

/** In the order of their first files. A file for which `layoutOf` has nothing is left out. */
export async function groupByLayout<Layout>(
  remote: Remote,
  { urls }: Folder,
  layoutOf: (head: string, whole: boolean) => Layout | undefined,
): Promise<Group<Layout>[]> {
  const groups = new Map<string, Group<Layout>>();
  await remote.inBucket(async (bucket) => {
    async function inspect([key, url]: [string, string]) {
      // A zstd block must be whole to give anything.
      const end = (/\.(gz|zst)$/i.test(key) ? 3 : 1) * headBytes;
      const body = await bucket.get(key, { start: 0, end }).catch((error) => {
        throw hasReason(error, "NOT_FOUND") ? remoteFailed(faults.missing) : error;
      });
      const stored = await buffer(body);
      const packing = compressions.find(({ signature }) => stored.toString("hex", 0, 4).startsWith(signature));
      const head = packing ? await unpack(packing.open().end(stored)) : stored;
      // UTF-16 and UTF-32 have a zero byte in every ASCII letter. The engine finds other encodings, however late.
      if (head.subarray(0, 4).includes(0)) throw remoteFailed(faults.encoding);
      const whole = stored.length <= end && head.length <= headBytes;
      const layout = layoutOf(new TextDecoder().decode(head.subarray(0, headBytes)), whole);
      return { url, layout, compression: packing?.name ?? "uncompressed" };
    }
    const files = [...urls];
    for (let start = 0; start < files.length; start += atOnce) {
      for (const { url, layout, compression } of await Promise.all(files.slice(start, start + atOnce).map(inspect))) {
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

async function unpack(stream: Readable): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of stream) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > headBytes) break;
    }
  } catch {
    throw remoteFailed("A compressed file is damaged or cut short.");
  }
  return Buffer.concat(chunks);
}
