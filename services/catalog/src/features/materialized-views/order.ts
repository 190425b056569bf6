/** How materialized views depend on each other. Pure. */

interface Reader {
  target: string;
  reads: string[];
}

/** The views that `reads` leads to, directly or not, each after those that it reads. */
export function inputsOf<View extends Reader>(views: Map<string, View>, reads: string[]): View[] {
  const seen = new Set<string>();
  const ordered: View[] = [];
  function visit(target: string): void {
    const view = views.get(target);
    if (!view || seen.has(target)) return;
    seen.add(target);
    view.reads.forEach(visit);
    ordered.push(view);
  }
  reads.forEach(visit);
  return ordered;
}

export function wouldReadItself(views: Map<string, Reader>, { target, reads }: Reader): boolean {
  return reads.includes(target) || inputsOf(views, reads).some((input) => input.reads.includes(target));
}

/** The other views that have ever read any of `targets`, directly or not, each after those that it reads. */
export function readersOf<View extends Reader & { has_read: string[] }>(
  views: Map<string, View>,
  targets: string[],
): View[] {
  const reached = new Set(targets);
  for (const target of reached)
    for (const view of views.values()) if (view.has_read.includes(target)) reached.add(view.target);
  return inputsOf(views, [...reached]).filter(({ target }) => reached.has(target) && !targets.includes(target));
}

export interface Turn extends Reader {
  /** Null if it is not due. */
  due_since: Date | null;
  tried_at: Date | null;
}

/** A due view waits until its due inputs have been tried since it fell due, so a busy input can't starve it. */
export function readyToRefresh<View extends Turn>(views: Map<string, View>): View[] {
  const order = inputsOf(views, [...views.keys()]);
  return order.filter(({ reads, due_since: since }, position) => {
    if (!since) return false;
    const owesTurn = (input: View): boolean => !!input.due_since && (!input.tried_at || input.tried_at < since);
    return !inputsOf(views, reads).some((input) => owesTurn(input) && order.indexOf(input) < position);
  });
}
