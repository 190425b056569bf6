/** What a user has changed in a form, and how that goes on top of what someone else has changed. Pure. */

const same = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

/** The values that differ from those that the form started with. */
export function changesIn<Values extends object>(start: Values, values: Values): Partial<Values> {
  const changed = Object.entries(values).filter(([name, value]) => !same(value, start[name as keyof Values]));
  return Object.fromEntries(changed) as Partial<Values>;
}

/** A line that either side added is there, and one that either side removed is not. */
function mergeLines(start: unknown[], theirs: unknown[], mine: unknown[]): unknown[] {
  const has = (lines: unknown[], line: unknown) => lines.some((each) => same(each, line));
  const kept = mine.filter((line) => has(theirs, line) || !has(start, line));
  return [...kept, ...theirs.filter((line) => !has(start, line) && !has(mine, line))];
}

/** Their values, with my changes. Where both changed a value that is no list, mine wins. */
export function merge<Values extends object>(start: Values, theirs: Values, mine: Values): Values {
  const merged = Object.entries(changesIn(start, mine)).map(([name, value]) => {
    const [before, other] = [start, theirs].map((values) => values[name as keyof Values]);
    const areLists = Array.isArray(before) && Array.isArray(other) && Array.isArray(value);
    return [name, areLists ? mergeLines(before, other, value) : value];
  });
  return { ...theirs, ...Object.fromEntries(merged) };
}
