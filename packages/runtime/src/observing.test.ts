import { expect, test } from "vitest";
import { LakehouseError } from "./errors.ts";
import { describeError } from "./log.ts";
import { counter, gauge, histogram, printMetrics } from "./metrics.ts";
import { currentTraceId, inTrace, parseTraceparent } from "./trace.ts";

/** The order of a sample's labels means nothing to Prometheus. */
const sortLabels = (text: string) => text.replace(/(?<=\{).*(?=\})/g, (labels) => labels.split(",").sort().join());

test("metrics are printed as Prometheus reads them, and a gauge that fails spoils no other", async () => {
  counter("calls_total", "Calls.", ["name"]).add({ name: 'a"\\\n' }, 2);
  const took = histogram("took_seconds", "Time.", []);
  for (const seconds of [0.001, 0.002, 5000]) took.observe({}, seconds);
  const depth = gauge("depth", "Depth.");
  for (const read of [() => [{ value: 1 }], async () => [{ value: 2 }], () => Promise.reject(new Error())])
    depth.follow(read);
  depth.follow(() => [{ value: 100 }])();
  expect(sortLabels(await printMetrics({ at: "x" })).split("\n")).toEqual(
    expect.arrayContaining([
      "# TYPE calls_total counter",
      'calls_total{at="x",name="a\\"\\\\\\n"} 2',
      'took_seconds_bucket{at="x",le="0.001"} 1',
      'took_seconds_bucket{at="x",le="3600"} 2',
      'took_seconds_bucket{at="x",le="+Inf"} 3',
      'took_seconds_sum{at="x"} 5000.003',
      'depth{at="x"} 3',
    ]),
  );
});

test("a gauge has only the samples that its readers give at this scrape", async () => {
  const samples = async () => (await printMetrics({ at: "x" })).match(/^age\b.*/gm);
  const age = gauge("age", "Age.");
  expect(await samples()).toBeNull();
  const forget = age.follow(() => [{ labels: { at: "y" }, value: 0 }]);
  expect(await samples()).toEqual(['age{at="y"} 0']);
  forget();
  expect(await samples()).toBeNull();
});

const [traceId, spanId] = ["a".repeat(32), "b".repeat(16)];

test.each([
  [`00-${traceId}-${spanId}-01`, { traceId, spanId, sampled: true }],
  [`01-${traceId}-${spanId}-02-more`, { traceId, spanId, sampled: false }],
  [`00-${traceId}-${spanId}-01-more`, undefined],
  [`ff-${traceId}-${spanId}-01`, undefined],
  [`00-${"0".repeat(32)}-${spanId}-01`, undefined],
  [`00-${traceId.toUpperCase()}-${spanId}-01`, undefined],
])("the traceparent %s", (text, ids) => expect(parseTraceparent(text)).toEqual(ids));

test("without an exporter, work still has a trace id, which a timer that outlives it doesn't keep", async () => {
  const later = Promise.withResolvers<string | undefined>();
  await inTrace({ name: "work", traceparent: `00-${traceId}-${spanId}-01` }, async () => {
    setTimeout(() => later.resolve(currentTraceId()));
    expect(currentTraceId()).toBe(traceId);
  });
  expect(await later.promise).toBeUndefined();
});

test("a logged error keeps its causes, and loses rows and credentials", () => {
  const cause = Object.assign(new Error("postgres://me:hunter2@db/x password=hunter2"), {
    code: "23505",
    detail: "hunter2",
  });
  const logged = describeError(new Error(`GET /f?X-Amz-Signature=hunter2 lh_${"hunter2".repeat(6)}`, { cause }));
  expect(logged).toMatchObject({ cause: { code: "23505", message: "postgres://…@db/x password=…" } });
  expect(JSON.stringify(logged)).not.toContain("hunter2");
  for (const quoting of [
    new LakehouseError("FILE_REFUSED", 'Line 2: "hunter2" is not a number.'),
    Object.assign(new Error("Could not convert string 'hunter2' to INT32"), { name: "EngineError" }),
    Object.assign(new Error('invalid input syntax for type uuid: "hunter2"'), { code: "22P02" }),
  ])
    expect(JSON.stringify(describeError(quoting))).not.toContain("hunter2");
});
