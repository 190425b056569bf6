/** Where sorted rows are cut into files. Pure. */

/** Rows by their place in the order, from `start` up to but not including `end`. */
export type Span = [start: number, end: number];

/** The places that would cut each span into equal files of about that many rows. */
export function quantiles(spans: Span[], rowsPerFile: number): number[] {
  return spans.flatMap(([start, end]) => {
    const files = Math.max(Math.round((end - start) / Math.max(rowsPerFile, 1)), 1);
    return Array.from({ length: files - 1 }, (_, index) => start + Math.round(((index + 1) * (end - start)) / files));
  });
}

/**
 * Moves each quantile to the nearer end of its value's rows, so that a look-up finds the value in one file. A value
 * that would fill more than a file gets files of its own. `runs` are, in order, the rows of the values at the quantiles.
 */
export function fileSpans(partitions: Span[], runs: Span[], rowsPerFile: number): Span[] {
  const isHeavy = ([start, end]: Span): boolean => end - start > rowsPerFile;
  const heavy = runs.filter(isHeavy);
  const cuts = new Set([...partitions.flat(), ...heavy.flat(), ...quantiles(heavy, rowsPerFile)]);
  let at = 0;
  for (const place of quantiles(partitions, rowsPerFile)) {
    while ((runs[at] as Span)[1] <= place) at++;
    const [start, end] = runs[at] as Span;
    if (!isHeavy([start, end])) cuts.add(place - start <= end - place ? start : end);
  }
  const ordered = [...cuts].sort((a, b) => a - b);
  return ordered.slice(1).map((end, index) => [ordered[index] as number, end]);
}
