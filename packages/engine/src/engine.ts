/** Starts an engine for one purpose, and locks it down before anyone's SQL reaches it. */
import { mkdir, mkdtemp, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Column, Parameters } from "@lakehouse/sql";
import { type Json, quoteText, quoteValue } from "@lakehouse/sql";
import { EngineError, isEngineError } from "./engine-error.ts";
import { type EngineProcess, spawnEngine } from "./process.ts";
import type { EngineSettings } from "./settings.ts";

export interface Engine extends EngineProcess {
  /** A folder that only this engine uses. It is removed when the engine ends. */
  readonly folder: string;
  query(sql: string, parameters?: Parameters, signal?: AbortSignal): Promise<Json[][]>;
  /** The columns of a query, which is bound but not run. */
  describe(sql: string, parameters?: Parameters, signal?: AbortSignal): Promise<Column[]>;
}

export interface EngineOptions {
  settings: Omit<EngineSettings, "LAKEHOUSE_EXTENSION_DIR"> & Partial<EngineSettings>;
  extensions?: string[];
  /** Folders and URL prefixes, besides its own folder, that it may read and write. */
  allowed?: string[];
  /** Runs before the lock: for secrets, ATTACH and settings. */
  prepare?(engine: Engine): Promise<void>;
}

export async function startEngine({
  settings,
  extensions = [],
  allowed = [],
  prepare,
}: EngineOptions): Promise<Engine> {
  await mkdir(settings.LAKEHOUSE_SCRATCH_DIR, { recursive: true });
  const folder = await mkdtemp(join(settings.LAKEHOUSE_SCRATCH_DIR, "engine-"));
  const config = {
    memory_limit: `${settings.LAKEHOUSE_MEMORY_LIMIT}B`,
    threads: String(settings.LAKEHOUSE_THREADS),
    temp_directory: join(folder, "spill"),
    autoinstall_known_extensions: "false",
    autoload_known_extensions: "false",
    allow_community_extensions: "false",
    allow_persistent_secrets: "false",
  };
  const engine = withQueries(spawnEngine(config, settings.LAKEHOUSE_MEMORY_LIMIT, folder), folder);
  try {
    for (const name of extensions) {
      await engine.query(`LOAD ${quoteText(join(settings.LAKEHOUSE_EXTENSION_DIR ?? "", `${name}.duckdb_extension`))}`);
    }
    await engine.query(`SET max_temp_directory_size = '${settings.LAKEHOUSE_SPILL_LIMIT}B'`);
    await engine.query("SET GLOBAL TimeZone = 'UTC'");
    await prepare?.(engine);
    await engine.query(`SET allowed_directories = ${quoteValue([`${folder}/`, ...allowed])}`);
    const settable = [
      "disabled_optimizers",
      "TimeZone",
      ...(extensions.includes("ducklake") ? ["ducklake_target_file_size"] : []),
    ];
    await engine.query(`SET allowed_configs = ${quoteValue(settable)}`);
    await engine.query("SET enable_external_access = false");
    await engine.query("SET lock_configuration = true");
    return engine;
  } catch (error) {
    engine.kill();
    throw error;
  }
}

function withQueries(process: EngineProcess, folder: string): Engine {
  const query: Engine["query"] = (sql, parameters, signal) => process.ask("query", { sql, parameters }, signal);
  return {
    ask: process.ask,
    kill: process.kill,
    takeUsage: process.takeUsage,
    get residentBytes() {
      return process.residentBytes;
    },
    get fit() {
      return process.fit;
    },
    ended: process.ended.then(() => rm(folder, { recursive: true, force: true, maxRetries: 3 })),
    folder,
    query,
    async describe(sql, parameters, signal) {
      const rows = await within("DESCRIBE (", sql, ")", (text) => query(text, parameters, signal));
      return rows.map(([name, type]) => ({ name: String(name), type: String(type) }));
    },
  };
}

/** Runs `sql` inside other SQL. An error's offset is still one in `sql`, or none. */
export async function within<T>(
  before: string,
  sql: string,
  after: string,
  run: (text: string) => Promise<T>,
): Promise<T> {
  try {
    return await run(before + sql + after);
  } catch (error) {
    if (!isEngineError(error) || error.offset === undefined) throw error;
    const offset = error.offset - before.length;
    throw new EngineError({
      type: error.type,
      message: error.message,
      offset: offset >= 0 && offset <= sql.length ? offset : undefined,
    });
  }
}
