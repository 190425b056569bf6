/** The public API, as whoever is signed in. */
import {
  type CallOptions,
  createClient,
  type ItemOf,
  type ListPage,
  listItems,
  type UnaryMethod,
} from "@lakehouse/client";
import { keyFor } from "./keys.ts";

let requests = new AbortController();
let resumed = Promise.resolve();

const send: typeof fetch = (url, init = {}) => {
  const signal = AbortSignal.any(init.signal ? [requests.signal, init.signal] : [requests.signal]);
  const headers = new Headers(init.headers);
  const key = keyFor(String(url), init);
  if (key) headers.set("Idempotency-Key", key);
  return fetch(url, { ...init, headers, signal }).catch(async (error) => {
    // A stopped request shows its failure only if the page stays after all.
    await resumed;
    throw error;
  });
};

export const lake = createClient({ url: location.origin, fetch: send });

/** Stops the requests that are under way, and all later ones, until the function that it gives is called. */
export function stopRequests(): () => void {
  const { promise, resolve } = Promise.withResolvers<void>();
  resumed = promise;
  requests.abort();
  return () => {
    requests = new AbortController();
    resolve();
  };
}

/** Every item of a list, from all its pages. */
export function allItems<Request, Page extends ListPage>(
  list: UnaryMethod<Request, Page>,
  request: NoInfer<Request>,
  call?: CallOptions,
): Promise<ItemOf<Page>[]> {
  return Array.fromAsync(listItems(list, { ...request, pageSize: 1000 }, call));
}

/** One item as it is now, for the kinds that the API only lists. */
export async function findItem<Request, Page extends ListPage>(
  list: UnaryMethod<Request, Page>,
  request: NoInfer<Request>,
  isIt: (item: ItemOf<Page>) => boolean,
  call?: CallOptions,
): Promise<ItemOf<Page> | undefined> {
  return (await allItems(list, request, call)).find(isIt);
}
