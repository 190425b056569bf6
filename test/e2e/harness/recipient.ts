/** A share's recipient, who has a profile file and speaks Delta Sharing over plain HTTP. */
import { randomUUID } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";

export interface SharedFile {
  url: string;
  id: string;
  size: number;
  stats: string;
  expirationTimestamp: number;
}

export interface Reply {
  status: number;
  headers: Headers;
  text: string;
  /** Each line, parsed. */
  // biome-ignore lint/suspicious/noExplicitAny: tests look into any answer
  lines: any[];
  version: number;
  files: SharedFile[];
}

export type Recipient = ReturnType<typeof recipientWith>;

/** `origin` picks a replica other than the profile's. */
export function recipientWith(profile: string, share: string, origin?: string) {
  const { endpoint, bearerToken } = JSON.parse(profile);
  const base = origin ? origin + new URL(endpoint).pathname : endpoint;

  async function ask(path: string, init: RequestInit = {}): Promise<Reply> {
    const headers = { Authorization: `Bearer ${bearerToken}`, ...init.headers };
    const response = await fetch(base + path, { ...init, headers });
    const text = await response.text();
    const lines = text.split("\n").flatMap((line) => (line ? [JSON.parse(line)] : []));
    const version = Number(response.headers.get("Delta-Table-Version") ?? Number.NaN);
    const files = lines.flatMap(({ file }) => file ?? []);
    return { status: response.status, headers: response.headers, text, lines, version, files };
  }

  const pathOf = (name: string): string => `/shares/${share}/schemas/${name.replace(".", "/tables/")}`;
  return {
    profile,
    ask,
    pathOf,
    version: async (name: string) => (await ask(`${pathOf(name)}/version`)).version,
    query: (name: string, body: object = {}, headers: Record<string, string> = {}) =>
      ask(`${pathOf(name)}/query`, { method: "POST", body: JSON.stringify(body), headers }),
  };
}

/** Saves an answer's files, and gives their paths. */
export async function download({ status, text, files }: Reply, folder: string): Promise<string[]> {
  if (status !== 200) throw new Error(text);
  return Array.fromAsync(files, async ({ url, size }) => {
    const bytes = await (await fetch(url)).bytes();
    if (bytes.length !== size) throw new Error(`A file of ${size} bytes came as ${bytes.length}.`);
    const path = join(folder, `${randomUUID()}.parquet`);
    await writeFile(path, bytes);
    return path;
  });
}
