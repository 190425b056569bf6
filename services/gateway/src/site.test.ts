import { once } from "node:events";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { create, fromJson, type MessageInitShape, toBinary, toJson } from "@bufbuild/protobuf";
import { OutcomeSchema } from "@lakehouse/proto/lakehouse/internal/v1/plan_pb";
import { ImportService } from "@lakehouse/proto/lakehouse/v1/imports_pb";
import {
  ExecuteStatementResponseSchema,
  HistoryService,
  StatementService,
} from "@lakehouse/proto/lakehouse/v1/statements_pb";
import { createClient, type Implementation, implement, openChannel, startRpcServer } from "@lakehouse/rpc";
import { createLog, createShutdown, startHttpServer } from "@lakehouse/runtime";
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { Driver } from "@lakehouse/statements";
import { afterAll, describe, expect, test, vi } from "vitest";
import { createPublicApi } from "./public-api.ts";
import { errorBody } from "./rest/responses.ts";
import { startLeases } from "./sessions/leases.ts";
import { createAuthPages } from "./sign-in/pages.ts";
import { createSignIns } from "./sign-in/sign-ins.ts";
import { createSite } from "./site.ts";

const log = createLog("test", "silent");
const shutdown = createShutdown(log);
afterAll(shutdown.run);

async function serve(implementations: Implementation[]) {
  const server = await startRpcServer({
    settings: { LAKEHOUSE_HOST: "127.0.0.1", LAKEHOUSE_GRPC_PORT: 0 },
    implementations,
    log,
  });
  const channel = openChannel(server.address);
  shutdown.add("server", server.stop);
  shutdown.add("channel", channel.close);
  return { channel, stop: server.stop };
}

const listStatements = vi.fn(() => ({ statements: [{ snapshotId: 7n }] }));
const uploads: string[] = [];
const { channel: catalog, stop: stopCatalog } = await serve([
  implement(HistoryService, {
    listStatements,
    getStatement: ({ statementId }, { token }) => ({ statement: { statementId, principal: token } }),
    cancelStatement: () => Promise.reject(new LakehouseError("OVERLOADED", "Busy.")),
  }),
  implement(ImportService, {
    async importFile(requests) {
      const answer = { rowCount: 0n, notes: [] as string[] };
      try {
        for await (const { part } of requests) {
          if (part.case === "data") answer.rowCount += BigInt(part.value.length);
          else if (part.value?.table === "refused") throw new LakehouseError("FILE_REFUSED", "No.");
          else answer.notes = part.value?.keys ?? [];
          uploads.push("part");
        }
      } catch (error) {
        uploads.push((error as LakehouseError).reason);
        throw error;
      }
      return answer;
    },
  }),
]);
const query = await serve([]);
const backends = { catalog, query: query.channel, ingest: catalog, maintenance: catalog };
const run = vi.fn<Driver["run"]>();
const driver = { run, rollBack: vi.fn<Driver["rollBack"]>(), stop: async () => {} };
const leases = startLeases(catalog, driver, log);
shutdown.add("leases", leases.stop);
const signIns = createSignIns(catalog, driver, log);
const api = createPublicApi(backends, driver, signIns, leases);
const authPages = createAuthPages(signIns, catalog, "http://127.0.0.1", log);
const grpc = createClient(StatementService, (await serve(api.implementations)).channel);
const { url, stop } = await startHttpServer(createSite(backends, api, authPages, log), {
  LAKEHOUSE_HOST: "127.0.0.1",
  port: 0,
  errorBody,
});
shutdown.add("http", stop);

const send = (method: string, path: string, body?: RequestInit["body"], signal?: AbortSignal) =>
  fetch(url + path, { method, body, signal, headers: { Authorization: "Bearer t" }, duplex: "half" });
const post = (path: string, body: object) => send("POST", path, JSON.stringify(body));

function answerNext(outcome: MessageInitShape<typeof OutcomeSchema>, parts: Iterable<string | Uint8Array | Error>) {
  async function* data() {
    for (const part of parts) {
      if (part instanceof Error) throw part;
      yield Buffer.from(part);
    }
  }
  run.mockResolvedValueOnce({
    statementId: "s",
    outcome: create(OutcomeSchema, outcome),
    warnings: ["é, w"],
    data: data(),
  });
}

const columns = [{ name: "n", type: "BIGINT" }];
const megabyte = new Uint8Array(2 ** 20);
const lost = new LakehouseError("ENGINE_LOST", "Gone.");

