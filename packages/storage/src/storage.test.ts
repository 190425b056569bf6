import { createHash, randomBytes } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Readable } from "node:stream";
import { buffer, text } from "node:stream/consumers";
import { type Environment, readSettings } from "@lakehouse/runtime";
import { createBucket, temporaryFolder } from "@lakehouse/testing";
import { describe, expect, onTestFinished, test } from "vitest";
import { storageSettings } from "./settings.ts";
import { openStorage, type Root } from "./storage.ts";

const lake = { name: "lake", bucket: "" };
const bytes = Buffer.from("bytes");
const digest = (data: Buffer) => createHash("sha256").update(data).digest("hex");
const keysOf = async (root: Root, prefix = "") => (await Array.fromAsync(root.list(prefix), ({ key }) => key)).sort();

function open(environment: Environment) {
  const storage = openStorage(readSettings(storageSettings, environment));
  onTestFinished(() => storage.close());
  return storage;
}

describe.each([
  ["a local folder", async () => ({ LAKEHOUSE_STORAGE_DIR: join(temporaryFolder(), "my lake") })],
  ["S3", createBucket],
])("on %s", (_, environment) => {
  async function openRoot() {
    const root = open(await environment()).root(lake);
    await root.ensure();
    return root;
  }

  test.each(["a/b.txt", "é 数/100% +&=#?.csv"])("stores, replaces, lists and deletes %s", async (key) => {
    const root = await openRoot();
    await root.put(key, Buffer.from("first"));
    await root.put(key, Readable.from([Buffer.from("sec"), Buffer.from("ond")]));
    expect(await text(await root.get(key))).toBe("second");
    expect(await Array.fromAsync(root.list(""))).toEqual([{ key, size: 6, modified: expect.any(Date) }]);
    await root.delete([key, "never/there"]);
    expect(await keysOf(root)).toEqual([]);
    await expect(root.get(key)).rejects.toMatchObject({ reason: "NOT_FOUND" });
  });

  test.each([0, 40 * 2 ** 20])("keeps every byte of a file of %i", async (size) => {
    const root = await openRoot();
    const [path, data] = [join(temporaryFolder(), "file"), randomBytes(size)];
    await writeFile(path, data);
    await root.putFile("file", path);
    expect(digest(await buffer(await root.get("file")))).toBe(digest(data));
  });

  test.each([0, 1, 20])("a body that fails after %i MiB leaves the old object", async (mebibytes) => {
    const root = await openRoot();
    await root.put("file", bytes);
    const failure = new Error("the client hung up");
    async function* failing() {
      for (let count = 0; count < mebibytes; count++) yield Buffer.alloc(2 ** 20);
      throw failure;
    }
    const body = mebibytes ? Readable.from(failing()) : new Readable().destroy(failure);
    await expect(root.put("file", body)).rejects.toBe(failure);
    expect(await text(await root.get("file"))).toBe("bytes");
    expect(await keysOf(root)).toEqual(["file"]);
  });

  test("a prefix is the start of a key", async () => {
    const root = await openRoot();
    for (const key of ["a/b/c", "a/bc", "a/d", "ab"]) await root.put(key, bytes);
    expect(await keysOf(root, "a/")).toEqual(["a/b/c", "a/bc", "a/d"]);
    expect(await keysOf(root, "a/b")).toEqual(["a/b/c", "a/bc"]);
    expect(await keysOf(root, "none/")).toEqual([]);
  });

  test("lists and deletes more than one page", async () => {
    const root = await openRoot();
    const keys = Array.from({ length: 1010 }, (_, index) => `many/${index}`).sort();
    const waiting = keys.values();
    await Promise.all(
      Array.from({ length: 8 }, async () => {
        for (const key of waiting) await root.put(key, bytes);
      }),
    );
    expect(await keysOf(root)).toEqual(keys);
    await root.delete(keys);
    expect(await keysOf(root)).toEqual([]);
  });

  test("projects don't see each other's objects", async () => {
    const storage = open(await environment());
    const [first, second] = [storage.root(lake), storage.root({ name: "sales", bucket: "" })];
    await first.put("one", bytes);
    await second.put("two", bytes);
    expect([await keysOf(first), await keysOf(second)]).toEqual([["one"], ["two"]]);
    expect(second.url("_tables/")).toBe(`${first.url("")}_projects/sales/_tables/`);
    expect(() => storage.root({ name: "..", bucket: "" })).toThrow("project's name");
  });

  test("no key leaves its root", async () => {
    const root = await openRoot();
    const refusal = { reason: "INVALID_NAME" };
    for (const key of ["..", "../x", "a/../../x", "/x", "/", "a//b", "./x", "..\\x", "a\0", "_projects/sales/x"]) {
      expect(() => root.url(key), key).toThrow("not a valid path");
      await expect(root.put(key, bytes), key).rejects.toMatchObject(refusal);
      await expect(root.get(key), key).rejects.toMatchObject(refusal);
      await expect(root.delete([key]), key).rejects.toMatchObject(refusal);
      await expect(keysOf(root, key), key).rejects.toMatchObject(refusal);
    }
    expect(() => root.url("x?s3_region=other")).toThrow("not a valid path");
  });
});

test("a local lake has absolute paths, no S3 access and no buckets", async () => {
  const storage = open({ LAKEHOUSE_STORAGE_DIR: "relative" });
  expect(storage.root(lake).url("a/b")).toBe(join(process.cwd(), "relative/a/b"));
  expect(await storage.s3Access()).toBeUndefined();
  expect(() => storage.root({ name: "sales", bucket: "sales" })).toThrow("isn't on S3");
});

test("a local folder is no object", async () => {
  const root = open({ LAKEHOUSE_STORAGE_DIR: temporaryFolder() }).root(lake);
  await root.put("a/b", bytes);
  for (const key of ["a", "a/b/c"]) await expect(root.get(key)).rejects.toMatchObject({ reason: "NOT_FOUND" });
});

test("a project with a bucket has that bucket's root, unless it is the default project's", async () => {
  const [first, second] = [await createBucket(), await createBucket()];
  const root = open(first).root({ name: "sales", bucket: `${second.LAKE_BUCKET}` });
  await root.put("x", bytes);
  expect(root.url("x")).toBe(`s3://${second.LAKE_BUCKET}/x`);
  expect(await keysOf(open(second).root(lake))).toEqual(["x"]);
  expect(() => open(first).root({ name: "sales", bucket: `${first.LAKE_BUCKET}` })).toThrow("default project's");
});

test("ensure names the bucket and what is wrong", async () => {
  const good = await createBucket();
  const ensure = (change: Environment) =>
    open({ ...good, ...change })
      .root(lake)
      .ensure();
  await expect(ensure({ LAKE_BUCKET: "absent" })).rejects.toThrow('The bucket "absent" does not exist.');
  await expect(ensure({ LAKEHOUSE_S3_SECRET_ACCESS_KEY: "wrong" })).rejects.toThrow(`"${good.LAKE_BUCKET}" refuses`);
});
