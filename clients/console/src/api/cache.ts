/** Keeps what screens have loaded, so that going back to one is instant. */
import { QueryCache, QueryClient } from "@tanstack/react-query";
import { hasReason } from "./errors.ts";

export const sessionKey = ["session"];

/** A sign-in can end at any time, and then the sign-in page takes over. */
export function noticeSignOut(error: unknown): void {
  if (hasReason(error, "UNAUTHENTICATED")) cache.invalidateQueries({ queryKey: sessionKey }, { cancelRefetch: false });
}

export const cache: QueryClient = new QueryClient({
  queryCache: new QueryCache({ onError: noticeSignOut }),
  defaultOptions: {
    // The lake may be on this machine, so being offline is no reason to wait.
    queries: { retry: false, staleTime: 10_000, refetchOnWindowFocus: false, networkMode: "always" },
  },
});

/** Loads again all that is on screen, and marks the rest as old. */
export const reloadAll = (): Promise<void> =>
  cache.invalidateQueries({ predicate: ({ queryKey }) => queryKey[0] !== "session" });
