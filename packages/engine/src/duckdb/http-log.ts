/** DuckDB's log of HTTP requests, which is the only count of what it downloads. It costs nothing while none is made. */
import { quoteText } from "@lakehouse/sql";

const download = /'type': GET.*'response'.*content-length='?(\d+)/i;

/** From then on, the engine's parent counts its downloads. DuckDB has one log, so the engine can keep no other. */
export const reportDownloads = "CALL enable_logging('HTTP', storage = 'stdout')";

export const downloadedIn = (line: string): number => Number(download.exec(line)?.[1] ?? 0);

/** A query of the bytes, for an engine that keeps its log in memory. */
export const loggedDownloads = `SELECT coalesce(sum(TRY_CAST(regexp_extract(message, ${quoteText(download.source)}, 1, 'i') AS BIGINT)), 0)
  FROM duckdb_logs() WHERE type = 'HTTP'`;
