/** Reads the parts of a zip archive. */
import { readFileSync, statSync } from "node:fs";
import { crc32, inflateRawSync } from "node:zlib";
import { FileRefusal, refusal } from "@lakehouse/delimited/refusal";
import { formatBytes } from "@lakehouse/runtime/bytes";

interface Entry {
  stored: boolean;
  checksum: number;
  size: number;
  packedSize: number;
  offset: number;
}

/** A part as text, by its name in any case. */
export type ReadPart = (name: string) => string | undefined;

export function openZip(path: string, limit: number): ReadPart {
  const tooLarge = (): Error =>
    refusal(`Unpacked, the workbook is past the limit of ${formatBytes(limit)}.`, "Save the sheet as CSV.");
  if (statSync(path).size > limit) throw tooLarge();
  const zip = readFileSync(path);
  const entries = unlessDamaged(() => readDirectory(zip));
  return (name) =>
    unlessDamaged(() => {
      const entry = entries.get(name.toLowerCase());
      if (!entry) return undefined;
      if (entry.size > limit) throw tooLarge();
      const start = entry.offset + 30 + zip.readUInt16LE(entry.offset + 26) + zip.readUInt16LE(entry.offset + 28);
      const packed = zip.subarray(start, start + entry.packedSize);
      const data = entry.stored ? packed : inflateRawSync(packed, { maxOutputLength: entry.size + 1 });
      if (crc32(data) !== entry.checksum) throw new Error("wrong checksum");
      return data.toString(data[0] === 0xff ? "utf16le" : "utf8");
    });
}

function unlessDamaged<Result>(read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    throw error instanceof FileRefusal ? error : refusal("The workbook is damaged or cut short.");
  }
}

function readDirectory(zip: Buffer): Map<string, Entry> {
  const inZip64 = 0xffffffff;
  const long = (at: number): number => Number(zip.readBigUInt64LE(at));
  const end = zip.lastIndexOf("PK\x05\x06");
  if (end < 0) throw new Error("no directory");
  let at = zip.readUInt32LE(end + 16);
  if (at === inZip64) at = long(long(end - 12) + 48);

  const entries = new Map<string, Entry>();
  while (zip.toString("latin1", at, at + 4) === "PK\x01\x02") {
    const nameEnd = at + 46 + zip.readUInt16LE(at + 28);
    let extra = nameEnd;
    // Numbers too large for their place are in the extra field with the id 1, in this order.
    const [size = 0, packedSize = 0, offset = 0] = [24, 20, 42].map((place, index, places) => {
      if (zip.readUInt32LE(at + place) !== inZip64) return zip.readUInt32LE(at + place);
      while (zip.readUInt16LE(extra) !== 1) extra += 4 + zip.readUInt16LE(extra + 2);
      const earlier = places.slice(0, index).filter((other) => zip.readUInt32LE(at + other) === inZip64);
      return long(extra + 4 + 8 * earlier.length);
    });
    const name = zip.toString("utf8", at + 46, nameEnd).replaceAll("\\", "/");
    const [stored, checksum] = [zip.readUInt16LE(at + 10) === 0, zip.readUInt32LE(at + 16)];
    entries.set(name.toLowerCase(), { stored, checksum, size, packedSize, offset });
    at = nameEnd + zip.readUInt16LE(at + 30) + zip.readUInt16LE(at + 32);
  }
  return entries;
}
