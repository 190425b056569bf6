/** Sizes as people write them, and limits on them. */

const units: Record<string, number> = {
  TB: 1e12,
  TiB: 2 ** 40,
  GB: 1e9,
  GiB: 2 ** 30,
  MB: 1e6,
  MiB: 2 ** 20,
  KB: 1e3,
  KiB: 2 ** 10,
  B: 1,
};

/** A size such as `2GB` or `128 MiB`. Undefined unless it is a positive one. */
export function parseBytes(text: string): number | undefined {
  const [, amount, given] = /^(\d+(?:\.\d+)?)\s*([a-z]*)$/.exec(text.trim().toLowerCase()) ?? [];
  const [, unit = Number.NaN] = Object.entries(units).find(([name]) => name.toLowerCase() === (given || "b")) ?? [];
  return Math.round(Number(amount) * unit) || undefined;
}

/** The shortest exact spelling of a size, for messages that name a limit. */
export function formatBytes(bytes: number): string {
  const [name, unit = 1] = Object.entries(units).find(([, size]) => size > 1 && bytes % size === 0) ?? [" bytes"];
  return `${bytes / unit}${name}`;
}

/** Passes chunks on, and throws in place of the one that takes them past `limit` bytes in all. */
export async function* capped<Chunk extends Uint8Array>(
  chunks: AsyncIterable<Chunk> | Iterable<Chunk>,
  limit: number,
  tooLarge: () => Error,
): AsyncGenerator<Chunk> {
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > limit) throw tooLarge();
    yield chunk;
  }
}
