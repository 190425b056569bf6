import { once } from "node:events";
import { createServer } from "node:net";
import { StartupError } from "@lakehouse/runtime";
import { createBucket, freePorts, temporaryFolder } from "@lakehouse/testing";
import { afterEach, expect, test, vi } from "vitest";
import { runDev } from "./dev.ts";
import { runService } from "./serve.ts";

afterEach(() => void vi.unstubAllEnvs());

test.each([0, 1])("a busy port N+%i is refused", async (offset) => {
  const [port] = await freePorts(2);
  await using busy = createServer().listen(port + offset, "127.0.0.1");
  await once(busy, "listening");
  await expect(runDev({ dir: temporaryFolder(), port })).rejects.toThrow(`Port ${port + offset} is in use.`);
});

test("a missing bucket stops the start", async () => {
  for (const [name, value] of Object.entries(await createBucket())) vi.stubEnv(name, value);
  vi.stubEnv("LAKE_BUCKET", "absent");
  const [port] = await freePorts(2);
  await expect(runDev({ dir: temporaryFolder(), port })).rejects.toThrow(
    new StartupError('The bucket "absent" does not exist. Create it first: Lakehouse makes no buckets.'),
  );
});

test("an unknown service is refused with the known ones", async () => {
  await expect(runService("catalogue")).rejects.toThrow("Choose from catalog, query, ingest, maintenance");
});
