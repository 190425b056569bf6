import { readFileSync } from "node:fs";
import { join } from "node:path";
import { create } from "@bufbuild/protobuf";
import { ImportFileRequestSchema } from "@lakehouse/proto/lakehouse/v1/imports_pb";
import { temporaryFolder } from "@lakehouse/testing";
import { expect, test } from "vitest";
import { spool, takeHeader, type Upload } from "./spool.ts";

async function* upload(...parts: (string | { table: string })[]): Upload<{ table: string }> {
  for (const part of parts) {
    yield create(ImportFileRequestSchema, {
      part: typeof part === "string" ? { case: "data", value: Buffer.from(part) } : { case: "header", value: part },
    });
  }
}

test("an upload is written as it came, with its SHA-256", async () => {
  const [parts, path] = [upload({ table: "t" }, "a", "bc"), join(temporaryFolder(), "upload")];
  expect((await takeHeader(parts)).table).toBe("t");
  expect(await spool(parts, path, 3)).toBe("ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  expect(readFileSync(path, "utf8")).toBe("abc");
});

test("an upload past the limit, or without exactly one header, is refused", async () => {
  const path = join(temporaryFolder(), "upload");
  await expect(spool(upload("ab", "cd"), path, 3)).rejects.toMatchObject({ reason: "FILE_REFUSED" });
  await expect(spool(upload("a", { table: "t" }), path, 3)).rejects.toMatchObject({ reason: "INVALID_REQUEST" });
  await expect(takeHeader(upload("a"))).rejects.toMatchObject({ reason: "INVALID_REQUEST" });
});
