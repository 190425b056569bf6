import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { WriteMode } from "@lakehouse/proto/lakehouse/v1/imports_pb";
import { describe, expect, onTestFinished, test } from "vitest";
import { createClient, listAll } from "./client.ts";

describe.each([
  ["node:http", undefined],
  ["fetch", fetch],
])("over %s", (_, fetcher) => {
  async function clientOf(listener: RequestListener) {
    const server = createServer(listener).listen(0, "127.0.0.1");
    onTestFinished(() => server.close().closeAllConnections());
    await once(server, "listening");
    return createClient({
      url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
      token: "t",
      fetch: fetcher,
    });
  }

  test("a query's parameters keep their values", async () => {
    const lake = await clientOf(async (request, response) => response.end(`{"rows": [[${await text(request)}]]}`));
    const { rows } = await lake.query("q", { parameters: [2n ** 63n, Number.NaN, { at: new Date(0) }], maxRows: 1 });
    expect(rows).toEqual([
      [{ sql: "q", maxRows: 1, parameters: ["9223372036854775808", "NaN", { at: "1970-01-01T00:00:00.000Z" }] }],
    ]);
  });

  test("a list is walked page by page, past fields that are new", async () => {
    const lake = await clientOf(({ url = "" }, response) =>
      response.end(
        JSON.stringify({ schemas: [{ name: url, later: 1 }], nextPageToken: url.includes("?") ? "" : "a+b" }),
      ),
    );
    const all = listAll(
      (pageToken) => lake.projects.listSchemas({ project: "a/b", pageToken }),
      (page) => page.schemas,
    );
    expect(await Array.fromAsync(all, ({ name }) => name)).toEqual([
      "/v1/projects/a%2Fb/schemas",
      "/v1/projects/a%2Fb/schemas?pageToken=a%2Bb",
    ]);
    await expect(lake.identity.deleteGroup({ name: ".." })).rejects.toMatchObject({ reason: "INVALID_REQUEST" });
  });

  test("an upload is streamed, and one whose source fails never ends", async () => {
    const lake = await clientOf((request, response) =>
      text(request).then(
        (body) => response.end(JSON.stringify({ notes: [request.url, body] })),
        () => {},
      ),
    );
    async function* file(breaks: boolean) {
      yield* [Buffer.from("a"), Buffer.from("b")];
      if (breaks) throw new Error("disk");
    }
    const { notes } = await lake.imports.importFile({ mode: WriteMode.MERGE, keys: ["x", "y"] }, file(false));
    expect(notes).toEqual(["/v1/imports?mode=WRITE_MODE_MERGE&keys=x&keys=y", "ab"]);
    await expect(lake.imports.importFile({}, file(true))).rejects.toMatchObject({ reason: "CONNECTION_FAILED" });
  });

  test("a short download is an error", async () => {
    const lake = await clientOf((_request, response) =>
      response
        .writeHead(200, { "Content-Length": 9, "Lakehouse-Row-Count": 2 })
        .write("abc", () => response.socket?.end()),
    );
    const { header, data } = await lake.statements.downloadResult({ sql: "q" });
    expect(header).toMatchObject({ sizeBytes: 9n, rowCount: 2n });
    await expect(text(data)).rejects.toMatchObject({ reason: "CONNECTION_FAILED" });
  });

  test("errors are the server's own, or say that the answer was not", async () => {
    const error = { reason: "SYNTAX_ERROR", message: "Bad.", position: { offset: 0, line: 1, column: 1 } };
    const lake = await clientOf(({ method }, response) =>
      response.writeHead(400).end(method === "POST" ? JSON.stringify({ error }) : "<html>"),
    );
    await expect(lake.query("q")).rejects.toMatchObject({ ...error, name: "LakehouseClientError", httpStatus: 400 });
    await expect(lake.identity.getCaller()).rejects.toMatchObject({ reason: "UNEXPECTED_ANSWER" });
  });

  test("aborting hangs up", async () => {
    const abort = new AbortController();
    const closed = Promise.withResolvers<void>();
    const lake = await clientOf((_request, response) => {
      response.on("close", closed.resolve);
      abort.abort();
    });
    await expect(lake.query("q", { signal: abort.signal })).rejects.toMatchObject({ name: "AbortError" });
    await closed.promise;
  });
});
