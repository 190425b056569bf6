/** The public API, as whoever is signed in. */
import { createClient, LakehouseClientError, listAll } from "@lakehouse/client";

export const lake = createClient({ url: location.origin });

/** Every item of a list, from all its pages. */
export function everyPage<Page extends { nextPageToken: string }, Item>(
  fetchPage: (pageToken: string) => Promise<Page>,
  itemsOf: (page: Page) => Item[],
): Promise<Item[]> {
  return Array.fromAsync(listAll(fetchPage, itemsOf));
}

export function hasReason(error: unknown, ...reasons: string[]): boolean {
  return error instanceof LakehouseClientError && reasons.includes(error.reason);
}
