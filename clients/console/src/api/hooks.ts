/** How screens read from the API and change things through it. */
import type { ItemOf, ListPage, UnaryMethod } from "@lakehouse/client";
import { type UseQueryOptions, type UseQueryResult, useMutation, useQuery } from "@tanstack/react-query";
import { reloadAll } from "./cache.ts";
import { allItems } from "./lake.ts";

export type Load<Data> = UseQueryResult<Data>;

type LoadOptions<Data> = Pick<UseQueryOptions<Data>, "enabled" | "refetchInterval" | "placeholderData" | "staleTime">;

/** `key` names what is loaded, and must hold all that `load` depends on. Show the answer with `<Loaded>`. */
export function useLoad<Data>(
  key: unknown[],
  load: (call: { signal: AbortSignal }) => Promise<Data>,
  options?: LoadOptions<Data>,
): Load<Data> {
  return useQuery({ queryKey: key, queryFn: ({ signal }) => load({ signal }), ...options });
}

/** The answer of one method of the API. `name` must be that method's alone. */
export function useCall<Request, Data>(
  name: string,
  method: UnaryMethod<Request, Data>,
  request: NoInfer<Request>,
  options?: LoadOptions<NoInfer<Data>>,
): Load<Data> {
  return useLoad([name, request], (call) => method(request, call), options);
}

/** The same for all pages of a list method. */
export function useAll<Request, Page extends ListPage>(
  name: string,
  list: UnaryMethod<Request, Page>,
  request: NoInfer<Request>,
): Load<ItemOf<Page>[]> {
  return useLoad([name, request], (call) => allItems(list, request, call));
}

/** A change. Whatever is on screen is loaded again after it, even if it fails, since it may have done part of its work. */
export function useAction<Input = void, Output = unknown>(act: (input: Input) => Promise<Output>) {
  return useMutation({ mutationFn: act, onSettled: () => void reloadAll() });
}
