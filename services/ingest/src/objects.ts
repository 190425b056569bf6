/** Single objects in a project's storage. */
import type { Root, StoredObject } from "@lakehouse/storage";

export async function findObject(root: Root, key: string): Promise<StoredObject | undefined> {
  for await (const object of root.list(key)) if (object.key === key) return object;
  return undefined;
}

/** The messages of a download. */
export async function* downloadParts(root: Root, { key, size }: Pick<StoredObject, "key" | "size">) {
  const body = await root.get(key);
  try {
    yield { part: { case: "header", value: { sizeBytes: BigInt(size) } } } as const;
    for await (const value of body) yield { part: { case: "data", value: value as Uint8Array } } as const;
  } finally {
    body.destroy();
  }
}
