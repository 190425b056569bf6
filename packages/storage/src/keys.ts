/** Where a project's root lies, and which keys stay inside it. Pure. */
import { LakehouseError } from "@lakehouse/runtime/errors";

export const bucketName = /^[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]$/;

/** Holds the roots of other projects, so every root refuses keys under a top-level folder of this name. */
const projectsFolder = "_projects";

export interface Project {
  name: string;
  /** Empty unless it has a bucket of its own. */
  bucket: string;
}

export interface Place {
  /** Unset for the default project's bucket or folder. */
  bucket?: string;
  prefix: string;
}

const isName = (part: string) => part !== "" && part !== "." && part !== ".." && !/[\p{Cc}/\\]/u.test(part);

export function placeOf({ name, bucket }: Project, defaultBucket: string): Place {
  if (name === "lake") return { prefix: "" };
  if (!isName(name)) throw new LakehouseError("INVALID_NAME", "The project's name can't be a folder's name.");
  if (!bucket) return { prefix: `${projectsFolder}/${name}/` };
  if (!bucketName.test(bucket)) throw new LakehouseError("INVALID_NAME", `"${bucket}" is not a bucket's name.`);
  if (bucket === defaultBucket) {
    throw new LakehouseError("FAILED_PRECONDITION", `The bucket "${bucket}" is the default project's.`);
  }
  return { bucket, prefix: "" };
}

export function inOtherProject(key: string): boolean {
  // Some file systems ignore case.
  return key.split("/")[0]?.toLowerCase() === projectsFolder;
}

export function invalidKey(key: string): LakehouseError {
  return new LakehouseError("INVALID_NAME", "The name is not a valid path in storage.", { cause: { key } });
}

/** A key is names joined by `/`. */
export function checkKey(key: string): string {
  if (!key.split("/").every(isName) || inOtherProject(key)) throw invalidKey(key);
  return key;
}

/** A prefix is a key, a key followed by `/`, or empty. */
export function checkPrefix(prefix: string): string {
  if (prefix !== "") checkKey(prefix.replace(/\/$/, ""));
  return prefix;
}

/** A user's email may hold a slash, which is escaped so that it can't lead into another user's folder. */
export function sandboxOf(user: string): string {
  return `sandbox/${user.replace(/[%/\\]/g, encodeURIComponent)}/`;
}
