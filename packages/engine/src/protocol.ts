/** The messages between an engine's process and its parent. */
import type { ColumnUse, Filter, Json, Outline, Parameters, TimeBounds } from "@lakehouse/sql";
import type { Touched } from "./duckdb/bound-plan.ts";
import type { Diagnosis } from "./duckdb/faults/diagnosis.ts";
import type { Reads } from "./duckdb/faults/scans.ts";
import type { Trace, TraceRequest } from "./duckdb/lineage/trace.ts";
import type { EngineFailure } from "./engine-error.ts";

export interface Query {
  sql: string;
  parameters?: Parameters;
}

export interface RowsRequest extends Query {
  encoding: "json" | "protobuf";
  maxRows: number;
  maxBytes: number;
  /** Their order is part of their fingerprint. */
  ordered?: boolean;
}

export interface EncodedRows {
  data: Uint8Array;
  rowCount: number;
  truncated: boolean;
  fingerprint: string;
}

/** What an engine can be asked, one thing at a time. */
export interface Operations {
  /** Runs one statement. Integers of 64 bits, decimals and times come back as text. For small results only. */
  query(request: Query): Promise<Json[][]>;
  /** Runs a query whose one column holds each row as JSON text, and joins the rows up to the caps. */
  rows(request: RowsRequest): Promise<EncodedRows>;
  /** For a file of text that this engine wrote. */
  fingerprintLines(request: { path: string; ordered: boolean }): Promise<string>;
  /** Runs an INSERT that is likely to come again, and gives its count of rows. */
  change(request: Query): Promise<number>;
  /** Parses one query without binding it. */
  outline(request: { sql: string }): Promise<Outline>;
  /** Parses one query, and gives the columns that it filters on. */
  filters(request: { sql: string }): Promise<Filter[]>;
  /** Parses one query, and gives the places where it takes a column. */
  columnUses(request: { sql: string }): Promise<ColumnUse[]>;
  /** Parses one query that the guard has passed, and gives the period to which it narrows a table, by that one's column. */
  timeBounds(request: { sql: string; table: string; column: string }): Promise<TimeBounds>;
  /** Binds one statement without running it. */
  touched(request: { sql: string }): Promise<Touched>;
  /** True if it doesn't bind. */
  dependsOnZone(request: { sql: string }): Promise<boolean>;
  /** Binds one query, and gives its lineage, or null if that can't be followed. */
  trace(request: TraceRequest): Promise<Trace | null>;
  /** Binds one statement, and returns the cures that it needs for the engine's known faults. */
  diagnose(request: Query & { reads: Reads }): Promise<Diagnosis>;
  /** Starts the relay to Postgres, and gives its port on loopback. */
  relay(request: { host: string; port: number }): Promise<number>;
  /** Starts a transaction with this query. */
  begin(first: Query): Promise<Json[][]>;
  /**
   * Ends the transaction with this statement, and commits. The process ends itself rather than let DuckDB see a
   * connection to Postgres break meanwhile.
   */
  commit(last: { sql: string }): Promise<void>;
  /** Rolls back, unless a commit has ended the transaction. */
  rollback(request: object): Promise<void>;
}

export type Request = { operation: keyof Operations; request: unknown } | { interrupt: true };

/** What an engine has taken over some time. */
export interface EngineUsage {
  cpuMicros: number;
  /** Its greatest resident size that is known. */
  peakBytes: number;
  /** As the kernel counts them, which is without most of what comes over HTTP. */
  bytesRead: number;
}

/** Its usage is that since the request came, or since the last pulse. */
export type Reply = ({ result: unknown } | { failure: EngineFailure } | { pulse: true }) & {
  residentBytes: number;
  usage?: EngineUsage;
};

/** How often a busy engine sends a heartbeat, with its resident size. */
export const pulseMs = 100;
