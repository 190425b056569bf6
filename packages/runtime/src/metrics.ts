/** The process's metrics, which prom-client keeps and prints. */
import { setTimeout as sleep } from "node:timers/promises";
import prometheus, { type Registry } from "prom-client";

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
  /** Calls `read` at each scrape, until the returned function is called. Samples with equal labels are added up. */
  follow(read: Reader): () => void;
}

const recorded = new prometheus.Registry();
const gauges: ((scrape: Registry) => Promise<void>)[] = [];
const buckets = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300, 900, 3600];
const readForMs = 3000;

/** Labels must have few values, and none that a caller chooses. */
export function counter<const Name extends string = never>(
  name: string,
  help: string,
  labelNames: Name[] = [],
): Counter<Name> {
  const metric = new prometheus.Counter({ name, help, labelNames, registers: [recorded] });
  return { add: (labels, amount) => metric.inc(labels, amount) };
}

/** Of durations, from a millisecond to an hour. */
export function histogram<const Name extends string>(name: string, help: string, labelNames: Name[]): Histogram<Name> {
  return new prometheus.Histogram({ name, help, labelNames, buckets, registers: [recorded] });
}

/** The metric is created anew at each scrape, because its label names come from its samples. */
export function gauge(name: string, help: string): Gauge {
  const readers = new Set<Reader>();
  gauges.push(async (scrape) => {
    const samples = (await Promise.all([...readers].map(tryReading))).flat();
    const labelNames = samples.flatMap(({ labels = {} }) => Object.keys(labels));
    const metric = new prometheus.Gauge({ name, help, labelNames: [...new Set(labelNames)], registers: [scrape] });
    // A gauge without labels starts with a sample of 0, which no reader gave.
    metric.remove({});
    for (const { labels = {}, value } of samples) metric.inc(labels, Number(value));
  });
  return {
    follow(read) {
      readers.add(read);
      return () => void readers.delete(read);
    },
  };
}

/** A reader that fails or stalls gives no sample, so the other metrics outlive a database's outage. */
function tryReading(read: Reader): Promise<Sample[]> {
  return Promise.race([Promise.try(read).catch(() => []), sleep(readForMs, [], { ref: false })]);
}

/** In Prometheus's text format. Every sample also gets the `common` labels. */
export async function printMetrics(common: Labels<string>): Promise<string> {
  const scrape = prometheus.Registry.merge([recorded]);
  scrape.setDefaultLabels(common);
  await Promise.all(gauges.map((readInto) => readInto(scrape)));
  return scrape.metrics();
}
