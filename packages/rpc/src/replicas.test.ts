import { StatementService } from "@lakehouse/proto/lakehouse/v1/statements_pb";
import { createLog } from "@lakehouse/runtime";
import { expect, onTestFinished, test } from "vitest";
import { openChannel } from "./channel.ts";
import { createClient } from "./client.ts";
import { implement } from "./handlers.ts";
import { startRpcServer } from "./server.ts";

// Only Linux answers on every loopback address without being set up to.
test.skipIf(process.platform !== "linux")("calls follow a name's replicas as they come and go", async () => {
  const held = Promise.withResolvers<void>();
  let holding = 0;
  async function serve(host: string, port: number): Promise<number> {
    const handlers = implement(StatementService, {
      async executeStatement({ sql }) {
        if (sql) holding++;
        if (sql) await held.promise;
        return { statementId: host };
      },
      async *downloadResult() {},
    });
    const settings = { LAKEHOUSE_HOST: host, LAKEHOUSE_GRPC_PORT: port };
    const server = await startRpcServer({ settings, implementations: [handlers], log: createLog("test", "silent") });
    onTestFinished(server.stop);
    return Number(server.address.split(":")[1]);
  }
  const [first, second] = ["127.0.0.1", "127.0.0.2"];
  const port = await serve(second, await serve(first, 0));
  let [named, lookUps] = [[first], 0];
  async function lookUp(): Promise<string[]> {
    lookUps++;
    return named;
  }
  const channel = openChannel(`query:${port}`, undefined, { lookUp });
  onTestFinished(channel.close);
  const ask = async (sql = "") => (await createClient(StatementService, channel).executeStatement({ sql })).statementId;
  const answerers = async () => [await ask(), await ask()].sort();

  const slow = ask("hold");
  await expect.poll(() => holding).toBe(1);
  named = [first, second];
  await expect.poll(answerers).toEqual([first, second]);
  named = [second];
  await expect.poll(answerers).toEqual([second, second]);

  // With no name to go by, it keeps the replica that answers. By now it has closed the other, under a running call.
  named = [];
  await expect.poll(() => lookUps).toBeGreaterThan(lookUps);
  expect(await answerers()).toEqual([second, second]);
  held.resolve();
  expect(await slow).toBe(first);
});
