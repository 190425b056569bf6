import { randomUUID } from "node:crypto";
import { createLog } from "@lakehouse/runtime";
import { freePorts, natsUrl, startNats, temporaryFolder } from "@lakehouse/testing";
import { connect } from "@nats-io/transport-node";
import { describe, expect, onTestFinished, test } from "vitest";
import { type Bus, type CloudEvent, openBus } from "./bus.ts";

function open(url: string | undefined): Bus {
  const bus = openBus({ LAKEHOUSE_NATS_URL: url }, createLog("test", "silent"));
  onTestFinished(() => bus.close());
  return bus;
}

/** Tests share a server, so each has a project of its own. */
const eventOf = (project: string, type = "lakehouse.table.committed"): CloudEvent => ({
  id: randomUUID(),
  type,
  source: "/catalog",
  subject: "raw.flights",
  time: new Date().toISOString(),
  project,
  data: { rows: [1, "é", null] },
});

function collect(bus: Bus, filter: string, name: string = randomUUID()): CloudEvent[] {
  const received: CloudEvent[] = [];
  bus.subscribe(name, filter, (event) => received.push(event));
  return received;
}

describe.each([
  ["in memory", async () => undefined],
  ["on NATS", natsUrl],
])("%s", (_, url) => {
  test("each name gets the events that match, earlier ones too, and a repeated id once", async () => {
    const [bus, project] = [open(await url()), randomUUID()];
    const [early, user, late] = [eventOf(project), eventOf(project, "lakehouse.user.created"), eventOf(project)];
    await bus.publish(early);
    const tables = collect(bus, `lakehouse.table.*.${project}`);
    const all = collect(bus, `lakehouse.*.*.${project}`);
    for (const event of [early, user, eventOf("another"), late]) await bus.publish(event);
    await expect.poll(() => tables).toEqual([early, late]);
    await expect.poll(() => all).toEqual([early, user, late]);
  });

  test("an event needs neither project nor subject, but its type must be ours", async () => {
    const bus = open(await url());
    const event = { ...eventOf("", `lakehouse.${randomUUID()}.created`), subject: "" };
    const received = [collect(bus, `${event.type}._`), collect(bus, `${event.type}.>`)];
    await bus.publish(event);
    await expect.poll(() => received).toEqual([[event], [event]]);
    await expect(bus.publish(eventOf("a b"))).rejects.toThrow("not a subject");
    await expect(bus.publish(eventOf("lake", "other.created"))).rejects.toThrow("not a subject");
  });

  test("subscribers of one name share its events", async () => {
    const [bus, project] = [open(await url()), randomUUID()];
    const shares = [1, 2].map(() => collect(bus, `lakehouse.*.*.${project}`, project));
    const events = Array.from({ length: 10 }, () => eventOf(project));
    for (const event of events) await bus.publish(event);
    const ids = (list: CloudEvent[]) => list.map(({ id }) => id).sort();
    await expect.poll(() => ids(shares.flat())).toEqual(ids(events));
  });

  test("an event whose handler fails comes again, and doesn't hold up the next", async () => {
    const [bus, project] = [open(await url()), randomUUID()];
    const [first, second] = [eventOf(project), eventOf(project)];
    const handled: string[] = [];
    bus.subscribe(project, `lakehouse.*.*.${project}`, async ({ id }) => {
      if (id === first.id && handled.length === 0) throw new Error("not yet");
      handled.push(id);
    });
    for (const event of [first, second]) await bus.publish(event);
    await expect.poll(() => handled).toEqual([second.id, first.id]);
  });

  test("a closed bus refuses events", async () => {
    const bus = open(await url());
    await bus.close();
    await expect(bus.publish(eventOf("lake"))).rejects.toMatchObject({ reason: "UNAVAILABLE" });
  });
});

test("outside subscribers get structured CloudEvents", async () => {
  const connection = await connect({ servers: await natsUrl() });
  onTestFinished(() => connection.close());
  const event = eventOf(randomUUID());
  const subscription = connection.subscribe(`lakehouse.table.committed.${event.project}`, { max: 1 });
  await connection.flush();
  await open(await natsUrl()).publish(event);
  const [message] = await Array.fromAsync(subscription);
  expect(message?.json()).toEqual({ ...event, specversion: "1.0", datacontenttype: "application/json" });
  expect(message?.headers?.get("Content-Type")).toBe("application/cloudevents+json");
});

test("an event that is over the server's limit of 1 MiB holds up no other", async () => {
  const [bus, project] = [open(await natsUrl()), randomUUID()];
  const received = collect(bus, `lakehouse.*.*.${project}`);
  const [over, under] = [2 ** 20, 2 ** 20 - 1024].map((size) => ({ ...eventOf(project), data: "x".repeat(size) }));
  for (const event of [over, under]) await bus.publish(event);
  await expect.poll(() => received.map(({ id }) => id)).toEqual([under.id]);
});

test("a name carries on where it stopped", async () => {
  const project = randomUUID();
  for (const event of [eventOf(project), eventOf(project)]) {
    const bus = open(await natsUrl());
    await bus.publish(event);
    const received = collect(bus, `lakehouse.*.*.${project}`, project);
    await expect.poll(() => received).toEqual([event]);
    await bus.close();
  }
});

test("works whenever NATS is there, even one that has lost its data", async () => {
  const [port] = await freePorts(1);
  const bus = open(`nats://127.0.0.1:${port}`);
  const received = collect(bus, "lakehouse.>");
  for (const event of [eventOf("lake"), eventOf("lake")]) {
    await expect(bus.publish(event)).rejects.toMatchObject({ reason: "UNAVAILABLE" });
    const server = await startNats(temporaryFolder(), port);
    onTestFinished(server.stop);
    await bus.publish(event);
    await expect.poll(() => received.at(-1)).toEqual(event);
    await server.stop();
  }
});
