/** An HTTP listener: its time limits, its TLS, its answer to what is not HTTP, and how it drains. */
import { once } from "node:events";
import { createServer, type RequestListener, type ServerResponse, STATUS_CODES } from "node:http";
import { createServer as createSecureServer } from "node:https";
import { type AddressInfo, isIPv6 } from "node:net";
import type { Duplex } from "node:stream";
import { LakehouseError } from "./errors.ts";
import { StartupError } from "./settings.ts";
import { type CertificateSettings, openCertificate } from "./tls.ts";

export interface HttpServer {
  url: string;
  /** Makes each later response close its connection. Closing idle ones could race with a client's next request. */
  leave(): void;
  stop(): Promise<void>;
}

/** Handlers of other services in this process that share a port, by path prefix. */
export type Mounts = Map<string, RequestListener>;

export function withMounts(own: RequestListener, mounts: Mounts = new Map()): RequestListener {
  return (request, response) => {
    for (const [path, listener] of mounts) if (request.url?.startsWith(path)) return listener(request, response);
    return own(request, response);
  };
}

export interface HttpOptions extends CertificateSettings {
  LAKEHOUSE_HOST: string;
  LAKEHOUSE_DRAIN_SECONDS?: number;
  port: number;
  /** The JSON with which bytes that aren't HTTP are refused. */
  errorBody?(error: LakehouseError): Buffer;
}

// Uploads have no time limit. The keep-alive timeout exceeds load balancers', so that they close idle connections.
const limits = {
  requestTimeout: 0,
  headersTimeout: 60_000,
  keepAliveTimeout: 75_000,
  keepAlive: true,
  keepAliveInitialDelay: 30_000,
};

/** `options` are a service's settings, with the port. */
export async function startHttpServer(listener: RequestListener, options: HttpOptions): Promise<HttpServer> {
  const { LAKEHOUSE_HOST: host, LAKEHOUSE_DRAIN_SECONDS: drainSeconds = 10, port, errorBody } = options;
  const certificate = openCertificate(options);
  const secure = certificate && createSecureServer({ ...limits, ...certificate.current() }, listener);
  const server = secure ?? createServer(limits, listener);
  const answering = new Map<ServerResponse, Duplex>();
  let leaving = false;
  server.prependListener("request", ({ socket }, response) => {
    if (leaving) response.setHeader("Connection", "close");
    answering.set(response, socket);
    response.on("close", () => answering.delete(response));
  });
  function leave(): void {
    leaving = true;
    for (const response of answering.keys()) if (!response.headersSent) response.setHeader("Connection", "close");
  }
  server.on("clientError", (error, socket) => {
    if (errorBody && socket.writable && !answering.values().some((each) => each === socket))
      socket.end(refusalOf(error, errorBody), () => socket.destroy());
    else socket.destroy();
  });

  const shownHost = isIPv6(host) ? `[${host}]` : host;
  await once(server.listen(port, host), "listening").catch((error: Error) => {
    throw new StartupError(`Can't listen for HTTP on ${shownHost}:${port}: ${error.message}`);
  });
  const stopWatching = certificate?.watch((pair) => secure?.setSecureContext(pair));
  return {
    url: `${secure ? "https" : "http"}://${shownHost}:${(server.address() as AddressInfo).port}`,
    leave,
    async stop() {
      leave();
      stopWatching?.();
      const sweep = setInterval(() => server.closeIdleConnections(), 20);
      const deadline = setTimeout(() => server.closeAllConnections(), drainSeconds * 1000);
      await new Promise((resolve) => server.close(resolve));
      clearInterval(sweep);
      clearTimeout(deadline);
    },
  };
}

function refusalOf({ code }: NodeJS.ErrnoException, errorBody: (error: LakehouseError) => Buffer): string {
  const error =
    code === "HPE_HEADER_OVERFLOW"
      ? new LakehouseError("REQUEST_TOO_LARGE", "The request's URL and headers are too large.")
      : new LakehouseError("INVALID_REQUEST", "The request is not valid HTTP/1.1.", {
          hint: "gRPC has a port of its own.",
        });
  const body = errorBody(error);
  const head = [
    `HTTP/1.1 ${error.httpStatus} ${STATUS_CODES[error.httpStatus]}`,
    "Connection: close",
    "Content-Type: application/json",
    `Content-Length: ${body.length}`,
  ];
  return `${head.join("\r\n")}\r\n\r\n${body}`;
}
