import type { Root, StoredObject } from "@lakehouse/storage";

/** The messages of the download of an object in a project's storage. */
export async function* downloadParts(root: Root, { key, size }: Pick<StoredObject, "key" | "size">) {
  const body = await root.get(key);
  try {
    yield { part: { case: "header", value: { sizeBytes: BigInt(size) } } } as const;
    for await (const value of body) yield { part: { case: "data", value: value as Uint8Array } } as const;
  } finally {
    body.destroy();
  }
}
