import { foldName } from "@lakehouse/sql";

/**
 * A hint that names up to three near candidates. Pass only names that the caller may see.
 * A `schema.table` is also near to a name that is near its table alone.
 */
export function didYouMean(given: string, candidates: Iterable<string>): string | undefined {
  const wanted = foldName(given).slice(0, 130);
  const last = (name: string): string => name.slice(name.lastIndexOf(".") + 1);
  const tolerance = Math.max(1, Math.min(3, Math.floor(last(wanted).length / 3)));
  const near = [...candidates]
    .map((name) => ({
      name,
      cost: Math.min(distance(wanted, foldName(name)), distance(last(wanted), last(name)) + 0.5),
    }))
    .filter(({ cost }) => cost < tolerance + 1)
    .sort((a, b) => a.cost - b.cost || a.name.localeCompare(b.name))
    .slice(0, 3);
  return near.length > 0 ? `Did you mean ${near.map(({ name }) => `"${name}"`).join(" or ")}?` : undefined;
}

/** The fewest insertions, deletions, changes and swaps of neighbours that turn one into the other. */
function distance(a: string, b: string): number {
  if (Math.abs(a.length - b.length) > 3) return Number.POSITIVE_INFINITY;
  const rows = [Array.from({ length: b.length + 1 }, (_, j) => j)];
  const at = (i: number, j: number): number => rows[i]?.[j] ?? Number.POSITIVE_INFINITY;
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    rows.push(row);
    for (let j = 1; j <= b.length; j++) {
      const swap = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? at(i - 2, j - 2) + 1 : Number.POSITIVE_INFINITY;
      row.push(Math.min(at(i - 1, j) + 1, at(i, j - 1) + 1, at(i - 1, j - 1) + Number(a[i - 1] !== b[j - 1]), swap));
    }
  }
  return at(a.length, b.length);
}
