import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { create, toBinary } from "@bufbuild/protobuf";
import { Health, HealthCheckResponse_ServingStatus } from "@lakehouse/proto/grpc/health/v1/health_pb";
import { ImportService } from "@lakehouse/proto/lakehouse/v1/imports_pb";
import { ExecuteStatementResponseSchema, StatementService } from "@lakehouse/proto/lakehouse/v1/statements_pb";
import { createLog } from "@lakehouse/runtime";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { openChannel } from "./channel.ts";
import { createClient } from "./client.ts";
import { type Handlers, implement, implementPart, joinParts } from "./handlers.ts";
import { createIdentity, type Identity } from "./identity.ts";
import { generateServiceKeys } from "./keys.ts";
import { type RpcServerOptions, startRpcServer } from "./server.ts";
import { isTransportFailure } from "./status.ts";

const log = createLog("test", "silent");
const megabyte = {
  part: { case: "data", value: new Uint8Array(2 ** 20) },
} as const;
const failureOf = (promise: Promise<unknown>) =>
  promise.then(
    () => expect.unreachable(),
    (error) => error,
  );

function identities(...names: string[]): Identity[] {
  const { publicKeys, privateKeys } = generateServiceKeys(names);
  return names.map((name) =>
    createIdentity(name, {
      LAKEHOUSE_SERVICE_KEY: privateKeys[name] ?? "",
      LAKEHOUSE_SERVICE_PUBLIC_KEYS: publicKeys,
    }),
  );
}

function connect(address: string, identity?: Identity) {
  const channel = openChannel(address, identity);
  onTestFinished(() => channel.close());
  return {
    ...createClient(StatementService, channel),
    ...createClient(ImportService, channel),
    ...createClient(Health, channel),
  };
}

type Some = Partial<Handlers<typeof StatementService> & Handlers<typeof ImportService>>;

async function serve(some: Some, options: Partial<RpcServerOptions> = {}) {
  const handlers = {
    executeStatement: () => ({}),
    async *downloadResult() {},
    importFile: async () => ({}),
    ...some,
  };
  const server = await startRpcServer({
    settings: { LAKEHOUSE_HOST: "127.0.0.1", LAKEHOUSE_GRPC_PORT: 0 },
    implementations: [
      implement(StatementService, handlers, { callers: ["gateway"] }),
      implement(ImportService, handlers),
    ],
    log,
    ...options,
  });
  onTestFinished(() => server.stop());
  return { ...server, client: connect(server.address) };
}

test("each part of a service keeps its own callers", async () => {
  const [identity, gateway, ingest] = identities("catalog", "gateway", "ingest");
  const implementations = joinParts([
    implementPart(StatementService, { executeStatement: () => ({ warnings: ["ran"] }) }, { callers: ["gateway"] }),
    implementPart(StatementService, { async *downloadResult() {} }, { callers: ["ingest"] }),
  ]);
  const { address } = await serve({}, { identity, implementations });
  expect(await connect(address, gateway).executeStatement({})).toMatchObject({ warnings: ["ran"] });
  expect(await failureOf(connect(address, ingest).executeStatement({}))).toMatchObject({ reason: "PERMISSION_DENIED" });
});

