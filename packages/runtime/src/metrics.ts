/** The process's metrics, in Prometheus's text format. Recording one costs a look-up in a map. */

type Labels<Name extends string> = Record<Name, string>;

export interface Sample {
  value: number;
  labels?: Labels<string>;
}

export interface Counter<Name extends string> {
  add(labels: Labels<Name>, amount?: number): void;
}

export interface Histogram<Name extends string> {
  observe(labels: Labels<Name>, seconds: number): void;
}

type Reader = () => Sample[] | Promise<Sample[]>;

export interface Gauge {
  /** Calls `read` at each scrape, until the function that it gives is called. Samples with equal labels add up. */
  follow(read: Reader): () => void;
}

interface Family {
  type: "counter" | "gauge" | "histogram";
  help: string;
  collect(): (Sample & { suffix?: string })[] | Promise<Sample[]>;
}

const families = new Map<string, Family>();
const bounds = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300, 900, 3600];
const readForMs = 3000;

function register(name: string, family: Family): void {
  if (families.has(name)) throw new Error(`The metric ${name} is declared twice.`);
  families.set(name, family);
}

/** One state for each set of labels. */
function seriesOf<Name extends string, State>(names: Name[], initial: () => State) {
  const all = new Map<string, State & { labels: Labels<Name> }>();
  function find(labels: Labels<Name>): State {
    let key = "";
    for (const name of names) key += `${labels[name]}\0`;
    const known = all.get(key);
    if (known) return known;
    const state = { ...initial(), labels: { ...labels } };
    all.set(key, state);
    return state;
  }
  return { all, find };
}

/** Labels must have few values, and none that a caller chooses. */
export function counter<const Name extends string = never>(
  name: string,
  help: string,
  names: Name[] = [],
): Counter<Name> {
  const { all, find } = seriesOf(names, () => ({ value: 0 }));
  if (names.length === 0) find({} as Labels<Name>);
  register(name, { type: "counter", help, collect: () => [...all.values()] });
  return {
    add(labels, amount = 1) {
      find(labels).value += amount;
    },
  };
}

/** Of durations, from a millisecond to an hour. */
export function histogram<const Name extends string>(name: string, help: string, names: Name[]): Histogram<Name> {
  const { all, find } = seriesOf(names, () => ({ sum: 0, counts: new Array<number>(bounds.length + 1).fill(0) }));
  const collect = () =>
    [...all.values()].flatMap(({ labels, sum, counts }) => {
      let total = 0;
      const buckets = counts.map((count, index) => {
        total += count;
        return { suffix: "_bucket", labels: { ...labels, le: String(bounds[index] ?? "+Inf") }, value: total };
      });
      return [...buckets, { suffix: "_sum", labels, value: sum }, { suffix: "_count", labels, value: total }];
    });
  register(name, { type: "histogram", help, collect });
  return {
    observe(labels, seconds) {
      const state = find(labels);
      let index = 0;
      while (seconds > (bounds[index] ?? Number.POSITIVE_INFINITY)) index++;
      state.counts[index] = (state.counts[index] ?? 0) + 1;
      state.sum += seconds;
    },
  };
}

/** A reader that fails or stalls gives no sample, so the other metrics outlive a database's outage. */
export function gauge(name: string, help: string): Gauge {
  const readers = new Set<Reader>();
  const attempt = (read: Reader): Promise<Sample[]> =>
    Promise.race([
      Promise.try(read).catch(() => []),
      new Promise<Sample[]>((resolve) => setTimeout(resolve, readForMs, []).unref()),
    ]);
  async function collect(): Promise<Sample[]> {
    const samples = (await Promise.all([...readers].map(attempt))).flat();
    return [...Map.groupBy(samples, ({ labels }) => JSON.stringify(labels)).values()].map((same) => ({
      labels: same[0]?.labels,
      value: same.reduce((sum, { value }) => sum + Number(value), 0),
    }));
  }
  register(name, { type: "gauge", help, collect });
  return {
    follow(read) {
      readers.add(read);
      return () => void readers.delete(read);
    },
  };
}

/** Every sample also gets the `common` labels. */
export async function printMetrics(common: Labels<string>): Promise<string> {
  const printed = [...families].map(async ([name, { type, help, collect }]) => {
    const samples: (Sample & { suffix?: string })[] = await collect();
    const lines = samples.map(({ suffix = "", labels, value }) => {
      const pairs = Object.entries({ ...common, ...labels }).map(([label, text]) => `${label}="${escaped(text)}"`);
      return `${name}${suffix}{${pairs}} ${value}\n`;
    });
    return `# HELP ${name} ${help}\n# TYPE ${name} ${type}\n${lines.join("")}`;
  });
  return (await Promise.all(printed)).join("");
}

function escaped(text: string): string {
  return text.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n");
}
