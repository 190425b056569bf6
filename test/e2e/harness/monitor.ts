/** A server's monitor port, as a probe and as Prometheus see it. */
import { freePorts } from "@lakehouse/testing";

export type Monitor = Awaited<ReturnType<typeof newMonitor>>;

export async function newMonitor() {
  const [port] = await freePorts(1);
  const get = (path: string) => fetch(`http://127.0.0.1:${port}${path}`);
  const metrics = async () => (await get("/metrics")).text();
  return {
    /** To start the server with. */
    variables: { LAKEHOUSE_MONITOR_PORT: String(port) },
    async probe(path: "/healthz" | "/readyz") {
      const response = await get(path);
      return { code: response.status, ...((await response.json()) as { status: string; down?: string[] }) };
    },
    metrics,
    /** The sum of a metric's samples that have these labels, or undefined if there is none. */
    async sum(name: string, labels: Record<string, string> = {}): Promise<number | undefined> {
      const pairs = Object.entries(labels).map(([label, value]) => `${label}="${value}"`);
      const lines = (await metrics())
        .split("\n")
        .filter((line) => line.startsWith(`${name}{`) && pairs.every((pair) => line.includes(pair)));
      return lines.length > 0 ? lines.reduce((sum, line) => sum + Number(line.split(" ").at(-1)), 0) : undefined;
    },
  };
}
