/** Finds Postgres on this machine. Plain JavaScript, because set-up asks too, and may run on Node 20. */
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, realpathSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

/** @typedef {{ bin: string, major: number }} Installation */

export const oldestMajor = 15;

/** Where set-up puts the one that it fetches. */
const fetched = fileURLToPath(new URL("../../../.tools/postgres/bin", import.meta.url));

/** Where package managers keep versions side by side, off the PATH: a folder, and how its entries begin. */
const shelves = {
  "/usr/lib/postgresql": "",
  "/usr": "pgsql-",
  "/opt/homebrew/opt": "postgresql",
  "/usr/local/opt": "postgresql",
};

/** @param {NodeJS.ProcessEnv} environment */
function candidates({ LAKEHOUSE_POSTGRES_BIN, PATH = "" }) {
  if (LAKEHOUSE_POSTGRES_BIN) return [LAKEHOUSE_POSTGRES_BIN];
  const shelved = Object.entries(shelves).flatMap(([shelf, start]) =>
    (existsSync(shelf) ? readdirSync(shelf) : [])
      .filter((name) => name.startsWith(start))
      .reverse()
      .map((name) => join(shelf, name, "bin")),
  );
  return [...PATH.split(delimiter), ...shelved, fetched];
}

/**
 * The first installation that runs and is new enough; with `major`, the first of that version.
 * @param {number} [major]
 * @returns {Installation | undefined}
 */
export function findPostgres(major, environment = process.env) {
  for (const folder of candidates(environment)) {
    if (!existsSync(join(folder, "postgres"))) continue;
    const bin = dirname(realpathSync(join(folder, "postgres")));
    const { stdout } = spawnSync(join(bin, "postgres"), ["--version"], { encoding: "utf8" });
    const found = Number(/\(PostgreSQL\) (\d+)/.exec(stdout)?.[1]);
    if ((major ? found === major : found >= oldestMajor) && existsSync(join(bin, "initdb"))) {
      return { bin, major: found };
    }
  }
  return undefined;
}
