/** Where drops lie. Pure. */

import { posix } from "node:path";
import { refusal } from "@lakehouse/delimited";
import type { IngestSettings } from "../settings.ts";

type Landing = Pick<IngestSettings, "LAKEHOUSE_LANDING_PREFIX">;

/** Holds the originals of imports into raw. No source can have this name. */
export const importsFolder = "_imports";

const baseName = (fileName: string): string => fileName.split(/[/\\]/).at(-1) ?? "";

export function sourceFolder(settings: Landing, source: string): string {
  return `${settings.LAKEHOUSE_LANDING_PREFIX}/${source}/`;
}

/** The key for an uploaded file. Its folder is unique, so nothing is overwritten, and the sensor skips it. */
export function sentKey(settings: Landing, source: string, loadId: string, fileName: string, now = new Date()): string {
  const day = now.toISOString().slice(0, 10).replaceAll("-", "/");
  const base = baseName(fileName).replace(/\p{Cc}/gu, "_");
  const name = [...base].slice(-60).join("");
  return `${sourceFolder(settings, source)}${day}/_${loadId}/${/^\.*$/.test(name) ? "file" : name}`;
}

/** Whether a path within a source's folder is a drop, and not a marker or a file that a program is still working on. */
export function isDrop(path: string): boolean {
  return !/(^|\/)([._]|~\$)|\.(tmp|temp|part|partial|filepart|crdownload|_copying_)$/i.test(path);
}

export function matchesPatterns(fileName: string, patterns: string[]): boolean {
  return patterns.length === 0 || patterns.some((pattern) => posix.matchesGlob(fileName, pattern));
}

export function requireMatch(fileName: string, patterns: string[]): void {
  if (matchesPatterns(baseName(fileName), patterns)) return;
  throw refusal(`The file's name matches none of the source's patterns: ${patterns.join(", ")}.`);
}

/** A name may be dropped many times, so in the archive each drop has a folder of its own. */
export function archiveKeyOf(key: string, loadId: string): string {
  const folder = posix.dirname(key).replace(`/_${loadId}`, "");
  return `archive/${folder}/_${loadId}/${posix.basename(key)}`;
}
