/** Puts files through the gate on a real engine, for the tests of one file. */

import { readFileSync } from "node:fs";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { FileRefusal } from "@lakehouse/delimited";
import { type Engine, startEngine } from "@lakehouse/engine";
import { engineSettings } from "@lakehouse/engine/settings";
import { parseReadOptions } from "@lakehouse/inference";
import { readSettings } from "@lakehouse/runtime";
import { type Json, quoteText } from "@lakehouse/sql";
import { afterAll, beforeAll } from "vitest";
import { type Passed, passGate } from "../gate.ts";
import type { SizeLimits } from "../limits.ts";

/** Read options as a request has them, and the target's types by column. */
type Given = { target?: Record<string, string>; limits?: Partial<SizeLimits>; [option: string]: unknown };

export interface Loaded extends Passed {
  types: Record<string, string>;
  /** Each value as DuckDB prints it. */
  rows: Json[][];
}

export function useGate() {
  let engine: Engine;
  let root: string;
  beforeAll(async () => {
    root = await mkdtemp(join(tmpdir(), "lakehouse-test-"));
    const settings = readSettings(engineSettings, { LAKEHOUSE_SCRATCH_DIR: root });
    engine = await startEngine({ settings, allowed: [`${root}/`] });
  });
  afterAll(async () => {
    engine.kill();
    await engine.ended;
    await rm(root, { recursive: true, force: true });
  });

  async function load(content: string | Uint8Array, { target = {}, limits, ...options }: Given = {}): Promise<Loaded> {
    const folder = await mkdtemp(join(root, "file-"));
    const path = join(folder, "upload");
    await writeFile(path, content);
    const passed = await passGate(
      {
        path,
        folder,
        fileName: "",
        options: parseReadOptions(options),
        target: Object.entries(target).map(([name, type]) => ({ name, type })),
        limits: { unpacked: 1e9, workbook: 1e8, ...limits },
      },
      engine,
    );
    const rows = await engine.query(`SELECT CAST(COLUMNS(*) AS VARCHAR) FROM ${quoteText(passed.path)} LIMIT 50000`);
    return { ...passed, rows, types: Object.fromEntries(passed.columns.map(({ name, type }) => [name, type])) };
  }

  async function refused(content: string | Uint8Array, given?: Given): Promise<FileRefusal> {
    const outcome = await load(content, given).catch((error) => error);
    if (outcome instanceof FileRefusal) return outcome;
    throw outcome instanceof Error ? outcome : new Error(`The file passed: ${JSON.stringify(outcome).slice(0, 500)}`);
  }

  async function parquet(query: string, options = ""): Promise<Buffer> {
    const path = join(await mkdtemp(join(root, "made-")), "file.parquet");
    await engine.query(`COPY (${query}) TO ${quoteText(path)} (GEOPARQUET_VERSION 'NONE'${options})`);
    return readFileSync(path);
  }

  return { load, refused, parquet };
}

export function lines(count: number, line: (index: number) => string): string {
  return Array.from({ length: count }, (_, index) => `${line(index)}\n`).join("");
}
