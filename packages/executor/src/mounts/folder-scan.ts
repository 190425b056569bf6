/** Reads a folder of Parquet, CSV or JSON files. Lakehouse lists them, so nothing in a file chooses what is read. */
import type { Engine } from "@lakehouse/engine/engine";
import { EngineError } from "@lakehouse/engine/engine-error";
import { DatasetFormat } from "@lakehouse/proto/lakehouse/v1/mounts_pb";
import { partitionsOf } from "@lakehouse/remotes/datasets";
import { remoteFailed } from "@lakehouse/remotes/failure";
import { areaOf, urlOf } from "@lakehouse/remotes/location";
import { partitionFits, partitionType, textTypes } from "@lakehouse/remotes/text-types";
import { quoteName, quoteText, quoteValue } from "@lakehouse/sql/quote";
import type { Column } from "@lakehouse/sql/types";
import type { Remote } from "./remote.ts";
import { outOfReach, type Scan, typedColumn } from "./scan.ts";

const maxFiles = 100_000;

/** Only the delimiter is guessed. A guess at the rest could skip lines. */
const csvOptions = `header = true, all_varchar = true, quote = '"', escape = '"', skip = 0, comment = ''`;
const jsonSurvey = "maximum_depth = 1, sample_size = -1, map_inference_threshold = -1, field_appearance_threshold = 0";

/** `keys` are under `folder`. */
export function folderScan(remote: Remote, format: DatasetFormat, folder: string, keys: string[]): Scan {
  if (keys.length > maxFiles) throw remoteFailed("It is past the limit of 100,000 files.");
  const areas = new Set(keys.map((key) => areaOf(remote.location, folder + key)));
  const [area] = areas;
  if (!area || areas.size > 1) throw outOfReach();
  const files = quoteValue(keys.map((key) => urlOf(remote.location, folder + key)));
  // DuckDB finds partitions in the whole path, the location's own folders too.
  const partitions = partitionsOf(partitionsOf(keys).size > 0 ? keys.map((key) => folder + key) : []);
  const partitionColumns = [...partitions].map(([name, values]) => ({ name, type: partitionType(values) }));
  const inFiles = (columns: Column[]): Column[] => columns.filter(({ name }) => !partitions.has(name));
  const isJson = format === DatasetFormat.JSON;

  function from(columns?: Column[]): string {
    const types = partitionColumns.map(({ name }) => [name, columns?.find((each) => each.name === name)?.type]);
    const hiveTypes = quoteValue(Object.fromEntries(types.map(([name, type]) => [name, type ?? "VARCHAR"])));
    const hive =
      partitions.size > 0 ? `hive_partitioning = true, hive_types = ${hiveTypes}` : "hive_partitioning = false";
    // Without this, every file is cast to the types of the first.
    const common = `${files}, union_by_name = true, ${hive}`;
    if (format === DatasetFormat.PARQUET) return `read_parquet(${common})`;
    if (!isJson) return `read_csv(${common}, ${csvOptions})`;
    if (!columns) return `read_json(${common}, ${jsonSurvey})`;
    const asJson = Object.fromEntries(inFiles(columns).map(({ name }) => [name, "JSON"]));
    return `read_json(${files}, ${hive}, records = true, columns = ${quoteValue(asJson)})`;
  }

  const textOf = (name: string): string => (isJson ? `(${quoteName(name)} ->> '$')` : quoteName(name));

  function fits(name: string, type: string): string {
    const { pattern, quotedInJson } = textTypes.find((each) => each.type === type) ?? {};
    if (!pattern) return isJson && type === "VARCHAR" ? `json_type(${quoteName(name)}) = 'VARCHAR'` : "true";
    const whole = isJson && quotedInJson ? `"(${pattern})"` : pattern;
    return `regexp_full_match(${quoteName(name)}, ${quoteText(whole)}) AND TRY_CAST(${textOf(name)} AS ${type}) IS NOT NULL`;
  }

  /** Reads every row, so that a late value can't fail a type that the first ones suggest. */
  async function withTextTypes(engine: Engine, columns: Column[], signal: AbortSignal): Promise<Column[]> {
    const types = [...textTypes.map(({ type }) => type), "VARCHAR"];
    const choices = columns.map(({ name }) => {
      const all = (type: string): string => `bool_and(${fits(name, type)}) FILTER (${quoteName(name)} IS NOT NULL)`;
      const cases = types.map((type) => `WHEN ${all(type)} THEN '${type}'`);
      return `CASE ${cases.join(" ")} ELSE '${isJson ? "JSON" : "VARCHAR"}' END`;
    });
    const [chosen = []] = await engine.query(`SELECT ${choices.join(", ")} FROM ${from(columns)}`, {}, signal);
    return columns.map(({ name }, index) => ({ name, type: String(chosen[index]) }));
  }

  function column({ name, type }: Column, changed: string): string {
    if (partitions.has(name) || format === DatasetFormat.PARQUET) return typedColumn({ name, type }, changed);
    const quoted = quoteName(name);
    if (type === (isJson ? "JSON" : "VARCHAR")) return quoted;
    return `CASE WHEN ${quoted} IS NULL OR ${fits(name, type)} THEN CAST(${textOf(name)} AS ${type})
      ELSE error(${quoteText(changed)}) END AS ${quoted}`;
  }

  return {
    remote,
    area,
    extensions: [],
    async survey(engine, signal) {
      const stored = inFiles(await engine.describe(`FROM ${from()}`, {}, signal));
      const typed = format === DatasetFormat.PARQUET ? stored : await withTextTypes(engine, stored, signal);
      return [...typed, ...partitionColumns];
    },
    async query(engine, columns, changed, signal) {
      const misfit = columns.some(({ name, type }) => !partitionFits(partitions.get(name) ?? new Set(), type));
      // A CSV file whose delimiter is misjudged would otherwise pass as one more column, and give rows of nulls.
      const now = format === DatasetFormat.CSV && !misfit ? await engine.describe(`FROM ${from()}`, {}, signal) : [];
      if (misfit || now.some(({ name }) => !columns.some((each) => each.name === name)))
        throw new EngineError({ type: "Invalid Input", message: changed });
      return `SELECT ${columns.map((each) => column(each, changed)).join(", ")} FROM ${from(columns)}`;
    },
  };
}