describe("unary calls", () => {
  test("take encoded bytes for an answer, and large messages", async () => {
    const { client } = await serve({
      executeStatement: ({ sql }) =>
        toBinary(ExecuteStatementResponseSchema, create(ExecuteStatementResponseSchema, { warnings: [sql] })),
    });
    const { warnings } = await client.executeStatement({
      sql: "x".repeat(20e6),
    });
    expect(warnings[0]?.length).toBe(20e6);
    const tooLarge = await failureOf(client.executeStatement({ sql: "x".repeat(81 * 2 ** 20) }));
    expect(tooLarge.reason).toBe("REQUEST_TOO_LARGE");
  });

  test("carry an error whole", async () => {
    const details = {
      hint: "Mend it.",
      position: { offset: 3, line: 1, column: 4 },
      statementId: "s",
    };
    const { client } = await serve({
      executeStatement: () => Promise.reject(new LakehouseError("SYNTAX_ERROR", "Né 💥", details)),
    });
    expect(await failureOf(client.executeStatement({}))).toMatchObject({
      reason: "SYNTAX_ERROR",
      message: "Né 💥",
      ...details,
    });
  });

  test("cut a long or ill-formed message to fit the trailers", async () => {
    const long = `\ud800${"💥".repeat(100_000)}`;
    const { client } = await serve({
      executeStatement: () => Promise.reject(new LakehouseError("INVALID_VALUE", long, { hint: long })),
    });
    expect(await failureOf(client.executeStatement({}))).toMatchObject({
      reason: "INVALID_VALUE",
      message: expect.stringMatching(/💥…$/),
    });
  });

  test("log a fault with the request id and keep its text from the caller", async () => {
    const logged = vi.spyOn(log, "error");
    const fault = new Error("secret");
    const { client } = await serve({
      executeStatement: () => Promise.reject(fault),
    });
    expect(await failureOf(client.executeStatement({}))).toMatchObject({
      reason: "INTERNAL",
      message: expect.not.stringContaining("secret"),
    });
    expect(logged.mock.lastCall?.[0]).toMatchObject({
      err: fault,
      requestId: expect.any(String),
    });
  });

  test("abort the handler's signal on a hang-up, but not after an answer", async () => {
    const hangUp = new AbortController();
    const signals: AbortSignal[] = [];
    const { client } = await serve({
      async executeStatement({ sql }, { signal }) {
        signals.push(signal);
        if (sql) await Promise.all([once(signal, "abort"), hangUp.abort()]);
        return {};
      },
    });
    await client.executeStatement({});
    expect((await failureOf(client.executeStatement({ sql: "wait" }, hangUp))).reason).toBe("CANCELLED");
    await vi.waitFor(() => expect(signals.map(({ aborted }) => aborted)).toEqual([false, true]));
  });
});

describe("streams", () => {
  test("a late failure follows the messages before it", async () => {
    const { client } = await serve({
      async *downloadResult() {
        yield* [megabyte, megabyte, {}];
        throw new LakehouseError("ENGINE_LOST", "Gone.");
      },
    });
    let received = 0;
    const read = async () => {
      for await (const _ of client.downloadResult({})) received += await sleep(20, 1);
    };
    expect((await failureOf(read())).reason).toBe("ENGINE_LOST");
    expect(received).toBe(3);
  });

  test("a slow reader holds the server back, and leaving ends the generator", async () => {
    let made = 0;
    const ended = Promise.withResolvers<void>();
    const { client } = await serve({
      async *downloadResult() {
        try {
          for (; ; made++) yield megabyte;
        } finally {
          ended.resolve();
        }
      },
    });
    const stream = client.downloadResult({});
    await stream.next();
    await sleep(500);
    await stream.return();
    await ended.promise;
    expect(made).toBeLessThan(40);
  });

  test("a slow server holds the sender back, and may refuse before the end", async () => {
    let made = 0;
    const { client } = await serve({
      async importFile(requests) {
        for await (const _ of requests) throw await sleep(500, new LakehouseError("FILE_REFUSED", "No."));
        return {};
      },
    });
    async function* endless() {
      for (; ; made++) yield megabyte;
    }
    expect((await failureOf(client.importFile(endless()))).reason).toBe("FILE_REFUSED");
    expect(made).toBeLessThan(40);
  });

  test("an upload arrives whole", async () => {
    const { client } = await serve({
      importFile: async (requests) => ({ rowCount: BigInt((await Array.fromAsync(requests)).length) }),
    });
    async function* three() {
      yield* [megabyte, {}, megabyte];
    }
    expect((await client.importFile(three())).rowCount).toBe(3n);
  });

  test("an upload that breaks off never looks complete", async () => {
    const endings: string[] = [];
    let received = Promise.withResolvers<void>();
    const { client } = await serve({
      async importFile(requests) {
        try {
          for await (const _ of requests) received.resolve();
          endings.push("complete");
        } catch (error) {
          endings.push((error as LakehouseError).reason);
        }
        return {};
      },
    });
    async function* broken(round: number) {
      received = Promise.withResolvers();
      yield {};
      await received.promise;
      if (round % 2) yield megabyte;
      if (round % 3) await sleep(5);
      throw new Error("disk");
    }
    for (let round = 0; round < 30; round++) await expect(client.importFile(broken(round))).rejects.toThrow("disk");
    await vi.waitFor(() => expect(endings).toEqual(Array(30).fill("CANCELLED")));
  });
});

