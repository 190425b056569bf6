import { Readable } from "node:stream";
import { constants, gzipSync, zstdCompressSync } from "node:zlib";
import { expect, test } from "vitest";
import { compressionOf, tailOf } from "./text-ends.ts";

const checked = { params: { [constants.ZSTD_c_checksumFlag]: 1 } };
const skippable = Buffer.from("502a4d18020000000000", "hex");

const streams: Record<string, Buffer[]> = {
  gzip: [gzipSync("a,b\n"), gzipSync("1,2\n".repeat(99))],
  zstd: [skippable, zstdCompressSync("a,b\n", checked), zstdCompressSync("1,2\n".repeat(99))],
};

function read(stored: Buffer, chunkSize: number) {
  const chunks = Array.from({ length: Math.ceil(stored.length / chunkSize) }, (_, index) =>
    stored.subarray(index * chunkSize, (index + 1) * chunkSize),
  );
  return tailOf(Readable.from(chunks), compressionOf(stored));
}

test.each(Object.entries(streams))(
  "a %s stream of several parts is read whole, in chunks of any size",
  async (_, parts) => {
    for (const chunkSize of [1, 7, 1000]) {
      expect(String((await read(Buffer.concat(parts), chunkSize)).bytes)).toBe(`a,b\n${"1,2\n".repeat(99)}`);
    }
  },
);

test.each(Object.entries(streams))("a %s stream that is cut anywhere in its last part is refused", async (_, parts) => {
  const stored = Buffer.concat(parts);
  for (let missing = 1; missing < (parts.at(-1)?.length ?? 0) - 1; missing++) {
    await expect(read(stored.subarray(0, -missing), 1000)).rejects.toThrow("cut short");
  }
});

test("blocks of one repeated byte are followed too", async () => {
  const { bytes, whole } = await read(zstdCompressSync(`${"x".repeat(600_000)}end`), 1000);
  expect([String(bytes.subarray(-4)), whole]).toEqual(["xend", false]);
});
