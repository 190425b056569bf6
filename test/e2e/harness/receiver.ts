/** A server that keeps the JSON that is posted to it, as an OTLP or an OpenLineage receiver does. */
import { once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

export async function startReceiver<Body>() {
  const bodies: Body[] = [];
  let [status, headers] = [200, {} as IncomingHttpHeaders];
  const server = createServer(async (request, response) => {
    const body = await json(request).catch(() => undefined);
    if (body && status === 200) bodies.push(body as Body);
    ({ headers } = request);
    response.writeHead(status, { "Content-Type": "application/json" }).end("{}");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    /** Those that it accepted. */
    bodies,
    lastHeaders: () => headers,
    answerWith(given: number): void {
      status = given;
    },
    stop: () => server.close().closeAllConnections(),
  };
}
