/** Takes the first and the last bytes of a text file, which may be compressed. */
import { pipeline, Readable } from "node:stream";
import { createGunzip, createZstdDecompress } from "node:zlib";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { remoteFailed } from "./failure.ts";
import { zstdFrames } from "./zstd-frames.ts";

/** By the names that DuckDB has for them. */
export type Compression = "gzip" | "zstd" | "uncompressed";

export interface End {
  bytes: Buffer;
  /** Whether that is all of the text. */
  whole: boolean;
}

/** Of the text, unpacked. */
export const endSize = 2 ** 17;

export function compressionOf(start: Buffer): Compression {
  const signature = start.toString("hex", 0, 4);
  if (signature.startsWith("1f8b")) return "gzip";
  return /^(28b52ffd|5.2a4d18)$/.test(signature) ? "zstd" : "uncompressed";
}

/** `start` must be all of the file, or enough of it to give more than `endSize` bytes. */
export async function headOf(start: Buffer, compression: Compression): Promise<End> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of unpack(Readable.from([start]), compression)) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > endSize) break;
  }
  return { bytes: Buffer.concat(chunks).subarray(0, endSize), whole: size <= endSize };
}

/** Reads to the end, and so fails for a compressed file that is damaged or cut short anywhere. */
export async function tailOf(stored: Readable, compression: Compression): Promise<End> {
  let bytes = Buffer.alloc(0);
  let size = 0;
  for await (const chunk of unpack(stored, compression)) {
    bytes = Buffer.concat([bytes, chunk]).subarray(-endSize);
    size += chunk.length;
  }
  return { bytes, whole: size <= endSize };
}

async function* unpack(stored: Readable, compression: Compression): AsyncIterable<Buffer> {
  if (compression === "uncompressed") return yield* stored;
  const options = { chunkSize: endSize };
  // A failure of any stage also fails the last one, which is being read.
  const ignore = (): void => {};
  try {
    yield* compression === "gzip"
      ? pipeline(stored, createGunzip(options), ignore)
      : pipeline(stored, zstdFrames, createZstdDecompress(options), ignore);
  } catch (error) {
    throw error instanceof LakehouseError ? error : remoteFailed("A compressed file is damaged or cut short.");
  }
}
