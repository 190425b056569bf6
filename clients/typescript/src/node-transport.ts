/** The transport in Node, whose `fetch` gives up on an answer after 300 seconds. A statement may take longer. */
import { request as httpRequest } from "node:http";
import { Readable } from "node:stream";
import type { Transport } from "./transport.ts";

export const defaultTransport: Transport = async ({ url, body, ...options }) => {
  const send = url.protocol === "https:" ? (await import("node:https")).request : httpRequest;
  return new Promise((resolve, reject) => {
    const request = send(url, options, (response) => {
      // The server may refuse an upload before its end.
      response.on("end", () => request.writableEnded || request.destroy());
      resolve({
        status: response.statusCode ?? 0,
        header: (name) => response.headers[name.toLowerCase()]?.toString(),
        body: response,
      });
    });
    request.on("error", reject);
    if (typeof body !== "object" || body instanceof Uint8Array) return void request.end(body);
    const source = Readable.from(body instanceof Blob ? body.stream() : body, { objectMode: false });
    source.on("error", (error) => request.destroy(error)).pipe(request);
    request.on("close", () => source.destroy());
  });
};
