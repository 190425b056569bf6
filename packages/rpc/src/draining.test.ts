import { setTimeout as sleep } from "node:timers/promises";
import { StatementService } from "@lakehouse/proto/lakehouse/v1/statements_pb";
import { createLog } from "@lakehouse/runtime";
import { test } from "vitest";
import { openChannel } from "./channel.ts";
import { createClient } from "./client.ts";
import { implement } from "./handlers.ts";
import { startRpcServer } from "./server.ts";

/** Longer than the pause between a caller's keepalive pings, which a closing connection can't send. */
const callMs = 6000;

test.concurrent.for(["server", "channel"])(
  "a long call finishes after its %s was told to stop",
  async (who, { expect }) => {
    const begun = Promise.withResolvers<void>();
    const handlers = implement(StatementService, {
      async executeStatement() {
        begun.resolve();
        await sleep(callMs);
        return { statementId: "finished" };
      },
      async *downloadResult() {},
    });
    const settings = { LAKEHOUSE_HOST: "127.0.0.1", LAKEHOUSE_GRPC_PORT: 0, LAKEHOUSE_DRAIN_SECONDS: 60 };
    const server = await startRpcServer({ settings, implementations: [handlers], log: createLog("test", "silent") });
    const channel = openChannel(server.address);
    try {
      const answer = createClient(StatementService, channel).executeStatement({});
      await begun.promise;
      void (who === "server" ? server.stop() : channel.close());
      expect((await answer).statementId).toBe("finished");
    } finally {
      channel.close();
      await server.stop();
    }
  },
);
