/** A checkpoint is a whole version as Parquet. Readers then need no earlier entry of the log. */
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { startEngine } from "@lakehouse/engine";
import { quoteText, quoteValue } from "@lakehouse/sql";
import type { Folder } from "./folder.ts";
import { type Add, checkpointName, lastCheckpointName, linesOf, protocol } from "./log.ts";
import type { Copy } from "./records.ts";

const texts = "MAP(VARCHAR, VARCHAR)";
const actionTypes = {
  protocol: "STRUCT(minReaderVersion INTEGER, minWriterVersion INTEGER)",
  metaData: `STRUCT(id VARCHAR, name VARCHAR, description VARCHAR, format STRUCT(provider VARCHAR, options ${texts}),
    schemaString VARCHAR, partitionColumns VARCHAR[], configuration ${texts}, createdTime BIGINT)`,
  add: `STRUCT(path VARCHAR, partitionValues ${texts}, size BIGINT, modificationTime BIGINT, dataChange BOOLEAN, stats VARCHAR)`,
  remove: "STRUCT(path VARCHAR, deletionTimestamp BIGINT, dataChange BOOLEAN)",
  txn: "STRUCT(appId VARCHAR, version BIGINT, lastUpdated BIGINT)",
};

/** The caller must hold the copy's lock (`inTurn`). */
export async function writeCheckpoint(
  { maintenance, root, path }: Folder,
  { id, version, metadata }: Copy,
): Promise<void> {
  const files = await maintenance.database.query<{ action: Add }>(
    "SELECT action FROM maintenance.delta_files WHERE copy_id = $1 AND removed_at IS NULL",
    [id],
  );
  const actions = [{ protocol }, { metaData: metadata }, ...files.map(({ action }) => ({ add: action }))];
  const engine = await startEngine({ settings: maintenance.settings });
  try {
    const lines = join(engine.folder, "actions.json");
    const parquet = join(engine.folder, "checkpoint.parquet");
    await writeFile(lines, linesOf(actions));
    const columns = Object.entries(actionTypes).map(([name, type]) => `${quoteText(name)}: ${quoteValue(type)}`);
    await engine.query(`COPY (FROM read_ndjson(${quoteText(lines)}, columns = {${columns}})) TO ${quoteText(parquet)}`);
    await root.putFile(path + checkpointName(version), parquet);
  } finally {
    engine.kill();
  }
  await root.put(path + lastCheckpointName, Buffer.from(JSON.stringify({ version, size: actions.length })));
}
