/** What every client command works with. */
import { createClient, type LakehouseClient } from "@lakehouse/client";
import { findLake } from "./find-lake.ts";
import type { Format } from "./output/formats.ts";

export interface Context {
  lake: LakehouseClient;
  format: Format;
  project: string;
  /** `--project` as given, for lists that otherwise span every project. */
  projectFilter: string | undefined;
}

export type GlobalOptions = { format: Format; project?: string; profile?: string };

/** The command that is being run. */
export type Invocation = { optsWithGlobals(): GlobalOptions };

export function contextOf(command: Invocation): Context {
  const { format, project, profile } = command.optsWithGlobals();
  const lake = createClient({ ...findLake(process.env, process.cwd(), profile), traceparent: process.env.TRACEPARENT });
  return { lake, format, project: project ?? "lake", projectFilter: project };
}

/** Runs work that has something to undo or to say on Ctrl-C. A second Ctrl-C ends the process at once. */
export async function interruptible<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  const interruption = new AbortController();
  const abort = () => interruption.abort();
  process.once("SIGINT", abort).once("SIGTERM", abort);
  try {
    return await work(interruption.signal);
  } finally {
    process.off("SIGINT", abort).off("SIGTERM", abort);
  }
}
