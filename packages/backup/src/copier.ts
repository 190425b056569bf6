/** Brings objects into a backup, and copies only those that no earlier one holds. */

import { findObject, type Root, type StoredObject } from "@lakehouse/storage";
import { checkKey } from "@lakehouse/storage/keys";
import { linesOf, unlessAbsent, writeFile, writeLines } from "./files.ts";
import { type FileEntry, isTableFile, type ObjectEntry, objectPath } from "./format.ts";
import type { Location } from "./location.ts";

/** What an unfinished backup has copied so far, for the next one to use. */
const progressFile = "progress.jsonl.gz";

export interface Copier {
  /** Undefined if the object is gone. `listed` is absent for a table's file that the listing lacks. */
  copy(project: string, root: Root, key: string, listed?: StoredObject): Promise<ObjectEntry | undefined>;
  counts: { copied: number; copiedBytes: number };
  saveProgress(): Promise<unknown>;
  /** Writes the index, and deletes the copies that it doesn't name. */
  finish(entries: ObjectEntry[]): Promise<FileEntry>;
}

/** The objects that an earlier backup recorded, and when it wrote that list. */
export interface Earlier {
  entries: AsyncIterable<ObjectEntry> | ObjectEntry[];
  writtenAt: Date;
}

export async function createCopier(location: Location, name: string, earlier: Earlier[]): Promise<Copier> {
  const folder = location.folder(name);
  const held = await intactCopies(location, earlier);
  const counts = { copied: 0, copiedBytes: 0 };

  async function adopt(entry: ObjectEntry): Promise<ObjectEntry> {
    const linked = entry.heldBy !== name && (await location.link(entry.heldBy, name, objectPath(entry)));
    return linked ? { ...entry, heldBy: name } : entry;
  }

  async function fetch(project: string, root: Root, { key, modified }: StoredObject): Promise<ObjectEntry | undefined> {
    const bytes = await root.get(key).catch(unlessAbsent);
    if (!bytes) return undefined;
    // The stream may fail before it is read. `writeFile` gets the error when it reads the stream.
    bytes.on("error", () => {});
    const { size, sha256 } = await writeFile(folder, objectPath({ project, key }), bytes);
    counts.copied++;
    counts.copiedBytes += size;
    return { project, key, size, modifiedMs: modified.getTime(), sha256, heldBy: name };
  }

  return {
    counts,
    async copy(project, root, key, listed) {
      const path = objectPath({ project, key });
      const known = held.get(path);
      // A table's files are immutable, so reuse the earlier copy even if the original has changed or is lost.
      const same =
        isTableFile(key) || (known?.size === listed?.size && known?.modifiedMs === listed?.modified.getTime());
      const entry = known && same ? await adopt(known) : listed && (await fetch(project, root, listed));
      if (entry) held.set(path, entry);
      return entry;
    },
    saveProgress: () => writeLines(folder, progressFile, asLines([...held.values()])),
    async finish(entries) {
      const named = new Set(entries.map(objectPath));
      const unused = held.keys().filter((path) => !named.has(path) && held.get(path)?.heldBy === name);
      await folder.delete([progressFile, ...unused]);
      return writeLines(folder, "objects.jsonl.gz", asLines(entries));
    },
  };
}

function* asLines(entries: ObjectEntry[]): Iterable<string[]> {
  for (let start = 0; start < entries.length; start += 1000)
    yield entries.slice(start, start + 1000).map((entry) => JSON.stringify(entry));
}

/** By path. A copy that is gone, or has changed in size or been written to since it was recorded, is left out. */
async function intactCopies(location: Location, earlier: Earlier[]): Promise<Map<string, ObjectEntry>> {
  const held = new Map<string, ObjectEntry>();
  for (const { entries, writtenAt } of earlier) {
    for (const [holder, its] of Map.groupBy(await Array.fromAsync(entries), ({ heldBy }) => heldBy)) {
      const byPath = new Map(its.map((entry) => [objectPath(entry), entry]));
      for await (const { key, size, modified } of location.folder(holder).list("objects/")) {
        const entry = byPath.get(key);
        if (entry?.size === size && modified <= writtenAt) held.set(key, entry);
      }
    }
  }
  return held;
}

export async function writtenAt(folder: Root, path: string): Promise<Date | undefined> {
  return (await findObject(folder, path))?.modified;
}

/** The objects that an unfinished backup had copied when it last saved its progress. */
export async function progressOf(folder: Root): Promise<Earlier[]> {
  const time = await writtenAt(folder, progressFile);
  if (!time) return [];
  const entries = Array.fromAsync(linesOf(await folder.get(progressFile)), (line): ObjectEntry => JSON.parse(line));
  return [{ entries: await entries.catch(() => []), writtenAt: time }];
}

/** A bucket can hold keys that Lakehouse can neither make nor read. */
export function isReadableKey(key: string): boolean {
  try {
    return !!checkKey(key);
  } catch {
    return false;
  }
}
