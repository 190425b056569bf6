/** The one way to page a list. A token names the last item sent, so items that come or go between pages shift nothing. */
import { LakehouseError } from "@lakehouse/runtime/errors";

export interface PageRequest {
  pageSize: number;
  pageToken: string;
}

export interface Page<Item> {
  items: Item[];
  /** Empty on the last page. */
  nextPageToken: string;
}

const defaultSize = 100;
const maxSize = 1000;

function readRequest({ pageSize, pageToken }: PageRequest, pattern: RegExp): { size: number; last: string } {
  if (pageSize < 0 || pageSize > maxSize)
    throw new LakehouseError("INVALID_REQUEST", "pageSize must be between 1 and 1,000.");
  const last = Buffer.from(pageToken, "base64url").toString();
  if (Buffer.from(last).toString("base64url") !== pageToken || !pattern.test(last)) {
    throw new LakehouseError("INVALID_REQUEST", "pageToken is not one that this list gave.");
  }
  return { size: pageSize || defaultSize, last };
}

function cut<Item>(rest: Item[], size: number, keyOf: (item: Item) => string | number): Page<Item> {
  const last = rest.length > size ? rest[size - 1] : undefined;
  return {
    items: rest.slice(0, size),
    nextPageToken: last === undefined ? "" : Buffer.from(String(keyOf(last))).toString("base64url"),
  };
}

/** Pages items that are all at hand, in the order of a key that no two share. */
export function pageByKey<Item>(
  request: PageRequest,
  items: Iterable<Item>,
  keyOf: (item: Item) => string,
): Page<Item> {
  const { size, last } = readRequest(request, /^/);
  const rest = [...items].filter((item) => keyOf(item) > last).sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
  return cut(rest, size, keyOf);
}

/** Pages stored items from the highest position down. `fetch` gives those below a position, if there is one. */
export async function pageByPosition<Item>(
  request: PageRequest,
  positionOf: (item: Item) => number,
  fetch: (below: number | undefined, limit: number) => Promise<Item[]>,
): Promise<Page<Item>> {
  const { size, last } = readRequest(request, /^\d{0,15}$/);
  return cut(await fetch(last ? Number(last) : undefined, size + 1), size, positionOf);
}
