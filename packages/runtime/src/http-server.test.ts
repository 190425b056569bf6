import { EventEmitter, once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { startHttpServer } from "./http-server.ts";

test("a server that is leaving ends each connection with its answer, also with one that is under way", async () => {
  const requests = new EventEmitter();
  const server = await startHttpServer(
    (request, response) => (request.url === "/held" ? requests.emit("held", response) : response.end()),
    { LAKEHOUSE_HOST: "127.0.0.1", port: 0 },
  );
  onTestFinished(server.stop);
  const connection = async (path: string) => (await fetch(server.url + path)).headers.get("Connection");
  expect(await connection("/")).toBe("keep-alive");

  const held = connection("/held");
  const [response] = await once(requests, "held");
  server.leave();
  response.end();
  expect([await held, await connection("/")]).toEqual(["close", "close"]);
});
