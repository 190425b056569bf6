import { useSyncExternalStore } from "react";

export interface Store<State> {
  get(): State;
  set(state: State): void;
  /** A hook, which renders again on each change. */
  use(): State;
}

/** State that outlives the screen that shows it. With a `key`, it is kept in the browser and shared by its windows. */
export function createStore<State>(initial: State, key?: string): Store<State> {
  const listeners = new Set<() => void>();
  let state = initial;
  function show(next: State): void {
    state = next;
    for (const listener of listeners) listener();
  }
  function subscribe(listener: () => void): () => void {
    listeners.add(listener);
    return () => listeners.delete(listener);
  }
  if (key) {
    const restore = () => show(JSON.parse(localStorage.getItem(key) ?? "null") ?? initial);
    restore();
    addEventListener("storage", (event) => event.key === key && restore());
  }
  return {
    get: () => state,
    set(next) {
      show(next);
      if (key) localStorage.setItem(key, JSON.stringify(next));
    },
    use: () => useSyncExternalStore(subscribe, () => state),
  };
}
