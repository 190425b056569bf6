/** Opens a finished backup, and finishes a new one. */
import { buffer, text } from "node:stream/consumers";
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { Root } from "@lakehouse/storage";
import { damaged, readFile, readLines, unlessAbsent } from "./files.ts";
import {
  formatVersion,
  type Manifest,
  manifestFile,
  type ObjectEntry,
  objectPath,
  sealFile,
  sha256,
} from "./format.ts";
import type { Location } from "./location.ts";

export interface Backup extends Manifest {
  folder: Root;
  entries(): AsyncIterable<ObjectEntry>;
  /** An object's bytes, verified against its checksum. */
  read(entry: ObjectEntry): AsyncIterable<Uint8Array>;
  /** The rows of a table of the control database, by their columns' names. */
  records(schema: string, table: string): AsyncIterable<Record<string, string | null>>;
}

export async function seal(folder: Root, manifest: Manifest): Promise<void> {
  const bytes = Buffer.from(`${JSON.stringify(manifest, null, 1)}\n`);
  await folder.put(manifestFile, bytes);
  await folder.put(sealFile, Buffer.from(sealOf(bytes)));
}

/** As `sha256sum` prints it. */
const sealOf = (manifest: Uint8Array): string => `${sha256(manifest)}  ${manifestFile}\n`;

/** Fails with NOT_FOUND if there is no such backup, or if it was never finished. */
export async function openBackup(location: Location, name: string): Promise<Backup> {
  const folder = location.folder(name);
  const sealed = await folder.get(sealFile).then(text, unlessAbsent);
  if (sealed === undefined) {
    throw new LakehouseError("NOT_FOUND", `There is no finished backup "${name}" there.`, {
      hint: `A backup is a folder that holds ${sealFile}. \`lakehouse backup list\` shows a lake's.`,
    });
  }
  const bytes = await folder.get(manifestFile).then(buffer, unlessAbsent);
  if (!bytes || sealOf(bytes) !== sealed) throw damaged(`${manifestFile} doesn't match its checksum`);
  const manifest: Manifest = JSON.parse(bytes.toString());
  if (manifest.version !== formatVersion) {
    const message = `The backup has version ${manifest.version} of the format, and this release reads ${formatVersion}.`;
    throw new LakehouseError("FAILED_PRECONDITION", message, { hint: "Restore it with a later release." });
  }
  return {
    ...manifest,
    folder,
    async *entries() {
      for await (const line of readLines(folder, manifest.objects)) yield JSON.parse(line);
    },
    read(entry) {
      // Read this backup's own objects from `folder`, which may have been renamed since the backup was taken.
      const holder = entry.heldBy === manifest.name ? folder : location.folder(entry.heldBy);
      const path = objectPath(entry);
      return readFile(holder, { ...entry, path }, `${entry.heldBy}/${path}, the copy of ${entry.key},`);
    },
    async *records(schema, table) {
      const tables = manifest.databases.control.find((each) => each.name === schema)?.tables;
      const { file, columns = [] } = tables?.find((each) => each.name === table) ?? {};
      for await (const line of file ? readLines(folder, file) : []) {
        const values = JSON.parse(line);
        yield Object.fromEntries(columns.map((column, index) => [column.name, values[index]]));
      }
    },
  };
}
