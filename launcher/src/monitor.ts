/** A process's liveness, readiness and metrics, on a port of their own. */
import type { ServerResponse } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import type { Check, Log, RunningService } from "@lakehouse/runtime";
import { gauge, printMetrics, repeat, startHttpServer } from "@lakehouse/runtime";

export interface Monitor {
  /** Resolves once its parts have had their first check. */
  serving(services: RunningService[]): Promise<void>;
  leaving(): void;
  stop(): Promise<void>;
}

interface Part {
  name: string;
  needed: boolean;
  up: boolean;
}

const checkEveryMs = { needed: 2000, used: 5000 };
/** Generous, because a check shares the service's connections, and a busy service must not be reported as down. */
const checkForMs = 10_000;

const partsUp = gauge("lakehouse_dependency_up", "Whether this replica reaches a part that it works with.");
gauge("process_resident_memory_bytes", "The service's memory, without its engines'.").follow(() => [
  { value: process.memoryUsage.rss() },
]);
gauge("process_start_time_seconds", "When the process started.").follow(() => [
  { value: Math.round(performance.timeOrigin / 1000) },
]);

/** Parts are checked in the background, so a probe is answered at once however they fail. */
export async function startMonitor(component: string, host: string, port: number, log: Log): Promise<Monitor> {
  let phase: "starting" | "serving" | "stopping" = "starting";
  const parts: Part[] = [];
  const stops: (() => unknown)[] = [];
  const stopped = new AbortController();

  async function watch(name: string, check: Check, needed: boolean): Promise<void> {
    const part = { name, needed, up: true };
    parts.push(part);
    async function look(): Promise<void> {
      const done = new AbortController();
      const late = sleep(checkForMs, new Error("no answer"), {
        signal: AbortSignal.any([done.signal, stopped.signal]),
      });
      const outcome = Promise.try(check).then(() => undefined);
      const err = await Promise.race([outcome, late]).catch((error) => error);
      done.abort();
      if (stopped.signal.aborted) return;
      if (err && part.up) log.warn({ err, part: name }, `can't reach ${name}`);
      if (!err && !part.up) log.info({ part: name }, `reaches ${name} again`);
      part.up = !err;
    }
    stops.push(repeat(`check ${name}`, checkEveryMs[needed ? "needed" : "used"], log, look));
    await (needed ? look() : void look());
  }

  const downParts = (): Part[] => parts.filter(({ up }) => !up);
  const namesOf = (some: Part[]): string[] => [...new Set(some.map(({ name }) => name))];

  async function answer(path: string | undefined, response: ServerResponse): Promise<void> {
    const send = (status: number, body: object) =>
      void response.writeHead(status, { "Content-Type": "application/json" }).end(JSON.stringify(body));
    if (path === "/healthz") return send(200, { status: "ok" });
    if (path === "/readyz") {
      const down = downParts();
      if (phase !== "serving") return send(503, { status: phase });
      if (down.some(({ needed }) => needed)) return send(503, { status: "unavailable", down: namesOf(down) });
      return send(200, { status: down.length > 0 ? "degraded" : "ok", down: namesOf(down) });
    }
    if (path !== "/metrics") return send(404, { paths: ["/healthz", "/readyz", "/metrics"] });
    const text = await printMetrics({ component });
    response.writeHead(200, { "Content-Type": "text/plain; version=0.0.4; charset=utf-8" }).end(text);
  }

  const server = await startHttpServer((request, response) => answer(request.url?.split("?")[0], response), {
    LAKEHOUSE_HOST: host,
    LAKEHOUSE_DRAIN_SECONDS: 1,
    port,
  });
  const forget = partsUp.follow(() => {
    const down = namesOf(downParts());
    return namesOf(parts).map((part) => ({ labels: { part }, value: Number(!down.includes(part)) }));
  });

  function leaving(): void {
    phase = "stopping";
    stopped.abort();
  }

  return {
    async serving(services) {
      const watches = services.flatMap(({ needs = {}, uses = {} }) => [
        ...Object.entries(needs).map(([name, check]) => watch(name, check, true)),
        ...Object.entries(uses).map(([name, check]) => watch(name, check, false)),
      ]);
      await Promise.all(watches);
      if (phase === "starting") phase = "serving";
    },
    leaving,
    async stop() {
      leaving();
      forget();
      await Promise.all([server.stop(), ...stops.map((stop) => stop())]);
    },
  };
}
