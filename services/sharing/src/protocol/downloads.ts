/** Serves an export's file to whoever holds a link to it, whole or in one range. */
import type { IncomingMessage } from "node:http";
import type { Range } from "@lakehouse/storage";
import type { Sharing } from "../sharing.ts";
import type { Link } from "../signed.ts";
import type { Answer } from "./answers.ts";

/** Returns undefined for a header to ignore, such as a multi-range one, and `start > end` if it is unsatisfiable. */
function readRange(header: string | undefined, size: number): Range | undefined {
  const [, first = "", last = ""] = /^bytes=(\d*)-(\d*)$/i.exec(header?.trim() ?? "") ?? [];
  if (!first) return last ? { start: Math.max(size - Number(last), 0), end: size - 1 } : undefined;
  if (last && Number(last) < Number(first)) return undefined;
  return { start: Number(first), end: Math.min(Number(last || size), size - 1) };
}

export async function downloadAnswer(
  { storage }: Sharing,
  { project, key, size }: Link,
  { method, headers: asked }: IncomingMessage,
): Promise<Answer> {
  const range = method === "GET" ? readRange(asked.range, size) : undefined;
  if (range && range.start > range.end) return { status: 416, headers: { "Content-Range": `bytes */${size}` } };
  const body = await storage.root(project).get(key, range);
  const headers = {
    "Content-Type": "application/vnd.apache.parquet",
    "Accept-Ranges": "bytes",
    "Content-Length": range ? range.end - range.start + 1 : size,
    ...(range && { "Content-Range": `bytes ${range.start}-${range.end}/${size}` }),
  };
  if (method === "GET") return { status: range ? 206 : 200, headers, body };
  body.destroy();
  return { headers };
}
