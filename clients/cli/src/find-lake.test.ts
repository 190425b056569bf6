import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { findLake } from "./find-lake.ts";

const url = "http://127.0.0.1:7300";

function folderWithLake(lakeUrl = url): string {
  const folder = mkdtempSync(join(tmpdir(), "lakehouse-cli-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  mkdirSync(join(folder, ".lakehouse"));
  writeFileSync(join(folder, ".lakehouse/lake.json"), JSON.stringify({ url: lakeUrl }));
  writeFileSync(join(folder, ".lakehouse/admin.token"), "admin\n");
  return folder;
}

test("finds the dev lake, and lets the environment name another user of it", () => {
  expect(findLake({}, folderWithLake())).toEqual({ url, token: "admin" });
  expect(findLake({ LAKEHOUSE_URL: `${url}/` }, folderWithLake()).token).toBe("admin");
  expect(findLake({ LAKEHOUSE_TOKEN: "ana" }, folderWithLake())).toEqual({ url, token: "ana" });
});

test("the administrator's token goes to no other URL, and never stands in for an empty one", () => {
  expect(() => findLake({ LAKEHOUSE_URL: "http://127.0.0.1:7400" }, folderWithLake())).toThrow("no token");
  expect(() => findLake({ LAKEHOUSE_TOKEN: "" }, folderWithLake())).toThrow("no token");
});

test("a folder can't direct a token to another machine", () => {
  expect(() => findLake({ LAKEHOUSE_TOKEN: "ana" }, folderWithLake("https://lake.invalid"))).toThrow("no lake");
});
