/** Clients that keep a lake busy in every way at once, and remember what they were told. */
import { setTimeout as sleep } from "node:timers/promises";
import { LakehouseClientError } from "@lakehouse/client";
import { WriteMode } from "@lakehouse/proto/lakehouse/v1/imports_pb";
import { JobState } from "@lakehouse/proto/lakehouse/v1/jobs_pb";
import { Privilege } from "@lakehouse/proto/lakehouse/v1/projects_pb";
import type { Lake } from "./lake.ts";
import { recipientWith } from "./recipient.ts";

const project = "lake";

/** The failures after which a write may have landed. */
const inDoubt = ["CONNECTION_FAILED", "OUTCOME_UNKNOWN"];
const retryable = [...inDoubt, "UNAVAILABLE", "ENGINE_LOST", "CONFLICT"];

export async function startMixedLoad({ admin }: Lake) {
  for (const table of ["keyed", "plain", "imported", "dropped"])
    await admin.query(`CREATE TABLE main.${table} (n BIGINT)`);
  await admin.query("CREATE TABLE main.counter AS SELECT 0 AS n");
  await admin.sources.setSource({ project, name: "feed", source: { schema: "main", table: "dropped" } });
  const view = { project, schema: "main", name: "total" };
  await admin.materializedViews.createMaterializedView({ ...view, sql: "SELECT count(*) AS n FROM main.keyed" });
  await admin.projects.createGrant({ project, privilege: Privilege.SHARE, grantee: "admin@localhost" });
  await admin.shares.createShare({ project, name: "out" });
  await admin.shares.setSharedTable({ project, share: "out", schema: "main", table: "keyed" });
  const { profile } = await admin.shares.createRecipient({ project, share: "out", label: "partner" });
  const recipient = recipientWith(profile, "out");

  /** What no client should have met. */
  const faults: string[] = [];
  const reasons = new Set<string>();
  const plain = { applied: [] as number[], inDoubt: [] as number[] };
  const [groups, jobs] = [[] as string[], [] as string[]];
  const done = { keyed: 0, plain: 0, counter: 0, imported: 0, dropped: 0, reads: 0, groups: 0, jobs: 0, shares: 0 };

  let running = true;

  function reasonOf(error: unknown): string {
    const reason = error instanceof LakehouseClientError ? error.reason : "";
    reasons.add(reason);
    if (!retryable.includes(reason)) faults.push(`${reason} ${error}`);
    return reason;
  }

  async function untilAnswered<T>(call: () => Promise<T>): Promise<T> {
    for (;;) {
      try {
        return await call();
      } catch (error) {
        if (!retryable.includes(reasonOf(error)) && !running) throw error;
        await sleep(300);
      }
    }
  }

  async function succeed(start: () => Promise<string | undefined>): Promise<void> {
    const id = String(await untilAnswered(start));
    jobs.push(id);
    const { state, kind, error } = await untilAnswered(() => admin.waitForJob(id));
    if (state !== JobState.SUCCEEDED) faults.push(`The ${kind} job failed: ${error?.reason} ${error?.message}`);
  }

  function requireFresh(what: string, count: number, acknowledged: number): void {
    if (!(count >= acknowledged)) faults.push(`${what} had ${count} rows after ${acknowledged} were acknowledged.`);
  }

  const csv = (n: number) => Buffer.from(`n\n${n}\n`);
  let plainSent = 0;
  /** Each is given the count of its rounds so far, and returns false for a round that doesn't count. */
  const clients: Record<keyof typeof done, (n: number) => Promise<unknown>> = {
    keyed: (n) => untilAnswered(() => admin.query(`INSERT INTO main.keyed VALUES (${n})`, { idempotencyKey: `k${n}` })),
    counter: (n) => untilAnswered(() => admin.query("UPDATE main.counter SET n = n + 1", { idempotencyKey: `c${n}` })),
    plain() {
      const n = plainSent++;
      return admin.query(`INSERT INTO main.plain VALUES (${n})`).then(
        () => plain.applied.push(n),
        (error) => {
          if (inDoubt.includes(reasonOf(error))) plain.inDoubt.push(n);
          return false;
        },
      );
    },
    imported(n) {
      const header = { project, schema: "main", table: "imported", fileName: "a.csv", idempotencyKey: `i${n}` };
      return untilAnswered(() => admin.imports.importFile({ ...header, mode: WriteMode.APPEND }, csv(n)));
    },
    async dropped(n) {
      const header = { project, source: "feed", fileName: `${n}.csv`, idempotencyKey: `d${n}`, noWait: true };
      await untilAnswered(() => admin.loads.uploadDrop(header, csv(n)));
      await sleep(1000);
    },
    async reads() {
      const acknowledged = done.keyed;
      const { rows } = await untilAnswered(() => admin.query("SELECT count(DISTINCT n) FROM main.keyed"));
      requireFresh("A read", Number(rows[0]?.[0]), acknowledged);
    },
    groups() {
      const name = `group-${crypto.randomUUID()}`;
      return admin.identity.createGroup({ name }).then(
        () => groups.push(name),
        (error) => reasonOf(error) && false,
      );
    },
    jobs: (n) =>
      succeed(async () =>
        n % 2 === 0
          ? (await admin.maintenance.maintain({ project, schema: "main", table: "keyed" })).jobs[0]?.id
          : (await admin.materializedViews.refreshMaterializedView(view)).job?.id,
      ),
    async shares() {
      const acknowledged = done.keyed;
      const reply = await recipient.query("main.keyed").catch(() => undefined);
      if (reply && ![200, 503].includes(reply.status)) faults.push(`A recipient got ${reply.status}: ${reply.text}`);
      if (reply?.status !== 200) return false;
      const count = reply.files.reduce((sum, { stats }) => sum + JSON.parse(stats).numRecords, 0);
      return requireFresh("A share", count, acknowledged);
    },
  };

  const loops = (Object.keys(clients) as (keyof typeof done)[]).map(async (name) => {
    for (; running; await sleep(300)) if ((await clients[name](done[name])) !== false) done[name]++;
  });
  const ended = Promise.allSettled(loops);
  return {
    /** How many rounds each client has had acknowledged. */
    done,
    faults,
    reasons,
    plain,
    groups,
    jobs,
    /** Each client first finishes its round. */
    async stop(): Promise<void> {
      running = false;
      await ended;
      await Promise.all(loops);
    },
  };
}
