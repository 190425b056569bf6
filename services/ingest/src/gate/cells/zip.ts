/** Reads the parts of a zip archive. */
import { readFile, stat } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { crc32 } from "node:zlib";
import { refusal } from "@lakehouse/delimited";
import { formatBytes } from "@lakehouse/runtime/bytes";
import yauzl from "yauzl";

/** A part as text, by its name in any case. A part that is missing is empty. */
export type ReadPart = (name: string) => Promise<string>;

export const damaged = (hint?: string): Error => refusal("The workbook is damaged or cut short.", hint);

export async function openZip(path: string, limit: number): Promise<ReadPart> {
  const tooLarge = (): Error =>
    refusal(`Unpacked, the workbook is past the limit of ${formatBytes(limit)}.`, "Save the sheet as CSV.");
  if ((await stat(path)).size > limit) throw tooLarge();
  const file = await readFile(path);
  const zip = await unlessDamaged(() => yauzl.fromBufferPromise(withoutTrailer(file)));
  const entries = await unlessDamaged(() => Array.fromAsync(zip.eachEntry()));
  const byName = new Map(entries.map((entry) => [entry.fileName.toLowerCase(), entry]));
  return async (name) => {
    const entry = byName.get(name.toLowerCase());
    if (!entry) return "";
    if (entry.uncompressedSize > limit) throw tooLarge();
    // yauzl stops at the size that the entry declares, but doesn't compare checksums.
    const data = await unlessDamaged(() => zip.openReadStreamPromise(entry).then(buffer));
    if (crc32(data) !== entry.crc32) throw damaged();
    return data.toString(data[0] === 0xff ? "utf16le" : "utf8");
  };
}

function unlessDamaged<Result>(read: () => Promise<Result>): Promise<Result> {
  return Promise.try(read).catch(() => Promise.reject(damaged()));
}

/** A download may have a line break after the archive's last record and its comment, which yauzl refuses. */
function withoutTrailer(zip: Buffer): Buffer {
  const comment = zip.lastIndexOf("PK\x05\x06") + 22;
  return zip.subarray(0, comment + zip.readUInt16LE(comment - 2));
}
