/** The ways in which a statement can reach the lake. Every scenario runs through each. */
import type { JsonValue } from "@bufbuild/protobuf";
import { createClient } from "@lakehouse/client";
import { connectGrpc } from "../harness/grpc.ts";
import type { Lake } from "../harness/lake.ts";
import { connectMcp } from "../harness/mcp.ts";
import { wireSession } from "./postgres-session.ts";
import { transactionSession } from "./transaction-session.ts";

export interface StatementOptions {
  schema?: string;
  previewAs?: string;
  parameters?: (string | number)[];
}

export interface Result {
  columns: { name: string; type: string }[];
  rows: JsonValue[][];
  rowsAffected: number;
  /** The Postgres wire has no place for it. */
  snapshotId?: number;
  warnings: string[];
}

export interface Session {
  /** Fails with an error that has a `reason`, a `message` and perhaps a `hint`. */
  query(sql: string, options?: StatementOptions): Promise<Result>;
  /** How it names one of the engine's types, if not as the engine does. */
  spell?(type: string): string;
  /** For one that leaves its statements uncommitted until someone else is about to act. */
  commit?(): Promise<void>;
  close?(): void | Promise<void>;
}

export const protocols: Record<string, (lake: Lake, token: string) => Session | Promise<Session>> = {
  REST: ({ url }, token) => createClient({ url, token }),
  gRPC: ({ grpcAddress }, token) => connectGrpc(grpcAddress, token),
  MCP: ({ url }, token) => connectMcp(url, token),
  "the Postgres wire": wireSession,
  transactions: transactionSession,
  "a session": ({ url }, token) => createClient({ url, token }).session(),
};

/** Those of a file that names none. */
export const everyProtocol = Object.keys(protocols).filter((name) => name !== "a session");
