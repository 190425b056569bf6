/** Takes in an upload: its header, and then its bytes. */
import { createHash } from "node:crypto";
import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { refusal } from "@lakehouse/delimited";
import { capped, formatBytes } from "@lakehouse/runtime/bytes";
import { LakehouseError } from "@lakehouse/runtime/errors";

export interface Part<Header> {
  part:
    | { case: "header"; value: Header }
    | { case: "data"; value: Uint8Array }
    | { case: undefined; value?: undefined };
}

export type Upload<Header = unknown> = AsyncIterator<Part<Header>>;

const outOfOrder = (): Error => new LakehouseError("INVALID_REQUEST", "Send one header, and then the file's bytes.");

export async function takeHeader<Header>(upload: Upload<Header>): Promise<Header> {
  const first = await upload.next();
  if (first.done || first.value.part.case !== "header") throw outOfOrder();
  return first.value.part.value;
}

/** As `spoolBytes`, for the rest of an upload. */
export function spool(upload: Upload, path: string, limit: number, refuse = tooLarge): Promise<string> {
  async function* bytes(): AsyncIterable<Uint8Array> {
    for (let next = await upload.next(); !next.done; next = await upload.next()) {
      const { part } = next.value;
      if (part.case !== "data") throw outOfOrder();
      yield part.value;
    }
  }
  return spoolBytes(bytes(), path, limit, refuse);
}

export const tooLarge = (limit: number): Error =>
  refusal(`The file is past the limit of ${formatBytes(limit)}.`, "Gzip it, or split it.");

/** Writes the bytes to `path`, and gives their SHA-256 in hex. */
export async function spoolBytes(
  chunks: AsyncIterable<Uint8Array>,
  path: string,
  limit: number,
  refuse = tooLarge,
): Promise<string> {
  const hash = createHash("sha256");
  async function* hashed(): AsyncIterable<Uint8Array> {
    for await (const chunk of capped(chunks, limit, () => refuse(limit))) {
      hash.update(chunk);
      yield chunk;
    }
  }
  await pipeline(hashed, createWriteStream(path, { highWaterMark: 2 ** 20 }));
  return hash.digest("hex");
}