describe("statements", () => {
  const summary = {
    traceId: expect.stringMatching(/^[\da-f]{32}$/),
    statementId: "s",
    truncated: false,
    cached: false,
    snapshotId: 3,
    retries: 0,
    warnings: ["é, w"],
  };

  test("a read's JSON is spliced into the fixed answer", async () => {
    answerNext({ columns, rowCount: 2n, snapshotId: 3n }, ['[["1"],', '["2"]]']);
    const response = await post("/v1/statements", { sql: "q", maxRows: 5, schema: "d" });
    expect(await response.json()).toEqual({ ...summary, columns, rows: [["1"], ["2"]], rowsAffected: 0 });
    expect(run.mock.lastCall).toMatchObject([
      { work: { value: { text: "q", defaultSchema: "d", delivery: { form: { value: { maxRows: 5 } } } } } },
      { token: "t", peer: "127.0.0.1", requestId: response.headers.get("lakehouse-request-id") },
    ]);
  });

  test("a write has no rows", async () => {
    answerNext({ rowCount: 4n, snapshotId: 3n }, []);
    expect(await (await post("/v1/statements", { sql: "q" })).json()).toEqual({
      ...summary,
      columns: [],
      rows: [],
      rowsAffected: 4,
    });
  });

  test("gRPC gets the engine's wire bytes, and needs a token too", async () => {
    const schema = ExecuteStatementResponseSchema;
    answerNext({ columns }, [toBinary(schema, fromJson(schema, { rows: [["1"], [null]] }))]);
    expect(toJson(schema, await grpc.executeStatement({}, { token: "t" }))).toMatchObject({
      columns,
      rows: [["1"], [null]],
    });
    await expect(grpc.executeStatement({})).rejects.toMatchObject({ reason: "UNAUTHENTICATED" });
  });

  test("a failure among the first rows is still an error", async () => {
    answerNext({ columns }, ["[[1]", lost]);
    expect(await (await post("/v1/statements", {})).json()).toMatchObject({ error: { reason: "ENGINE_LOST" } });
  });

  test("hanging up aborts the call", async () => {
    const hangUp = new AbortController();
    run.mockImplementationOnce(async (_, { signal }) => {
      hangUp.abort();
      await once(signal, "abort");
      throw signal.reason;
    });
    await expect(send("POST", "/v1/statements", "{}", hangUp.signal)).rejects.toThrow();
    await expect.poll(() => run.mock.lastCall?.[1].signal.aborted).toBe(true);
  });
});

describe("files", () => {
  test("a download has its facts in headers", async () => {
    answerNext({ sizeBytes: 4n, snapshotId: 3n }, ["n\n", "1\n"]);
    const response = await post("/v1/statements:download", { sql: "q" });
    expect(await response.text()).toBe("n\n1\n");
    expect(Object.fromEntries(response.headers)).toMatchObject({
      "content-length": "4",
      "content-type": "text/csv; charset=utf-8",
      "lakehouse-statement-id": "s",
      "lakehouse-snapshot-id": "3",
      "lakehouse-warnings": "%C3%A9%2C%20w",
    });
  });

  test.each([[[megabyte, megabyte, lost]], [[megabyte, megabyte]]])(
    "a download that fails or ends short breaks the connection",
    async (parts) => {
      answerNext({ sizeBytes: 10_000_000n }, parts);
      await expect(post("/v1/statements:download", {}).then((response) => response.bytes())).rejects.toThrow();
    },
  );

  test("a slow reader holds a download back, and leaving ends it", async () => {
    const source = { made: 0, ended: false };
    function* endless() {
      try {
        for (; ; source.made++) yield megabyte;
      } finally {
        source.ended = true;
      }
    }
    answerNext({ sizeBytes: 10n ** 12n }, endless());
    const response = await post("/v1/statements:download", {});
    await sleep(300);
    await response.body?.cancel();
    await expect.poll(() => source.ended).toBe(true);
    expect(source.made).toBeLessThan(40);
  });

  test("an upload streams to ingest, which may refuse it before its end", async () => {
    const body = new Uint8Array(20e6);
    const loaded = await send("POST", "/v1/imports?mode=WRITE_MODE_MERGE&keys=a+b&keys=c%3D", body);
    expect(await loaded.json()).toMatchObject({ rowCount: 20e6, notes: ["a b", "c="] });
    const refused = await send("POST", "/v1/imports?table=refused", body);
    expect(await refused.json()).toMatchObject({ error: { reason: "FILE_REFUSED" } });
  });

  test("an upload that breaks off is cancelled", async () => {
    uploads.length = 0;
    const socket = connect(Number(new URL(url).port), "127.0.0.1");
    socket.write("POST /v1/imports HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer t\r\nContent-Length: 9\r\n\r\nabc");
    await expect.poll(() => uploads).toEqual(["part", "part"]);
    socket.end();
    await expect.poll(() => uploads.at(-1)).toBe("CANCELLED");
  });
});

