/** Set-up runs where no package is installed, so it can't use a zip library. */
import { inflateRawSync } from "node:zlib";

/**
 * The content of the entry whose name ends with `suffix`, from an archive under 4 GiB.
 * @param {Buffer} zip
 * @param {string} suffix
 */
export function unzipEntry(zip, suffix) {
  const end = zip.lastIndexOf("PK\x05\x06");
  if (end < 0) throw new Error("the download is not a zip archive");
  /** @param {number} at */
  const short = (at) => zip.readUInt16LE(at);
  // The end record locates the directory, whose entries locate the files.
  let entry = zip.readUInt32LE(end + 16);
  for (let left = short(end + 10); left > 0; left--) {
    const nameEnd = entry + 46 + short(entry + 28);
    if (zip.toString("utf8", entry + 46, nameEnd).endsWith(suffix)) {
      const header = zip.readUInt32LE(entry + 42);
      const start = header + 30 + short(header + 26) + short(header + 28);
      const data = zip.subarray(start, start + zip.readUInt32LE(entry + 20));
      return short(entry + 10) === 0 ? data : inflateRawSync(data);
    }
    entry = nameEnd + short(entry + 30) + short(entry + 32);
  }
  throw new Error(`the archive has no ${suffix}`);
}
