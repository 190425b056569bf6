/** How screens read from the API and change things through it. */
import type { ItemOf, ListMethod, ListPage } from "@lakehouse/client";
import { type UseQueryOptions, type UseQueryResult, useMutation, useQuery } from "@tanstack/react-query";
import { reloadAll } from "./cache.ts";
import { allItems } from "./lake.ts";

export type Load<Data> = UseQueryResult<Data>;

/** `key` names what is loaded, and must hold all that `load` depends on. Show the answer with `<Loaded>`. */
export function useLoad<Data>(
  key: unknown[],
  load: (call: { signal: AbortSignal }) => Promise<Data>,
  options?: Pick<UseQueryOptions<Data>, "enabled" | "refetchInterval" | "placeholderData" | "staleTime">,
): Load<Data> {
  return useQuery({ queryKey: key, queryFn: ({ signal }) => load({ signal }), ...options });
}

/** All pages of a list method. `name` must be that method's alone. */
export function useAll<Request, Page extends ListPage>(
  name: string,
  list: ListMethod<Request, Page>,
  request: NoInfer<Request>,
): Load<ItemOf<Page>[]> {
  return useLoad([name, request], (call) => allItems(list, request, call));
}

/** A change. Whatever is on screen is loaded again after it, even if it fails, since it may have done part of its work. */
export function useAction<Input = void, Output = unknown>(act: (input: Input) => Promise<Output>) {
  return useMutation({ mutationFn: act, onSettled: () => void reloadAll() });
}