describe("routes", () => {
  test("pass on variables, query parameters and the token, and answer with numbers and defaults", async () => {
    expect(await (await send("GET", "/v1/statements/a%2Fb%3A%C3%A9")).json()).toMatchObject({
      statement: { statementId: "a/b:é", principal: "t" },
    });
    const listed = await send(
      "GET",
      "/v1/statements?page_size=2&state=STATEMENT_STATE_FAILED&since=1970-01-01T00:01:00Z",
    );
    expect(await listed.json()).toMatchObject({ statements: [{ snapshotId: 7, rowCount: 0 }], nextPageToken: "" });
    expect(listStatements.mock.lastCall).toMatchObject([{ pageSize: 2, state: 3, since: { seconds: 60n } }, {}]);
  });

  const deep = `${"[".repeat(50_000)}${"]".repeat(50_000)}`;
  test.each([
    [400, 'no field "sqll"', "POST /v1/statements", '{"sqll": ""}'],
    [400, 'no field "__proto__"', "POST /v1/statements", '{"__proto__": {}}'],
    [400, "maxRows doesn't fit", "POST /v1/statements", '{"maxRows": 1.5}'],
    [400, "not valid JSON", "POST /v1/statements", '{"sql": '],
    [400, "JSON object", "POST /v1/statements", "null"],
    [400, "UTF-8", "POST /v1/statements", Buffer.from('{"sql": "\xff"}', "latin1")],
    [400, "surrogate", "POST /v1/statements", '{"sql": "\\ud800"}'],
    [400, "would change", "POST /v1/statements", '{"parameters": [9007199254740993]}'],
    [400, "parameters doesn't fit", "POST /v1/statements", `{"parameters": ${deep}}`],
    [413, "16MiB", "POST /v1/statements", " ".repeat(17 * 2 ** 20)],
    [413, "16MiB", "POST /v1/statements", new Blob(Array(17).fill(megabyte)).stream()],
    [400, 'no query parameter "sql"', "POST /v1/statements?sql=x", "{}"],
    [400, "Only CSV", "POST /v1/statements:download", '{"format": "FILE_FORMAT_JSONL", "spreadsheetSafe": true}'],
    [400, "differs from the path", "POST /v1/statements/a:cancel", '{"statementId": "b"}'],
    [429, "Busy", "POST /v1/statements/a:cancel", undefined],
    [400, "twice", "GET /v1/statements?text=a&text=b", undefined],
    [400, "state doesn't fit", "GET /v1/statements?state=gone", undefined],
    [400, "percent-encoded", "GET /v1/statements/%ff", undefined],
    [400, "percent-encoded", "GET /v1/statements?text=%", undefined],
    [405, "only POST", "GET /v1/statements/a:cancel", undefined],
    [405, "only GET", "POST /healthz", undefined],
    [404, "no such route", "GET /v1/nothing", undefined],
    [404, "no such route", "GET /%ff", undefined],
    [501, "doesn't have this method", "GET /v1/me", undefined],
  ])("answer %i, %s, to %s", async (status, message, line, body) => {
    const [method = "", path = ""] = line.split(" ");
    const response = await send(method, path, body);
    const requestId = response.headers.get("lakehouse-request-id");
    const any = expect.any(String);
    expect(await response.json()).toEqual({
      error: {
        code: any,
        reason: any,
        message: expect.stringContaining(message),
        hint: any,
        requestId,
        traceId: response.headers.get("lakehouse-trace-id"),
      },
    });
    expect([response.status, response.headers.has("retry-after")]).toEqual([status, status === 429]);
  });

  test("need a token", async () => {
    const response = await fetch(`${url}/v1/statements`);
    expect([response.status, response.headers.get("www-authenticate")]).toEqual([401, "Bearer"]);
  });

  test("what is not HTTP gets the standard error too", async () => {
    const answer = await text(connect(Number(new URL(url).port), "127.0.0.1").end("SELECT 1\r\n\r\n"));
    expect(JSON.parse(answer.split("\r\n\r\n")[1] ?? "").error.reason).toBe("INVALID_REQUEST");
  });
});

describe("pages", () => {
  test("OpenAPI lists exactly the methods that are served", async () => {
    const { paths } = (await (await fetch(`${url}/openapi.json`)).json()) as { paths: Record<string, object> };
    const documented = Object.values(paths)
      .flatMap(Object.values)
      .map(({ operationId }) => operationId);
    expect(documented.sort()).toEqual(api.implementations.flatMap(({ handlers }) => Object.keys(handlers)).sort());
  });

  test("the gateway is ready for as long as it can serve anything, and says what is down", async () => {
    const readiness = async () => (await fetch(`${url}/readyz`)).json();
    await expect.poll(readiness).toEqual({ status: "ok", down: [] });
    await query.stop();
    await expect.poll(readiness).toEqual({ status: "degraded", down: ["query"] });
    await stopCatalog();
    expect(await readiness()).toMatchObject({ error: { code: "UNAVAILABLE", message: "Waiting for catalog." } });
    expect((await fetch(`${url}/healthz`)).status).toBe(200);
  });
});
