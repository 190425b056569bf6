/** Sends a local file to the lake, and saves one from it. */
import { randomUUID } from "node:crypto";
import { open, rename, rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import type { Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { interruptible } from "./context.ts";
import { CommandError } from "./failure.ts";

/** Streams the file, and shows its progress on a terminal. */
export async function sendFile<Result>(
  path: string,
  send: (data: AsyncIterable<Uint8Array>, call: { signal: AbortSignal }) => Promise<Result>,
): Promise<Result> {
  await using file = await open(path).catch(({ code }) => {
    throw new CommandError(code === "ENOENT" ? `There is no file ${path}.` : `Can't read ${path} (${code}).`);
  });
  const stats = await file.stat();
  if (stats.isDirectory()) throw new CommandError(`${path} is a folder.`);
  const data = file.createReadStream({ highWaterMark: 2 ** 20, autoClose: false });
  using _ = showProgress(() =>
    data.readableEnded ? "Loading…" : `Sent ${megabytes(data.bytesRead)} of ${megabytes(stats.size)} MB`,
  );
  return await interruptible((signal) => send(data, { signal }));
}

/** With no path, the bytes go to standard output. */
export function saveFile(data: AsyncIterable<Uint8Array>, path: string | undefined): Promise<void> {
  if (!path) return pipeline(data, process.stdout, { end: false });
  return writeWhole(path, (file) => pipeline(data, file));
}

/** The file appears complete, or not at all. `write` is called only once the folder has proved writable. */
export async function writeWhole<Result>(path: string, write: (file: Writable) => Promise<Result>): Promise<Result> {
  const partial = join(dirname(path), `.${basename(path).slice(0, 40)}.${randomUUID()}.partial`);
  const file = await open(partial, "wx").catch(({ code }) => {
    throw new CommandError(`Can't write in ${dirname(path)} (${code}).`);
  });
  const stream = file.createWriteStream({ flush: true });
  try {
    const result = await write(stream);
    await rename(partial, path);
    return result;
  } finally {
    stream.destroy();
    await rm(partial, { force: true });
  }
}

const megabytes = (bytes: number) => (bytes / 1e6).toFixed(1);

/** Keeps one line of a terminal up to date, until it is disposed of. */
function showProgress(line: () => string): Disposable | undefined {
  if (!process.stderr.isTTY) return undefined;
  const show = (text: string) => process.stderr.write(`\r\x1b[K${text}`);
  const timer = setInterval(() => show(line()), 250);
  return {
    [Symbol.dispose]() {
      clearInterval(timer);
      show("");
    },
  };
}
