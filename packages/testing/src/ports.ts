import { randomInt } from "node:crypto";
import { createServer, type Server } from "node:net";

/** Ports are handed out in blocks of this many, below the range from which the system picks ports by itself. */
const blockSize = 10;

function listenOn(port: number): Promise<Server | undefined> {
  return new Promise((resolve) => {
    const server = createServer().once("error", () => resolve(undefined));
    server.listen(port, "127.0.0.1", () => resolve(server.unref()));
  });
}

async function isFree(port: number): Promise<boolean> {
  const server = await listenOn(port);
  return server ? new Promise((resolve) => server.close(() => resolve(true))) : false;
}

/**
 * Up to nine consecutive loopback ports. A port stays unbound until its server starts, and again while that restarts.
 * So this process listens on the first port of the block until it ends, which keeps every other caller off the rest.
 */
export async function freePorts(count: number): Promise<[number, ...number[]]> {
  if (count >= blockSize) throw new Error(`A block has only ${blockSize - 1} ports to give.`);
  for (;;) {
    const block = randomInt(1000, 3200) * blockSize;
    if (!(await listenOn(block))) continue;
    const first = block + 1;
    const rest = Array.from({ length: count - 1 }, (_, index) => first + 1 + index);
    if ((await Promise.all([first, ...rest].map(isFree))).every(Boolean)) return [first, ...rest];
  }
}
