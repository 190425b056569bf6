/** A backup's folder is told of each later erasure, because the trail that records them may be lost with the lake. */
import { json } from "node:stream/consumers";
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { Root } from "@lakehouse/storage";

/** It never holds the condition. */
export interface LaterErasure {
  id: string;
  time: string;
  project: string;
  /** As `schema.table`. */
  tables: string[];
}

const prefix = "erasures/";

export async function noteErasure(folder: Root, erasure: LaterErasure): Promise<void> {
  await folder.put(`${prefix}${erasure.id}.json`, Buffer.from(JSON.stringify(erasure)));
}

/** Oldest first. */
export async function laterErasures(folder: Root): Promise<LaterErasure[]> {
  const read = async ({ key }: { key: string }) => (await json(await folder.get(key))) as LaterErasure;
  return (await Array.fromAsync(folder.list(prefix), read)).sort((a, b) => a.time.localeCompare(b.time));
}

export const listErasures = (erasures: LaterErasure[]): string =>
  erasures
    .map(({ id, time, project, tables }) => `${tables.join(", ")} in ${project} at ${time} (job ${id})`)
    .join("; ");

export function refuseIfErased(erasures: LaterErasure[]): void {
  if (erasures.length === 0) return;
  const message = `The backup is from before these erasures, so their rows may come back: ${listErasures(erasures)}.`;
  throw new LakehouseError("FAILED_PRECONDITION", message, {
    hint: "Acknowledge that with --acknowledge-erasures (acknowledgeErasures), and repeat them afterwards.",
  });
}
