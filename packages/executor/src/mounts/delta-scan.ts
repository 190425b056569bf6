/** Reads a Delta table through its log, which may name any file at all, and so is checked first. */
import type { Engine } from "@lakehouse/engine";
import { areaOf, isPlain, remoteFailed, urlOf } from "@lakehouse/remotes";
import { parquetScan, quoteText, quoteValue } from "@lakehouse/sql";
import type { Remote } from "./remote.ts";
import { outOfReach, type Scan, tableScan } from "./scan.ts";

/** The fields of the log's actions that are checked. A deletion vector must be inline or beside the table's files. */
const actions = {
  add: "STRUCT(path VARCHAR, deletionVector STRUCT(storageType VARCHAR, pathOrInlineDv VARCHAR))",
  sidecar: "STRUCT(path VARCHAR)",
  metaData: "STRUCT(schemaString VARCHAR, partitionColumns VARCHAR[], configuration MAP(VARCHAR, VARCHAR))",
};

/** Paths in a log are URIs. This finds those that are absolute or lead upwards, however often they were escaped. */
const escaped = (character: string, code: string): string => `(${character}|%(25)*${code})`;
const dot = escaped("\\.", "2e");
const slash = escaped("/", "2f");
const leadsOut = `(?i)^\\s|^${slash}|^[a-z][a-z0-9+.-]*:|(^|${slash})${dot}{2}(${slash}|\\s*$)|\\\\|%(25)*5c|[?\\x00-\\x1f]|%3f`;

const fileColumn = "_lakehouse_file";

/** A key in the metadata of a field whose type has been widened. */
const typeChanges = "delta.typeChanges";

/** `keys` are those of its log, under `folder`. */
export function deltaScan(remote: Remote, folder: string, keys: string[]): Scan {
  const area = areaOf(remote.location, `${folder}_delta_log`);
  if (!area || !keys.every(isPlain) || /[%#]/.test(folder)) throw outOfReach();
  const files = keys.flatMap((key) => {
    const [, digits, kind = ""] = /^_delta_log\/(\d{20})\.([^/]*(?:json|parquet))$/.exec(key) ?? [];
    return digits ? { url: urlOf(remote.location, folder + key), version: Number(digits), kind } : [];
  });
  const newest = (kind: string): number => files.findLast((file) => file.kind === kind)?.version ?? -1;
  const version = newest("json");
  if (version < 0) throw remoteFailed("Its Delta log has no commit.");
  // A reader starts at the newest checkpoint that is complete, as one in a single file always is.
  const since = Math.min(newest("checkpoint.parquet"), version);
  const urls = (ending: string): string[] =>
    files.filter((file) => file.version >= since && file.url.endsWith(ending)).map(({ url }) => url);

  /** Gives the columns that have been widened. */
  async function check(engine: Engine, signal: AbortSignal): Promise<string[]> {
    const sidecars = keys.filter((key) => /^_delta_log\/_sidecars\/.*\.parquet$/.test(key));
    const parquet = [...urls(".parquet"), ...sidecars.map((key) => urlOf(remote.location, folder + key))];
    const sources = [
      `FROM read_json(${quoteValue(urls(".json"))}, format = 'newline_delimited', hive_partitioning = false, columns = ${quoteValue(actions)})`,
    ];
    const checkpoints = parquetScan(parquet, "union_by_name = true");
    if (parquet.length > 0) sources.push(`SELECT COLUMNS('^(add|sidecar|metaData)$') FROM ${checkpoints}`);
    const out = (path: string): string => `regexp_matches(${path}, ${quoteText(leadsOut)})`;
    const [[astray, misread, schemas] = []] = await engine.query(
      `SELECT
         bool_or(${out("log.add.path")} OR ${out("log.sidecar.path")} OR contains(log.sidecar.path, '/')
           OR log.add.deletionVector.storageType NOT IN ('i', 'u')
           OR log.add.deletionVector.storageType = 'u' AND NOT regexp_full_match(log.add.deletionVector.pathOrInlineDv, '\\w*.{20}')),
         bool_or(len(log.metaData.partitionColumns) > 0 AND log.metaData.configuration['delta.columnMapping.mode'] <> 'none'),
         to_json(list(DISTINCT log.metaData.schemaString) FILTER (contains(log.metaData.schemaString, '${typeChanges}')))::VARCHAR
       FROM (${sources.join(" UNION ALL BY NAME ")}) AS log`,
      {},
      signal,
    );
    if (astray) throw outOfReach();
    // DuckDB 1.5.5 would give NULL for its partitions' values.
    if (misread) throw remoteFailed("A Delta table with both partitions and column mapping can't be read.");
    const fields: { name: string }[] = JSON.parse(String(schemas ?? "[]")).flatMap(
      (text: string) => JSON.parse(text).fields,
    );
    return fields.filter((field) => JSON.stringify(field).includes(typeChanges)).map(({ name }) => name);
  }

  return tableScan({ remote, area, extensions: ["delta"] }, fileColumn, async (engine, signal) => {
    const scan = `delta_scan(${quoteText(urlOf(remote.location, folder))}, version = ${version}, filename = '${fileColumn}')`;
    return { scan, widened: await check(engine, signal) };
  });
}
