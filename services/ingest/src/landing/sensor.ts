/** Finds the files that others put in the landing zone. Every replica looks, and the database keeps each file once. */
import { randomUUID } from "node:crypto";
import { posix } from "node:path";
import type { ProjectRef, ZoneSource } from "@lakehouse/proto/internal";
import { named } from "@lakehouse/statements";
import type { StoredObject } from "@lakehouse/storage";
import type { Ingest } from "../ingest.ts";
import { isDrop, sourceFolder } from "../loads/paths.ts";
import { land, type NewDrop } from "../loads/records.ts";
import { announceIfOverdue } from "./overdue.ts";

/** By `fingerprint`: when the file was first seen in this state, or "recorded" once it has a load record. */
export type Sightings = Map<string, number | "recorded">;

const fingerprint = ({ key, size, modified }: StoredObject): string => `${size} ${modified.getTime()} ${key}`;

/**
 * Returns the files that have been unchanged for `quietMs`, oldest first. This is timed by our own polls, because a
 * file's modification time comes from another clock, and a copy can backdate it.
 */
export function stableFiles(
  before: Sightings,
  found: StoredObject[],
  now: number,
  quietMs: number,
): { stable: StoredObject[]; sightings: Sightings } {
  const sightings: Sightings = new Map();
  const stable: StoredObject[] = [];
  for (const file of found) {
    const since = before.get(fingerprint(file)) ?? now;
    const ready = since !== "recorded" && now - since >= quietMs;
    if (ready) stable.push(file);
    sightings.set(fingerprint(file), ready ? "recorded" : since);
  }
  stable.sort((a, b) => a.modified.getTime() - b.modified.getTime() || (a.key < b.key ? -1 : 1));
  return { stable, sightings };
}

/** Gives the function that takes one look at every source's folder. */
export function createSensor(ingest: Ingest): () => Promise<void> {
  const { settings, database, storage, landing } = ingest;
  let seen = new Map<string, Sightings>();

  async function look(project: ProjectRef, { source, target }: ZoneSource, before: Sightings): Promise<Sightings> {
    if (!source) return before;
    const folder = sourceFolder(settings, source.name);
    const listed = await Array.fromAsync(storage.root(project).list(folder));
    const found = listed.filter(({ key }) => isDrop(key.slice(folder.length)));
    const quietMs = settings.LAKEHOUSE_LANDING_QUIET_SECONDS * 1000;
    const { stable, sightings } = stableFiles(before, found, performance.now(), quietMs);
    const drops = stable.map(
      ({ key, size, modified }): NewDrop => ({
        id: randomUUID(),
        project: project.name,
        source: source.name,
        way: "sensor",
        target,
        table_name: `${source.schema}.${source.table}`,
        file_name: posix.basename(key),
        key,
        size,
        modified_ms: modified.getTime(),
      }),
    );
    for (let start = 0; start < drops.length; start += 500) await land(database, drops.slice(start, start + 500));
    return sightings;
  }

  return async () => {
    const next = new Map<string, Sightings>();
    const failures: unknown[] = [];
    for (const zone of (await landing.listZones({})).zones) {
      const project = named(zone.project);
      for (const source of zone.sources) {
        const name = `${project.name}.${source.source?.name}`;
        const before = seen.get(name) ?? new Map();
        try {
          // A stopped source's files wait where they are.
          next.set(name, source.stopped ? before : await look(project, source, before));
          await announceIfOverdue(database, project.name, source);
        } catch (error) {
          failures.push(error);
        }
      }
    }
    seen = next;
    if (failures.length > 0) throw failures[0];
  };
}
