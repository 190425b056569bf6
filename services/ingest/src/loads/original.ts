/** Reads a drop's file, and only if it is still the one that landed. */

import { refusal } from "@lakehouse/delimited";
import { findObject, type Root, type StoredObject } from "@lakehouse/storage";
import { spoolBytes, tooLarge } from "../spool.ts";
import type { LoadRow } from "./records.ts";

/** Undefined if someone has removed or overwritten it. */
export async function findOriginal(root: Root, row: LoadRow): Promise<StoredObject | undefined> {
  if (row.archive_key) return findObject(root, row.archive_key);
  const object = row.key ? await findObject(root, row.key) : undefined;
  const same =
    object?.size === row.size && (row.modified_ms ?? object.modified.getTime()) === object.modified.getTime();
  return same ? object : undefined;
}

/** Gives the copy's checksum. */
export async function copyOriginal(root: Root, row: LoadRow, path: string, limit: number): Promise<string> {
  if (row.size > limit) throw tooLarge(limit);
  const before = await findOriginal(root, row);
  const checksum = before && (await spoolBytes(await root.get(before.key), path, limit));
  if (checksum && (row.checksum ?? checksum) === checksum && (await findOriginal(root, row))) return checksum;
  throw refusal("The file was changed or removed after it landed.", "New content under its name is a new drop.");
}
