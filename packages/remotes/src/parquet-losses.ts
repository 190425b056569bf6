/** Tells from a Parquet file's footer which of its columns DuckDB would misread, or might. */
import { type ColumnMetaData, parquetMetadataAsync, type SchemaElement } from "hyparquet";

export interface Loss {
  /** At the top level, however deep the field lies. */
  column: string;
  /** A decimal of over 38 digits becomes a wrong DOUBLE. Some kinds of times lose their nanoseconds. */
  kind: "wideDecimal" | "nanoseconds";
}

/** From `start` up to, and without, `end`. */
export type Span = [start: number, end: number];

export interface Suspicions {
  /** The columns of decimals that are too wide. */
  wide: string[];
  /** The columns that may have nanoseconds to lose. Most have none, since pandas writes every time in that unit. */
  timed: string[];
  /** The parts of the file that it takes to read those, with the footer. */
  spans: Span[];
}

export async function suspicionsOf(size: number, read: (span: Span) => Promise<Buffer>): Promise<Suspicions> {
  const slice = async (start: number, end = size): Promise<ArrayBuffer> =>
    new Uint8Array(await read([start, end])).buffer;
  const options = { initialFetchSize: 2 ** 16, geoparquet: false };
  const footer = await parquetMetadataAsync({ byteLength: size, slice }, options);
  const leaves = footer.schema.filter(({ type }) => type !== undefined);
  const chunks = footer.row_groups.flatMap(({ columns }) => columns.flatMap((chunk) => chunk.meta_data ?? []));
  const columnsWith = (test: (field: SchemaElement) => boolean): string[] => [
    ...new Set(leaves.flatMap((field, index) => (test(field) && chunks[index]?.path_in_schema[0]) || [])),
  ];
  const hasVariants = footer.schema.some(({ logical_type }) => logical_type?.type === "VARIANT");
  // Spark, which writes INT96 by default, has no finer timestamps than microseconds.
  const isFromSpark = footer.key_value_metadata?.some(({ key }) => key === "org.apache.spark.version");
  // A VARIANT, whose first part is called `metadata`, may hold any type.
  const mayBeFiner = ({ type, name }: SchemaElement): boolean =>
    type === "INT96" || (hasVariants && name === "metadata");
  const timed = columnsWith((field) => (mayBeFiner(field) ? !isFromSpark : isCut(field)));
  const spans = chunks
    .filter(({ path_in_schema: [column = ""], num_values }) => num_values > 0 && timed.includes(column))
    .map(spanOf);
  return {
    wide: columnsWith(({ precision = 0 }) => precision > 38),
    timed,
    spans: [...spans, [size - footer.metadata_length - 8, size]],
  };
}

function isCut({ logical_type: type }: SchemaElement): boolean {
  return (type?.type === "TIME" || (type?.type === "TIMESTAMP" && type.isAdjustedToUTC)) && type.unit === "NANOS";
}

function spanOf(chunk: ColumnMetaData): Span {
  const start = Number(chunk.dictionary_page_offset || chunk.data_page_offset);
  return [start, start + Number(chunk.total_compressed_size)];
}
