/** Brings a lineage to its one shortest form, so that a write which is repeated changes nothing. Pure. */
import {
  type Ancestor,
  type ColumnLineage,
  type ColumnSource,
  digest,
  type Lineage,
  manyWays,
  type Path,
  type Use,
  withoutSelf,
} from "./lineage.ts";

/** More ways than this from one place are merged into one, which is at least as strict as each. */
const maxPaths = 32;

/** Past these, a write with a constant that varies would change its table's lineage for ever. */
const maxSteps = { rows: 64, column: 8 };

export const sortedSet = (...lists: string[][]): string[] => [...new Set(lists.flat())].sort();

const within = (some: string[], all: string[]): boolean => some.every((each) => all.includes(each));

function sorted<T>(items: T[]): T[] {
  const texts = items.map((item): [string, T] => [JSON.stringify(item), item]);
  return texts.sort(([a], [b]) => (a < b ? -1 : Number(a > b))).map(([, item]) => item);
}

function stepsOf(given: string[], most: number, sources: string[]): Pick<Lineage, "steps" | "fingerprint"> {
  const steps = sortedSet(given);
  if (steps.length > most || steps.includes(manyWays)) return { steps: [manyWays], fingerprint: manyWays };
  return { steps, fingerprint: digest(steps, sources) };
}

/** `key` is the table's own. It may repeat columns and ancestors, of which the later give the types. */
export function normalise(given: Lineage, key: string): Lineage {
  const lineage = withoutSelf({ ...given, ancestors: mergedAncestors(given.ancestors) }, key);
  const columns = [...Map.groupBy(lineage.columns, ({ name }) => name)].map(([name, parts]) => columnOf(name, parts));
  const uses = [
    ...Map.groupBy(lineage.uses, ({ ancestor, names }) => JSON.stringify([ancestor, names])).values(),
  ].flatMap(strictestUses);
  const origins = sortedSet(uses.flatMap(({ ancestor, chooses }) => (chooses || ancestor === key ? [] : ancestor)));
  const named = new Set([...uses, ...columns.flatMap(({ sources }) => sources)].map(({ ancestor }) => ancestor));
  return {
    ancestors: sorted(lineage.ancestors.filter((ancestor) => named.has(ancestor.key))),
    columns: sorted(columns.filter(({ sources }) => sources.length > 0)),
    uses: sorted(uses),
    ...(uses.length > 0 ? stepsOf(lineage.steps, maxSteps.rows, origins) : { steps: [], fingerprint: "" }),
  };
}

function mergedAncestors(ancestors: Ancestor[]): Ancestor[] {
  return [...Map.groupBy(ancestors, ({ key }) => key)].map(([key, same]) => ({
    key,
    schemaId: (same[0] as Ancestor).schemaId,
    names: [...new Set(same.flatMap(({ names }) => names))],
    columns: sorted([...new Map(same.flatMap(({ columns }) => columns))]),
  }));
}

function columnOf(name: string, parts: ColumnLineage[]): ColumnLineage {
  const all = parts.flatMap((part) => part.sources);
  const alike = Map.groupBy(all, ({ ancestor, column, kind }) => JSON.stringify([ancestor, column, kind]));
  const sources = [...alike.values()].flatMap((paths): ColumnSource[] => {
    const left = strictest(paths, () => true);
    const { ancestor, column, kind } = paths[0] as ColumnSource;
    return (left.length > maxPaths ? [commonPath(left)] : left).map(({ via, shown }) => ({
      ancestor,
      column,
      kind,
      via,
      shown,
    }));
  });
  const steps = parts.flatMap((part) => part.steps);
  return { name, sources: sorted(sources), ...stepsOf(steps, maxSteps.column, [...alike.keys()].sort()) };
}

/** For the uses of one ancestor. One that only chooses adds nothing to one that gives the rows. */
function strictestUses(uses: Use[]): Use[] {
  const isAsStrict = (use: Use, other: Use): boolean => {
    if (use.chooses !== other.chooses) return other.chooses;
    const theirs = new Map(other.carried);
    return use.carried.every(([column, carriers]) => within(carriers, theirs.get(column) ?? []));
  };
  const left = strictest(uses, isAsStrict);
  const naming = uses[0]?.names === undefined ? {} : { names: uses[0].names };
  if (left.length > maxPaths) return [{ ...commonPath(left), chooses: false, carried: [], ...naming }];
  return left.map(({ ancestor, via, shown, chooses, carried }) => ({
    ancestor,
    via,
    shown,
    chooses,
    carried: sorted(carried),
    ...naming,
  }));
}

/** Drops each path that is freed whenever a stricter one is. */
function strictest<T extends Path>(paths: T[], isAsStrict: (path: T, other: T) => boolean): T[] {
  const covers = (path: T, other: T): boolean =>
    within(path.via, other.via) && within(path.shown, other.shown) && isAsStrict(path, other);
  return paths.reduce<T[]>(
    (kept, path) =>
      kept.some((each) => covers(each, path)) ? kept : [...kept.filter((each) => !covers(path, each)), path],
    [],
  );
}

function commonPath(paths: Path[]): Path {
  const { ancestor, via, shown } = paths[0] as Path;
  return {
    ancestor,
    via: via.filter((each) => paths.every((path) => path.via.includes(each))),
    shown: shown.filter((each) => paths.every((path) => path.shown.includes(each))),
  };
}
