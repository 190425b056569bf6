/** How screens read from the API and change things through it. */
import type { ItemOf, ListPage, UnaryMethod } from "@lakehouse/client";
import { skipToken, type UseQueryOptions, type UseQueryResult, useQuery } from "@tanstack/react-query";
import { useId, useRef, useState } from "react";
import { noticeSignOut, reloadAll } from "./cache.ts";
import { type Keys, withKeys } from "./keys.ts";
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
  options?: LoadOptions<ItemOf<Page>[]>,
): Load<ItemOf<Page>[]> {
  return useLoad([name, request], (call) => allItems(list, request, call), options);
}

/** For a form or a dialog: loaded afresh when it opens, and not again. Nothing is loaded without `load`. */
export function useLoadOnce<Data>(load: ((call: { signal: AbortSignal }) => Promise<Data>) | undefined): Load<Data> {
  return useQuery({
    queryKey: [useId()],
    queryFn: load ? ({ signal }) => load({ signal }) : skipToken,
    staleTime: "static",
    gcTime: 0,
  });
}

/** Work that the user starts. It runs once at a time: `run` does nothing until the last call has ended. */
export function useTask<Input = void, Output = unknown>(
  act: (input: Input) => Promise<Output>,
  onFailure?: (error: Error) => void,
) {
  const [state, setState] = useState<{ isPending?: true; input?: Input; data?: Output; error?: Error }>({});
  // State would be too late for a second click that comes before the next render.
  const running = useRef(false);
  async function run(input: Input): Promise<void> {
    if (running.current) return;
    running.current = true;
    setState({ isPending: true, input });
    try {
      setState({ data: await act(input) });
    } catch (error) {
      setState({ error: error as Error });
      noticeSignOut(error);
      onFailure?.(error as Error);
    } finally {
      running.current = false;
    }
  }
  return { ...state, isPending: !!state.isPending, run };
}

/**
 * A task that changes the lake. Trying it again after a lost answer applies it only once. Whatever is on screen is
 * loaded again after it, even if it fails, since it may have done part of its work.
 */
export function useAction<Input = void, Output = unknown>(
  act: (input: Input) => Promise<Output>,
  onFailure?: (error: Error) => void,
) {
  const [keys] = useState<Keys>(new Map());
  // After the next render, so that nothing is asked for a page that the action has left.
  const reloadSoon = () => void setTimeout(reloadAll);
  return useTask((input: Input) => withKeys(keys, () => act(input)).finally(reloadSoon), onFailure);
}
