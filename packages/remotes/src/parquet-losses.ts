/** Tells from a Parquet file's footer which of its columns DuckDB would misread. */
import { type ColumnMetaData, parquetMetadataAsync, type SchemaElement } from "hyparquet";

export interface Loss {
  /** At the top level, however deep the field lies. */
  column: string;
  /** A decimal of over 38 digits becomes a wrong DOUBLE. Times of day and timestamps in UTC lose their nanoseconds. */
  kind: "wideDecimal" | "nanoseconds";
}

/** A condition on `parquet_schema`, for the fields that may suffer a loss. */
export const suspectFields =
  "precision > 38 OR regexp_matches(logical_type, '^(TimeType|TimestampType\\(isAdjustedToUTC=1).*NanoSeconds')";

/** `read` gives the file's bytes from `start` up to, and without, `end`. */
export async function lossesIn(size: number, read: (start: number, end: number) => Promise<Buffer>): Promise<Loss[]> {
  const slice = async (start: number, end = size): Promise<ArrayBuffer> =>
    new Uint8Array(await read(start, end)).buffer;
  const parsers = { timestampFromNanoseconds: (nanoseconds: bigint) => nanoseconds };
  const options = { parsers, initialFetchSize: 2 ** 16, geoparquet: false };
  const { schema, row_groups: groups } = await parquetMetadataAsync({ byteLength: size, slice }, options);
  const leaves = schema.filter(({ type }) => type !== undefined);
  return leaves.flatMap((field, index): Loss[] => {
    const chunks = groups.flatMap(({ columns }) => columns[index]?.meta_data ?? []);
    const column = chunks[0]?.path_in_schema[0];
    if (column === undefined) return [];
    if ((field.precision ?? 0) > 38) return [{ column, kind: "wideDecimal" }];
    return isCut(field) && chunks.some(showsNanoseconds) ? [{ column, kind: "nanoseconds" }] : [];
  });
}

function isCut({ logical_type: type }: SchemaElement): boolean {
  return (type?.type === "TIME" || (type?.type === "TIMESTAMP" && type.isAdjustedToUTC)) && type.unit === "NANOS";
}

/** Most such columns hold whole microseconds, because pandas writes every time in this unit. The bounds tell which. */
function showsNanoseconds({ statistics }: ColumnMetaData): boolean {
  const bounds = [statistics?.min_value, statistics?.max_value, statistics?.min, statistics?.max];
  return bounds.some((bound) => typeof bound === "bigint" && bound % 1000n !== 0n);
}
