/** Reads what a request asks of a table, and refuses what isn't offered. Pure. */
import type { IncomingHttpHeaders } from "node:http";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { z } from "zod";
import { type Predicate, readHints } from "../hints/predicates.ts";

export interface Query {
  predicates: Predicate[];
  limit?: number;
  /** The Python client fails on a last line that it didn't ask for. */
  wantsEnd: boolean;
  wantsRefreshToken: boolean;
  refreshToken?: string;
}

export function notOffered(what: string, instead = "Read the table as it is now."): LakehouseError {
  return new LakehouseError("UNIMPLEMENTED", `This server doesn't offer ${what}.`, { hint: instead });
}

const historyFields = ["version", "timestamp", "startingVersion", "endingVersion", "startingTimestamp"];

/** Refuses a request that sets any history field, even to 0. */
export function refuseHistory(given: (field: string) => unknown): void {
  const asked = historyFields.find((field) => (given(field) ?? "") !== "");
  if (asked) throw notOffered(`a table's history, which "${asked}" asks for`);
}

function capability(headers: IncomingHttpHeaders, key: string): string[] | undefined {
  const entries = String(headers["delta-sharing-capabilities"] ?? "")
    .toLowerCase()
    .replaceAll(" ", "");
  return new Map(entries.split(";").map((entry) => entry.split("=") as [string, string])).get(key)?.split(",");
}

/** Returns the response headers that confirm the format. The client's capabilities are never echoed. */
export function negotiate(headers: IncomingHttpHeaders): Record<string, string> {
  if (capability(headers, "responseformat")?.includes("parquet") === false) {
    const instead = "Ask for the Parquet format: use_delta_format=False in Python, responseFormat=parquet in Spark.";
    throw notOffered("the Delta response format", instead);
  }
  const fileidhash = String(headers.fileidhash ?? "").toLowerCase();
  if (!["", "parquet", "delta"].includes(fileidhash))
    throw new LakehouseError("INVALID_REQUEST", "The header fileidhash must be parquet or delta.");
  return { "Delta-Sharing-Capabilities": "responseformat=parquet", ...(fileidhash && { fileidhash }) };
}

export function asksForEnd(headers: IncomingHttpHeaders): boolean {
  return capability(headers, "includeendstreamaction")?.includes("true") ?? false;
}

/** Spark sends keys that the protocol doesn't list, and nulls. */
const queryBody = z.looseObject({
  predicateHints: z.array(z.string()).nullish(),
  jsonPredicateHints: z.string().nullish(),
  limitHint: z.number().nonnegative().nullish(),
  maxFiles: z.number().nullish(),
  pageToken: z.string().max(0, "this server gives every file at once, and no token").nullish(),
  includeRefreshToken: z.boolean().nullish(),
  refreshToken: z.string().nullish(),
});

export function readQuery(text: string, headers: IncomingHttpHeaders): Query {
  const { data: body, error } = queryBody.safeParse(parseJson(text.trim() || "{}"));
  if (error) {
    const [{ path: [field = "The body"] = [], message = "" } = {}] = error.issues;
    throw new LakehouseError("INVALID_REQUEST", `${String(field)}: ${message}.`);
  }
  refuseHistory((field) => body[field]);
  const { predicateHints, jsonPredicateHints, limitHint, includeRefreshToken, refreshToken, maxFiles } = body;
  return {
    predicates: readHints(predicateHints ?? [], jsonPredicateHints ?? ""),
    limit: limitHint ?? undefined,
    wantsEnd: !!includeRefreshToken || typeof maxFiles === "number" || asksForEnd(headers),
    wantsRefreshToken: !!includeRefreshToken,
    refreshToken: refreshToken || undefined,
  };
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new LakehouseError("INVALID_REQUEST", "The body is not JSON.");
  }
}
