import { randomInt } from "node:crypto";
import { createServer } from "node:net";

function isFree(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const server = createServer().once("error", () => resolve(false));
    server.listen(port, "127.0.0.1", () => server.close(() => resolve(true)));
  });
}

/** Consecutive loopback ports, below the range from which the system hands out ports by itself. */
export async function freePorts(count: number): Promise<[number, ...number[]]> {
  for (;;) {
    const first = randomInt(10_000, 32_000 - count);
    const rest = Array.from({ length: count - 1 }, (_, index) => first + 1 + index);
    if ((await Promise.all([first, ...rest].map(isFree))).every(Boolean)) return [first, ...rest];
  }
}