describe("identity", () => {
  test("admits only proven services that are listed, and believes them about the caller", async () => {
    const [catalog, gateway, query] = identities("catalog", "gateway", "query");
    const { address, client } = await serve(
      {
        executeStatement: (_, { token = "", peer, requestId }) => ({
          warnings: [token, peer, requestId],
        }),
      },
      { identity: catalog },
    );
    const call = { token: "t", peer: "192.0.2.1", requestId: "r" };
    expect((await connect(address, gateway).executeStatement({}, call)).warnings).toEqual(["t", "192.0.2.1", "r"]);
    expect((await failureOf(connect(address, query).executeStatement({}))).reason).toBe("PERMISSION_DENIED");
    expect((await failureOf(connect(address, identities("gateway")[0]).executeStatement({}))).reason).toBe(
      "UNAUTHENTICATED",
    );
    expect((await failureOf(client.executeStatement({}))).reason).toBe("UNAUTHENTICATED");
    expect((await client.check({})).status).toBe(HealthCheckResponse_ServingStatus.SERVING);
  });

  test("a public server doesn't believe what a caller says of its address", async () => {
    const { client } = await serve({
      executeStatement: (_, { peer }) => ({ warnings: [peer] }),
    });
    expect((await client.executeStatement({}, { peer: "192.0.2.1" })).warnings).toEqual(["127.0.0.1"]);
  });
});

describe("replicas", () => {
  test("calls take turns, and go on when one replica stops", async () => {
    const [a, b] = [
      await serve({ executeStatement: () => ({ retries: 1 }) }),
      await serve({ executeStatement: () => ({ retries: 2 }) }),
    ];
    const client = connect(`${a.address}, ${b.address}`);
    const two = async () =>
      [(await client.executeStatement({})).retries, (await client.executeStatement({})).retries].sort();
    await vi.waitFor(async () => expect(await two()).toEqual([1, 2]));
    await a.stop();
    await vi.waitFor(async () => expect(await two()).toEqual([2, 2]));
  });

  test("a lost peer is a transport failure, and a peer's own UNAVAILABLE is not", async () => {
    const { client, stop, address } = await serve({
      executeStatement: () => Promise.reject(new LakehouseError("UNAVAILABLE", "No.")),
    });
    expect(isTransportFailure(await failureOf(client.executeStatement({})))).toBe(false);
    await stop();
    const lost = await failureOf(client.executeStatement({}));
    expect([lost.reason, isTransportFailure(lost)]).toEqual(["UNAVAILABLE", true]);
    await serve(
      {},
      {
        settings: {
          LAKEHOUSE_HOST: "127.0.0.1",
          LAKEHOUSE_GRPC_PORT: Number(address.split(":")[1]),
        },
      },
    );
    await vi.waitFor(() => client.executeStatement({}), 5000);
  });

  test("stopping lets a call finish, and cuts one that outlasts the deadline", async () => {
    let started = 0;
    const { client, stop } = await serve(
      {
        async executeStatement({ sql }, { signal }) {
          started++;
          await (sql ? once(signal, "abort") : sleep(100));
          return { cached: true };
        },
      },
      { settings: { LAKEHOUSE_HOST: "127.0.0.1", LAKEHOUSE_GRPC_PORT: 0, LAKEHOUSE_DRAIN_SECONDS: 1 } },
    );
    const calls = Promise.all([client.executeStatement({}), failureOf(client.executeStatement({ sql: "wait" }))]);
    await vi.waitFor(() => expect(started).toBe(2), { interval: 1 });
    await stop();
    const [finished, cut] = await calls;
    expect([finished.cached, isTransportFailure(cut)]).toEqual([true, true]);
  });
});
