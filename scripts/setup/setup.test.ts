import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { promisify } from "node:util";
import { deflateRawSync, gzipSync } from "node:zlib";
import { temporaryFolder } from "@lakehouse/testing";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { engine, extension } from "./extensions.js";
import { meet } from "./needs.js";
import { tools } from "./shell.js";

afterEach(() => void vi.unstubAllEnvs());

/** The end of a real extension, which is all that set-up looks at. */
const content = readFileSync(join(tools, "extensions/httpfs.duckdb_extension")).subarray(-4096);

function zipOf(name: string, data: Buffer): Buffer {
  const packed = deflateRawSync(data);
  const [header, entry, end] = [Buffer.alloc(30), Buffer.alloc(46), Buffer.alloc(22)];
  entry.writeUInt16LE(8, 10);
  entry.writeUInt32LE(packed.length, 20);
  entry.writeUInt16LE(name.length, 28);
  end.write("PK\x05\x06");
  end.writeUInt16LE(1, 10);
  end.writeUInt32LE(header.length + packed.length, 16);
  return Buffer.concat([header, packed, entry, Buffer.from(name), end]);
}

/** Stands in for both DuckDB's repository and the package index, on a machine without pip. */
async function serve(files: Record<string, Buffer | string>): Promise<void> {
  const server = createServer((request, response) => {
    const [, body] = Object.entries(files).find(([ending]) => request.url?.endsWith(ending)) ?? [];
    response.writeHead(body ? 200 : 404).end(body);
  }).listen(0, "127.0.0.1");
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  vi.stubEnv("LAKEHOUSE_EXTENSION_REPOSITORY", url).stubEnv("PIP_INDEX_URL", url).stubEnv("PATH", temporaryFolder());
}

const wheels = ["manylinux2014_x86_64", "manylinux2014_aarch64", "macosx_11_0_arm64", "macosx_11_0_x86_64"];
const indexPage = wheels.map((tag) => `<a href="../x-${engine.duckdb}-py3-none-${tag}.whl#sha256=0">x</a>`).join("\n");

test.each([
  ["DuckDB's repository", { "/some_name.duckdb_extension.gz": gzipSync(content) }],
  ["a wheel", { "/duckdb-extension-some-name/": indexPage, ".whl": zipOf("x/some_name.duckdb_extension", content) }],
])("an extension for another engine is replaced from %s", async (_, files) => {
  await serve(files);
  const folder = temporaryFolder();
  const path = join(folder, "some_name.duckdb_extension");
  writeFileSync(path, content.toString("latin1").replaceAll(`v${engine.duckdb}`, "v0.0.1"), "latin1");
  await meet(extension("some_name", folder));
  expect(readFileSync(path).equals(content)).toBe(true);
});

test("where no source helps, one line says what to get", async () => {
  await serve({});
  const folder = temporaryFolder();
  await expect(meet(extension("httpfs", folder))).rejects.toThrow(/^Download DuckDB .* httpfs extension .*$/);
  expect(readdirSync(folder)).toEqual([]);
});

test("set-ups take turns, whatever a killed one left", async () => {
  const folder = temporaryFolder();
  mkdirSync(join(folder, "lock"));
  writeFileSync(join(folder, "lock", String(2 ** 30)), "");
  const script = `
    const { exclusively } = await import(process.argv[1]);
    await exclusively("lock", async () => {
      fs.appendFileSync("turns", "(");
      await new Promise((resolve) => setTimeout(resolve, 200));
      fs.appendFileSync("turns", ")");
    });`;
  const args = ["--eval", script, join(import.meta.dirname, "lock.js")];
  await Promise.all([1, 2, 3, 4].map(() => promisify(execFile)(process.execPath, args, { cwd: folder })));
  expect(readFileSync(join(folder, "turns"), "utf8")).toBe("()()()()");
});
