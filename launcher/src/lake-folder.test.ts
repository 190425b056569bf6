import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, mkdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "@lakehouse/testing";
import { expect, onTestFinished, test } from "vitest";
import { openLakeFolder } from "./lake-folder.ts";

const modeOf = (...path: string[]) => statSync(join(...path)).mode & 0o777;

test("keys are made once and kept private, and scratch files are not kept", async () => {
  const dir = join(temporaryFolder(), "new lake");
  const first = await openLakeFolder(dir);
  mkdirSync(join(dir, "scratch/query"), { recursive: true });
  first.release();
  const second = await openLakeFolder(dir);
  second.release();

  expect([second.keys, second.passwords]).toEqual([first.keys, first.passwords]);
  expect(readFileSync(join(dir, "admin.token"), "utf8")).toMatch(/^lh_[\w-]{43}\n$/);
  expect([modeOf(dir), modeOf(dir, "keys.json"), modeOf(dir, "admin.token")]).toEqual([0o700, 0o600, 0o600]);
  expect(existsSync(join(dir, "scratch"))).toBe(false);
});

test("a folder with other uses keeps its permissions and its files", async () => {
  const dir = temporaryFolder();
  chmodSync(dir, 0o755);
  mkdirSync(join(dir, "scratch"));
  await expect(openLakeFolder(dir)).rejects.toThrow("no keys.json");
  expect([modeOf(dir), existsSync(join(dir, "scratch"))]).toEqual([0o755, true]);
});

test("the folder is one process's until that ends, however it ends", async () => {
  const dir = temporaryFolder();
  const script = `
    const { openLakeFolder } = await import(process.argv[1]);
    globalThis.held = await openLakeFolder(process.argv[2]);
    console.log("held");
    process.stdin.resume();`;
  const holder = spawn(process.execPath, ["--eval", script, join(import.meta.dirname, "lake-folder.ts"), dir]);
  onTestFinished(() => void holder.kill());
  await once(holder.stdout, "data");
  await expect(openLakeFolder(dir)).rejects.toThrow(`A lake is already running in ${dir}.`);
  holder.kill("SIGKILL");
  await once(holder, "exit");
  (await openLakeFolder(dir)).release();
});
