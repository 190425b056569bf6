/** Rotates every key of a running cluster by the steps in docs/operations.md, one replica at a time, under load. */
import { createClient } from "@lakehouse/client";
import { generateKeys } from "@lakehouse/launcher/keys";
import { MaskKind } from "@lakehouse/proto/lakehouse/v1/policies_pb";
import { Privilege } from "@lakehouse/proto/lakehouse/v1/projects_pb";
import { expect, onTestFinished, test } from "vitest";
import { startCluster, untilReady } from "../e2e/harness/lake.ts";

const services = ["catalog", "query", "gateway"] as const;

test("the keys of plans, services and secrets are rotated with no failed statement", { timeout: 300_000 }, async () => {
  const [old, fresh] = [generateKeys(), generateKeys()];
  const cluster = await startCluster({ replicas: { catalog: 2, query: 2, gateway: 2 }, environmentOf: old });
  onTestFinished(cluster.stop);
  const adminToken = String(old.catalog.LAKEHOUSE_BOOTSTRAP_TOKEN);
  const as = (token: string, gateway: number) => createClient({ url: String(cluster.urls[gateway]), token });
  const admin = as(adminToken, 0);
  await admin.query("CREATE TABLE main.people AS SELECT 'ana' AS name");
  await admin.query("CREATE TABLE main.ticks (n INT)");
  await admin.secrets.setSecret({ name: "glue", values: { token: "t" } });
  await admin.identity.createPrincipal({ name: "reader@example.com" });
  const { secret: readerToken } = await admin.identity.createToken({ principal: "reader@example.com" });
  await admin.projects.createGrant({
    project: "lake",
    privilege: Privilege.READ,
    schema: "main",
    grantee: "reader@example.com",
  });
  await admin.policies.setPolicy({
    project: "lake",
    schema: "main",
    table: "people",
    masks: [{ column: "name", kind: MaskKind.DIGEST }],
  });

  // As a load balancer would, the load leaves a gateway before it restarts.
  let [gateway, running, ticks] = [0, true, 0];
  const digests = new Set<unknown>();
  const failures: unknown[] = [];
  const load = (async () => {
    while (running) {
      const write = as(adminToken, gateway)
        .query("INSERT INTO main.ticks VALUES (1)")
        .then(() => ticks++);
      const read = as(readerToken, gateway)
        .query("FROM main.people")
        .then(({ rows }) => digests.add(rows[0]?.[0]));
      await Promise.all([write, read].map((statement) => statement.catch((error) => failures.push(error))));
    }
  })();
  const progress = (from = ticks) => expect.poll(() => ticks > from + 1 || failures.length > 0).toBe(true);

  async function roll(own: typeof old, ...lists: (typeof old)[]): Promise<void> {
    const list = (name: string) => lists.map((keys) => keys.catalog[name]).join(",");
    const shared = Object.fromEntries(
      ["LAKEHOUSE_SERVICE_PUBLIC_KEYS", "LAKEHOUSE_PLAN_KEYS", "LAKEHOUSE_SECRET_KEYS"].map((name) => [
        name,
        list(name),
      ]),
    );
    const variables = (service: keyof typeof own) => ({
      ...shared,
      LAKEHOUSE_SERVICE_KEY: String(own[service].LAKEHOUSE_SERVICE_KEY),
    });
    for (const replica of [0, 1]) {
      gateway = 1 - replica;
      await progress();
      await Promise.all(services.map((service) => cluster[service][replica]?.restart(variables(service))));
      await untilReady(String(cluster.urls[replica]));
    }
    await progress();
  }

  await roll(old, old, fresh);
  await roll(fresh, fresh, old);
  expect((await admin.secrets.reencryptSecrets()).secretCount).toBe(2);
  await roll(fresh, fresh);
  running = false;
  await load;

  expect(failures).toEqual([]);
  expect([...digests]).toEqual([expect.stringMatching(/^[0-9a-f]{64}$/)]);
  expect((await admin.query("SELECT count(*)::INT FROM main.ticks")).rows).toEqual([[ticks]]);
  // Only the new key is left, and it opens everything.
  expect((await admin.secrets.reencryptSecrets()).secretCount).toBe(2);
});
