/** Writes a backup's files, and reads them back against their checksums. */
import { createHash } from "node:crypto";
import { pipeline, Readable, type Transform } from "node:stream";
import { createGunzip, createGzip } from "node:zlib";
import { hasReason, LakehouseError } from "@lakehouse/runtime/errors";
import type { Root } from "@lakehouse/storage";
import type { FileEntry } from "./format.ts";

type Bytes = AsyncIterable<Uint8Array>;

export function damaged(problem: string): LakehouseError {
  return new LakehouseError("FAILED_PRECONDITION", `The backup is damaged: ${problem}.`, {
    hint: "Use another backup, and take a new one with `lakehouse backup --full`.",
  });
}

export function unlessAbsent(error: unknown): undefined {
  if (!hasReason(error, "NOT_FOUND")) throw error;
}

async function* measured(bytes: Bytes, done: (measure: Omit<FileEntry, "path">) => void): Bytes {
  const hash = createHash("sha256");
  let size = 0;
  for await (const chunk of bytes) {
    hash.update(chunk);
    size += chunk.length;
    yield chunk;
  }
  done({ size, sha256: hash.digest("hex") });
}

export async function writeFile(folder: Root, path: string, bytes: Bytes): Promise<FileEntry> {
  const entry = { path, size: 0, sha256: "" };
  await folder.put(path, Readable.from(measured(bytes, (measure) => Object.assign(entry, measure))));
  return entry;
}

/** Streams a file, and throws at the end if its checksum is wrong. Read it all before trusting any of it. */
export async function* readFile(folder: Root, { path, sha256 }: FileEntry, what = path): Bytes {
  const bytes = await folder.get(path).catch(unlessAbsent);
  if (!bytes) throw damaged(`${what} is missing`);
  yield* measured(bytes, (found) => {
    if (found.sha256 !== sha256) throw damaged(`${what} doesn't match its checksum`);
  });
}

/** Pipes `source` through `transform`. An error in either reaches whoever reads the result. */
const through = (source: AsyncIterable<unknown>, transform: Transform): Transform =>
  pipeline(Readable.from(source), transform, () => {});

/** `batches` are lists of lines. */
export function writeLines(
  folder: Root,
  path: string,
  batches: Iterable<string[]> | AsyncIterable<string[]>,
): Promise<FileEntry> {
  async function* text(): AsyncIterable<string> {
    for await (const lines of batches) yield lines.map((line) => `${line}\n`).join("");
  }
  return writeFile(folder, path, through(text(), createGzip({ level: 3 })));
}

/** The file is checked whole first, so that no line of a damaged one is acted on. */
export async function* readLines(folder: Root, file: FileEntry): AsyncIterable<string> {
  for await (const _ of readFile(folder, file));
  yield* linesOf(readFile(folder, file));
}

/** Only a line feed ends a line: JSON may hold the other separators as they are. */
export async function* linesOf(gzipped: Bytes): AsyncIterable<string> {
  let rest = "";
  for await (const text of through(gzipped, createGunzip()).setEncoding("utf8")) {
    const lines = (text as string).split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop() as string;
    yield* lines;
  }
}

/** Does `work` for each item, several at once. After a failure it starts no more, and waits for those under way. */
export async function inParallel<T>(
  items: Iterable<T>,
  signal: AbortSignal,
  work: (item: T) => Promise<unknown>,
): Promise<void> {
  const queue = Iterator.from(items);
  const failures: unknown[] = [];
  async function worker(): Promise<void> {
    for (let next = queue.next(); !next.done && failures.length === 0 && !signal.aborted; next = queue.next())
      await work(next.value).catch((error) => failures.push(error));
  }
  await Promise.all(Array.from({ length: 8 }, worker));
  signal.throwIfAborted();
  if (failures.length > 0) throw failures[0];
}
