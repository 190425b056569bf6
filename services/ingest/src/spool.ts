/** Takes in an upload: its header, and then its bytes. */
import { createHash } from "node:crypto";
import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import type { ImportFileRequest, ImportHeader } from "@lakehouse/proto/lakehouse/v1/imports_pb";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { formatBytes } from "@lakehouse/runtime/settings";
import { refusal } from "./gate/refusal.ts";

export type Upload = AsyncIterator<ImportFileRequest>;

const outOfOrder = (): Error => new LakehouseError("INVALID_REQUEST", "Send one header, and then the file's bytes.");

export async function takeHeader(upload: Upload): Promise<ImportHeader> {
  const first = await upload.next();
  if (first.done || first.value.part.case !== "header") throw outOfOrder();
  return first.value.part.value;
}

/** Writes the rest of the upload to `path`, and gives its SHA-256 in hex. */
export async function spool(upload: Upload, path: string, limit: number): Promise<string> {
  const hash = createHash("sha256");
  async function* bytes(): AsyncIterable<Uint8Array> {
    let size = 0;
    for (let next = await upload.next(); !next.done; next = await upload.next()) {
      const { part } = next.value;
      if (part.case !== "data") throw outOfOrder();
      size += part.value.length;
      if (size > limit) throw refusal(`The file is past the limit of ${formatBytes(limit)}.`, "Gzip it, or split it.");
      hash.update(part.value);
      yield part.value;
    }
  }
  await pipeline(bytes, createWriteStream(path, { highWaterMark: 2 ** 20 }));
  return hash.digest("hex");
}
