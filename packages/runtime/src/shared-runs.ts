/**
 * Lets callers share runs of `work`, one at a time for each key. A caller never joins a run that has started, so what
 * it gets is no older than its call.
 */
export function shareRuns<T>(work: (key: string) => Promise<T>): (key: string) => Promise<T> {
  const runs = new Map<string, { last: Promise<unknown>; next?: Promise<T> }>();
  return (key) => {
    const state = runs.get(key) ?? { last: Promise.resolve() };
    runs.set(key, state);
    if (state.next) return state.next;
    const run = state.last.then(() => {
      state.next = undefined;
      return work(key);
    });
    const ended = (): void => void (state.next || runs.delete(key));
    Object.assign(state, { next: run, last: run.then(ended, ended) });
    return run;
  };
}
