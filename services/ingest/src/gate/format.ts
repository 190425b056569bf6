/** Tells what a file is by its content, and unpacks it. */
// biome-ignore-all lint/suspicious/noControlCharactersInRegex: files are told by their first bytes
import { createReadStream, createWriteStream } from "node:fs";
import { open } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import { refusal } from "@lakehouse/delimited";
import { capped, formatBytes } from "@lakehouse/runtime/bytes";

const unreadable: [signature: RegExp, what: string, hint: string][] = [
  [/^\xd0\xcf\x11\xe0/, "an .xls workbook, or one with a password", "Save it as .xlsx, without a password."],
  [/^(\x28\xb5\x2f\xfd|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\W)/, "compressed, but not with gzip", "Unpack it first."],
  [/^\x1f\x8b/, "gzipped twice", "Unpack it first."],
  [/^.{257}ustar[\0 ]/s, "a tar archive", "Unpack it, and import each file."],
  [/^(%PDF-|\x89PNG|\xff\xd8\xff|GIF8[79]a)/, "a document or an image", "Export its table as CSV."],
  [/^(ARROW1|Obj\x01|SQLite format 3|PARE\x15)/, "in a format that can't be imported", "Export it as plain Parquet."],
  [/^(\xef\xbb\xbf)?\s*<(\?xml|!doctype|html|table)/i, "HTML or XML", "Export its table as CSV or .xlsx."],
];

/** The first bytes, one to a character. */
async function readHead(path: string): Promise<string> {
  await using file = await open(path);
  const { buffer, bytesRead } = await file.read(Buffer.alloc(512));
  return buffer.toString("latin1", 0, bytesRead);
}

/** Returns "text" for both CSV and JSON, which can be told apart only after decoding. */
export async function detectContainer(path: string): Promise<"parquet" | "xlsx" | "text"> {
  const head = await readHead(path);
  if (!head) throw refusal("The file is empty.");
  if (/^PAR1[^\t\r\n -~]/.test(head)) return "parquet";
  if (head.startsWith("PK\x03\x04")) return "xlsx";
  const [, what, hint] = unreadable.find(([signature]) => signature.test(head)) ?? [];
  if (what) throw refusal(`The file is ${what}.`, hint);
  return "text";
}

/** Gives `path` itself if it isn't gzipped. */
export async function unpack(path: string, to: string, limit: number, signal?: AbortSignal): Promise<string> {
  if (!(await readHead(path)).startsWith("\x1f\x8b")) return path;
  const tooLarge = () => refusal(`Unpacked, the file is past the limit of ${formatBytes(limit)}.`, "Split it.");
  const limited = (chunks: AsyncIterable<Buffer>) => capped(chunks, limit, tooLarge);
  const gunzip = createGunzip({ chunkSize: 2 ** 18 });
  await pipeline(createReadStream(path), gunzip, limited, createWriteStream(to), { signal }).catch((error) => {
    throw String(error.code).startsWith("Z_") ? refusal("The gzip file is damaged or cut short.") : error;
  });
  return to;
}
