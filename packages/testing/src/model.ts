/** A stand-in for a language model's endpoint, for what a real one can't be made to say. */
import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

export interface ModelRequest {
  path: string;
  headers: IncomingHttpHeaders;
  body: { messages: { role: string; content: string }[] };
}

/** Text is sent as an OpenAI-compatible endpoint would send it. */
export type Line = string | ((response: ServerResponse) => unknown);

export async function startScriptedModel() {
  let lines: Line[] = [];
  const requests: ModelRequest[] = [];
  const server = createServer(async (request, response) => {
    requests.push({ path: request.url ?? "", headers: request.headers, body: (await json(request)) as never });
    const line = lines.shift() ?? "";
    if (typeof line === "function") line(response);
    else response.end(JSON.stringify({ choices: [{ message: { content: line }, finish_reason: "stop" }] }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    environment: {
      LAKEHOUSE_MODEL_URL: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
      LAKEHOUSE_MODEL_NAME: "scripted",
    },
    /** Those since the last script. */
    requests,
    /** Sets its next answers. */
    script(...given: Line[]): void {
      lines = given;
      requests.length = 0;
    },
    stop: () => server.close().closeAllConnections(),
  };
}
