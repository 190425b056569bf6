/** Reads a request's body, whole or as a stream. */
import type { IncomingMessage } from "node:http";
import { cancelled } from "@lakehouse/rpc";
import { capped, formatBytes } from "@lakehouse/runtime/bytes";
import { LakehouseError } from "@lakehouse/runtime/errors";

const maxJsonBytes = 16 * 2 ** 20;

/** How long a body, in either direction, may stand still before its connection is dropped. */
export const stallMs = 5 * 60_000;

/** Throws if the body breaks off. Leaving early keeps the connection, so that the caller can still be told why. */
export async function* streamBody(request: IncomingMessage): AsyncGenerator<Buffer> {
  const { socket, headers } = request;
  if ((headers["content-encoding"] ?? "identity") !== "identity") {
    throw new LakehouseError("INVALID_REQUEST", "A body can't have a Content-Encoding.");
  }
  socket.setTimeout(stallMs);
  try {
    yield* request.iterator({ destroyOnReturn: false });
  } catch {
    throw cancelled();
  } finally {
    socket.setTimeout(0);
  }
}

export async function readJsonBody(request: IncomingMessage): Promise<Buffer> {
  const tooLarge = () =>
    new LakehouseError("REQUEST_TOO_LARGE", `The body is larger than ${formatBytes(maxJsonBytes)}.`, {
      hint: "To load many rows, import a file.",
    });
  if (Number(request.headers["content-length"]) > maxJsonBytes) throw tooLarge();
  return Buffer.concat(await Array.fromAsync(capped(streamBody(request), maxJsonBytes, tooLarge)));
}
