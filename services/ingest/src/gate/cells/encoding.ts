/** Turns a file's bytes into text. No encoding is guessed, and no byte is replaced. */
import { closeSync, openSync, readSync } from "node:fs";
import { countLineBreaks, refusal, shown } from "@lakehouse/delimited";
import iconv from "iconv-lite";

export const encodingHint =
  "Name the file's encoding in the option encoding, such as windows-1252 or utf-16le, or save the file as UTF-8.";

/** The encodings that have a byte-order mark. That of UTF-32LE begins with that of UTF-16LE. */
const markedEncodings = ["utf-8", "utf-32le", "utf-32be", "utf-16le", "utf-16be"];
const chunkSize = 2 ** 16;

/** A byte-order mark overrides the encoding that the caller gave. */
export function* decode(path: string, given: string | undefined, notes: string[]): Generator<string> {
  if (given && !iconv.encodingExists(given)) throw refusal(`There is no encoding ${shown(given)}.`, encodingHint);
  const [head] = readChunks(path);
  const marked = markedEncodings.find((name) => head?.indexOf(iconv.encode("\ufeff", name)) === 0);
  const encoding = marked ?? given ?? "utf-8";
  if (encoding !== "utf-8") notes.push(`Decoded as ${encoding}.`);

  let decodedChunks = 0;
  try {
    for (const text of decodeStrictly(readChunks(path), encoding)) {
      decodedChunks++;
      yield text;
    }
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    const line = faultyLine(readChunks(path, decodedChunks), encoding);
    const hint = marked ? "The file's byte-order mark names that encoding. Mend the line." : encodingHint;
    throw refusal({ line, reason: `The line holds bytes that are not ${encoding}.` }, hint);
  }
}

/** Throws a TypeError at bytes that the encoding doesn't have. */
function* decodeStrictly(chunks: Iterable<Buffer>, encoding: string): Generator<string> {
  const decoder = iconv.getDecoder(encoding, { fatal: true });
  for (const chunk of chunks) yield decoder.write(chunk);
  yield decoder.end() ?? "";
}

/** The decoder doesn't say where it failed, so this counts the lines that it gives before it fails again. */
function faultyLine(chunks: Iterable<Buffer>, encoding: string): number {
  let line = 1;
  let last = "";
  try {
    for (const text of decodeStrictly(chunks, encoding)) {
      // A CRLF may lie across two chunks.
      line += countLineBreaks(last + text) - countLineBreaks(last);
      last = text.at(-1) ?? last;
    }
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
  }
  return line;
}

/** Reads `wholeChunks` full chunks, and then one byte at a time. */
function* readChunks(path: string, wholeChunks = Number.POSITIVE_INFINITY): Generator<Buffer> {
  const file = openSync(path, "r");
  try {
    for (let count = 0; ; count++) {
      const buffer = Buffer.allocUnsafe(count < wholeChunks ? chunkSize : 1);
      const size = readSync(file, buffer);
      if (size === 0) return;
      yield buffer.subarray(0, size);
    }
  } finally {
    closeSync(file);
  }
}
