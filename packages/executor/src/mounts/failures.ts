/** Tells the failures that come from a remote's files. DuckDB's words for them hold paths and whole lines of data. */
import { isEngineError } from "@lakehouse/engine/engine-error";
import { remoteFailed } from "@lakehouse/remotes/failure";
import type { LakehouseError } from "@lakehouse/runtime/errors";

const ofTheLake = /\/_(tables|system)\/|DuckLake|Postgres/;

/** Undefined if the error isn't a remote's. With no `areas`, the engine was doing nothing but read the remote. */
export function explainRemoteFailure(error: unknown, areas?: string[]): LakehouseError | undefined {
  if (!isEngineError(error) || ["Lost", "Out of Memory"].includes(error.type)) return undefined;
  const { type, message } = error;
  const mentioned = !areas || areas.some((area) => message.includes(area.slice("s3://".length)));
  const reading = /^(IO|HTTP|Permission|Invalid Configuration)$/.test(type) || /CSV Error|sniffing file/.test(message);
  if (!mentioned && !(reading && !ofTheLake.test(message))) return undefined;
  const problems: [RegExp, string][] = [
    [/HTTP 40[13]|Forbidden/, "The remote's storage refused its credentials."],
    [/HTTP 404|404 \(?Not Found/, "A file is missing from the remote's storage."],
    [/ETag/, "A file of the remote was overwritten while it was read."],
    [/Could not (establish|resolve)|timed? ?out|HTTP (5\d\d|429)/i, "The remote's storage can't be reached."],
    [/Hive partition/i, "The files of a dataset don't all have the same partitions."],
  ];
  const [, problem = "A file of the remote is malformed, or uses a feature that can't be read."] =
    problems.find(([pattern]) => pattern.test(message)) ?? [];
  return remoteFailed(problem, { cause: new Error(type) });
}
