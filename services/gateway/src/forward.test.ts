import { HistoryService } from "@lakehouse/proto/lakehouse/v1/statements_pb";
import { implement, openChannel, startRpcServer } from "@lakehouse/rpc";
import { createLog } from "@lakehouse/runtime";
import { expect, onTestFinished, test, vi } from "vitest";
import { forward } from "./forward.ts";

test("a change whose answer is lost is in doubt, and a read or a change that was never sent is not", async () => {
  const silent = vi.fn(() => new Promise<never>(() => {}));
  const server = await startRpcServer({
    settings: { LAKEHOUSE_HOST: "127.0.0.1", LAKEHOUSE_GRPC_PORT: 0, LAKEHOUSE_DRAIN_SECONDS: 0 },
    implementations: [
      implement(HistoryService, { listStatements: silent, getStatement: silent, cancelStatement: silent }),
    ],
    log: createLog("test", "silent"),
  });
  const channel = openChannel(server.address);
  onTestFinished(channel.close);
  const { handlers } = forward(HistoryService, channel);
  const call = { signal: new AbortController().signal, requestId: "", token: undefined, peer: "" };
  const reasonOf = (method: string) => Promise.resolve(handlers[method]?.({}, call)).catch((error) => error.reason);

  const cut = Promise.all([reasonOf("cancelStatement"), reasonOf("getStatement")]);
  await expect.poll(() => silent).toHaveBeenCalledTimes(2);
  await server.stop();
  expect(await cut).toEqual(["OUTCOME_UNKNOWN", "UNAVAILABLE"]);
  await expect.poll(channel.isDown).toBe(true);
  expect(await reasonOf("cancelStatement")).toBe("UNAVAILABLE");
});
