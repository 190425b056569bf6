/** Finds a text file's encoding, and decodes it without replacing any byte. */
import { isUtf8 } from "node:buffer";
import { closeSync, openSync, readSync } from "node:fs";
import { refusal, shown } from "@lakehouse/delimited/refusal";
import { analyse } from "chardet";
import iconv from "iconv-lite";

const hint = "Name the encoding with --encoding, or save the file as UTF-8.";

/** By a byte-order mark, or by the zero bytes that ASCII has in the wide encodings. */
const signatures: [RegExp, string][] = [
  [/^\xef\xbb\xbf/, "utf-8"],
  [/^(\xff\xfe\0\0|([^\0]\0\0\0){2})/, "utf-32le"],
  [/^(\0\0\xfe\xff|(\0\0\0[^\0]){2})/, "utf-32be"],
  [/^(\xff\xfe|([^\0]\0){3})/, "utf-16le"],
  [/^(\xfe\xff|(\0[^\0]){3})/, "utf-16be"],
];

export function* decode(path: string, given: string | undefined, notes: string[]): Generator<string> {
  if (given && !iconv.encodingExists(given)) throw refusal(`There is no encoding ${shown(given)}.`, hint);
  const [head = Buffer.alloc(0)] = readChunks(path);
  const marked = signatures.find(([signature]) => signature.test(head.toString("latin1", 0, 8)))?.[1];
  let encoding = marked ?? given ?? "utf-8";
  if (/^utf-?8$/i.test(encoding)) {
    const fault = findNonUtf8(path);
    if (fault && (marked || given || fault.mixed)) {
      throw refusal({ line: lineAt(path, fault.offset), reason: "The text is UTF-8, but this line is not." }, hint);
    }
    encoding = fault ? guessEncoding(fault.sample) : "utf-8";
  }
  if (encoding !== "utf-8") notes.push(`Decoded as ${encoding}${marked || given ? "" : ", which is a guess"}.`);

  const decoder = iconv.getDecoder(encoding as "utf-8");
  const checked = (text: string): string => {
    if (encoding === "utf-8" || (text.isWellFormed() && !text.includes("\ufffd"))) return text;
    throw refusal(`The file holds bytes that are not ${encoding}.`, hint);
  };
  for (const chunk of readChunks(path)) yield checked(decoder.write(chunk));
  yield checked(decoder.end() ?? "");
}

/** Pieces of about a megabyte, which split no UTF-8 character and no UTF-16 pair. */
function* readChunks(path: string): Generator<Buffer> {
  const size = 2 ** 20;
  const file = openSync(path, "r");
  try {
    for (let offset = 0; ; ) {
      const buffer = Buffer.allocUnsafe(size + 4);
      let end = readSync(file, buffer, 0, buffer.length, offset);
      if (end === 0) return;
      if (end > size) for (end = size; end > size - 3 && (buffer[end] ?? 0) >> 6 === 2; ) end--;
      yield buffer.subarray(0, end);
      offset += end;
    }
  } finally {
    closeSync(file);
  }
}

/** `sample` holds some words that aren't UTF-8. `mixed` says that more are, so that no one encoding reads them all. */
function findNonUtf8(path: string): { offset: number; sample: string; mixed: boolean } | undefined {
  if (readChunks(path).every((chunk) => isUtf8(chunk))) return undefined;
  const found = { offset: 0, valid: 0, invalid: [] as string[] };
  let start = 0;
  for (const chunk of readChunks(path)) {
    for (const { 0: word, index } of chunk.toString("latin1").matchAll(/[A-Za-z\x80-\xff]+/g)) {
      if (!/[\x80-\xff]/.test(word)) continue;
      if (isUtf8(Buffer.from(word, "latin1"))) found.valid++;
      else if (found.invalid.push(word.slice(0, 200)) === 1) found.offset = start + index;
    }
    start += chunk.length;
    if (found.invalid.length > 2000) break;
  }
  return { offset: found.offset, sample: found.invalid.join(" "), mixed: 4 * found.valid >= found.invalid.length };
}

function lineAt(path: string, offset: number): number {
  let [line, start] = [1, 0];
  for (const chunk of readChunks(path)) {
    if (start > offset) break;
    line += chunk.toString("latin1", 0, offset - start).split("\n").length - 1;
    start += chunk.length;
  }
  return line;
}

/** Western text has its accents one or two at a time, and no signs inside words. Anything else needs good evidence. */
function guessEncoding(sample: string): string {
  const bytes = Buffer.from(sample, "latin1");
  const foreign = /[\x80-\xff]{4}|[\x81\x8d\x8f\x90\x9d]|[a-z][\x86-\x89\xa1-\xa6\xb3\xb9\xbc-\xbf][a-z]/i;
  const words = sample.split(" ");
  if (words.filter((word) => foreign.test(word)).length <= words.length / 50) return "windows-1252";
  const [best] = analyse(bytes).filter(
    ({ name }) => iconv.encodingExists(name) && !/^UTF|ASCII|1252|8859-1$/.test(name),
  );
  if (best && best.confidence >= 90) return best.name;
  throw refusal(`The file is neither UTF-8 nor Windows-1252.${best ? ` It may be ${best.name}.` : ""}`, hint);
}
