/** Finds each column's type, and writes the Parquet file. */

import { FileRefusal, refusal } from "@lakehouse/delimited";
import { type Engine, isEngineError } from "@lakehouse/engine";
import { declareVariants, exactOptions, exactValue, variantsAmong } from "@lakehouse/engine/faults";
import type { ReadOptions } from "@lakehouse/inference";
import {
  type Aggregate,
  candidatesFor,
  checked,
  chooseReadings,
  contenders,
  explain,
  findDoubts,
  type Reading,
  startTrial,
  survey,
  type Trial,
  type Wanted,
  withEveryMisfit,
} from "@lakehouse/inference";
import { quoteName, quoteText } from "@lakehouse/sql";
import type { Source } from "./source.ts";

export interface Conversion {
  source: Source;
  /** For each of the source's columns. */
  names: string[];
  wanted: (Wanted | undefined)[];
  options: ReadOptions;
  output: string;
}

export interface Converted {
  columns: { name: string; type: string; header: string }[];
  notes: string[];
}

const misfitMark = "a value does not fit its reading";

/** Writes with types guessed from the first rows. Surveys the whole file only if a guess is doubtful or wrong. */
export async function convert(conversion: Conversion, engine: Engine, signal?: AbortSignal): Promise<Converted> {
  const { source, names, wanted, options, output } = conversion;
  const aggregate: Aggregate = async (expressions) =>
    (await engine.query(`SELECT ${expressions} FROM ${source.relation}`, {}, signal))[0] ?? [];

  async function write(trials: Trial[], readings: Reading[]): Promise<Converted> {
    const kept = trials
      .map((trial, index) => ({ trial, index, name: names[index] as string, reading: readings[index] as Reading }))
      .filter(({ trial, reading }) => trial.column.header.trim() || !reading.empty);
    if (kept.length === 0) throw refusal("The file has no values.");
    const columns = kept.map(({ name, reading, trial }) => ({ name, type: reading.type, header: trial.column.header }));
    const values = kept.map(
      ({ trial, reading, name }) =>
        `${exactValue(reading.type, checked(trial.column, reading, misfitMark))} AS ${quoteName(name)}`,
    );
    // Parquet's own type for geometries is used, since GeoParquet 1 has none for one that is nested or has measures.
    const copy = `COPY (SELECT ${values} FROM ${source.relation}) TO ${quoteText(output)}
      (FORMAT parquet, COMPRESSION snappy, GEOPARQUET_VERSION 'NONE',
       USE_TMP_FILE false, ROW_GROUP_SIZE ${rowGroupSize(kept.length)}${exactOptions(columns)})`;
    const written = Number((await engine.query(copy, {}, signal))[0]?.[0]);
    if (written !== source.rowCount)
      throw refusal(`The file has ${source.rowCount} rows, but ${written} could be read.`);
    await declareVariants(output, variantsAmong(columns));
    return {
      columns,
      notes: kept.flatMap(({ trial, reading, index }) => explain(trial, reading, wanted[index])),
    };
  }

  const guessed = source.columns.map((column, index) =>
    startTrial(column, candidatesFor(column, wanted[index], options)),
  );
  if (guessed.every(isLikely)) {
    try {
      return await write(guessed, guessed.flatMap(contenders));
    } catch (error) {
      if (!isEngineError(error) || !error.message.includes(misfitMark)) throw error;
    }
  }
  const trials = await survey(guessed, aggregate);
  const doubts = await findDoubts(trials, aggregate);
  try {
    return await write(trials, chooseReadings(trials, { doubts, wanted, delimiter: source.delimiter }));
  } catch (error) {
    if (!(error instanceof FileRefusal)) throw error;
    const unfit = source.columns.flatMap((column, index) =>
      error.findings.some((finding) => finding.column === column.header) && wanted[index]
        ? { column, wanted: wanted[index], candidates: candidatesFor(column, wanted[index], options) }
        : [],
    );
    throw await withEveryMisfit(error, unfit, aggregate);
  }
}

/** Whether to try the guess. An unnamed column that looks empty is dropped, so the write couldn't check it. */
function isLikely(trial: Trial): boolean {
  const [best, rival] = contenders(trial);
  return !!best && !rival && !best.sizing && !(best.empty && (!trial.column.header.trim() || !!trial.column.typed));
}

/** Each thread holds a row group in memory. */
function rowGroupSize(columnCount: number): number {
  return Math.min(122_880, Math.ceil(4_000_000 / columnCount));
}
