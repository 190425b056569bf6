/** The HTTP listener: its time limits, its answer to what is not HTTP, and how it drains. */
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type RequestListener, STATUS_CODES } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import type { Duplex } from "node:stream";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { StartupError } from "@lakehouse/runtime/settings";
import { errorBody } from "./rest/responses.ts";

const drainMs = 10_000;

export interface HttpServer {
  url: string;
  stop(): Promise<void>;
}

export async function startHttpServer(listener: RequestListener, host: string, port: number): Promise<HttpServer> {
  // An upload may take any time. Idle connections outlast those of load balancers, which then close first.
  const server = createServer(
    {
      requestTimeout: 0,
      headersTimeout: 60_000,
      keepAliveTimeout: 75_000,
      keepAlive: true,
      keepAliveInitialDelay: 30_000,
    },
    listener,
  );
  const answering = new WeakSet<Duplex>();
  server.on("request", ({ socket }, response) => {
    answering.add(socket);
    response.on("finish", () => answering.delete(socket));
  });
  server.on("clientError", (error, socket) => {
    if (socket.writable && !answering.has(socket)) socket.end(refusalOf(error), () => socket.destroy());
    else socket.destroy();
  });

  const shownHost = isIPv6(host) ? `[${host}]` : host;
  await once(server.listen(port, host), "listening").catch((error: Error) => {
    throw new StartupError(`Can't listen for HTTP on ${shownHost}:${port}: ${error.message}`);
  });
  return {
    url: `http://${shownHost}:${(server.address() as AddressInfo).port}`,
    async stop() {
      const sweep = setInterval(() => server.closeIdleConnections(), 20);
      const deadline = setTimeout(() => server.closeAllConnections(), drainMs);
      await new Promise((resolve) => server.close(resolve));
      clearInterval(sweep);
      clearTimeout(deadline);
    },
  };
}

function refusalOf({ code }: NodeJS.ErrnoException): string {
  const error =
    code === "HPE_HEADER_OVERFLOW"
      ? new LakehouseError("REQUEST_TOO_LARGE", "The request's URL and headers are too large.")
      : new LakehouseError("INVALID_REQUEST", "The request is not valid HTTP/1.1.", {
          hint: "gRPC has a port of its own.",
        });
  const body = errorBody(error, randomUUID());
  const head = [
    `HTTP/1.1 ${error.httpStatus} ${STATUS_CODES[error.httpStatus]}`,
    "Connection: close",
    "Content-Type: application/json",
    `Content-Length: ${body.length}`,
  ];
  return `${head.join("\r\n")}\r\n\r\n${body}`;
}
