/** The life of a server process: start, wait for a signal, stop. */

import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import {
  createLog,
  createShutdown,
  type Environment,
  type Log,
  logSettings,
  processSettings,
  type RunningService,
  readSettings,
  type Shutdown,
} from "@lakehouse/runtime";
import { exportTraces } from "@lakehouse/runtime/otlp";
import { startMonitor } from "./monitor.ts";

export interface Lifetime {
  log: Log;
  /** Add each part to this as it starts. It runs even if the start fails halfway. */
  shutdown: Shutdown;
  /** Aborts when it is time to stop. */
  stopping: AbortSignal;
  /** Stops everything, and ends the run with this error, unless it is stopping already. */
  fail(error: Error): void;
}

const signals = ["SIGINT", "SIGTERM"] as const;

/** One Ctrl-C arrives twice under npm: from the terminal, and passed on. */
const echoTime = 1000;

/** Resolves after a clean stop on SIGTERM or SIGINT. A later, second signal ends the process at once. */
export async function runUntilStopped(
  component: string,
  environment: Environment,
  start: (lifetime: Lifetime) => Promise<{ services: RunningService[]; announce(): void } | undefined>,
): Promise<void> {
  const settings = readSettings({ ...logSettings, ...processSettings }, environment);
  const { LAKEHOUSE_HOST: host, LAKEHOUSE_MONITOR_PORT: port } = settings;
  const log = createLog(component, settings.LAKEHOUSE_LOG_LEVEL);
  const shutdown = createShutdown(log);
  const stop = new AbortController();
  let firstSignal: number | undefined;
  function onSignal(): void {
    firstSignal ??= performance.now();
    if (performance.now() - firstSignal > echoTime) process.exit(1);
    stop.abort("signal");
  }

  for (const signal of signals) process.on(signal, onSignal);
  try {
    const monitor = port === undefined ? undefined : await startMonitor(component, host, port, log);
    shutdown.add("the monitor", () => monitor?.stop());
    shutdown.add("the export of traces", await exportTraces(`lakehouse-${component}`, settings, log));
    const started = await start({ log, shutdown, stopping: stop.signal, fail: (error) => stop.abort(error) });
    await monitor?.serving(started?.services ?? []);
    started?.announce();
    if (!stop.signal.aborted) await once(stop.signal, "abort");
    monitor?.leaving();
    for (const service of started?.services ?? []) service.leave?.();
    if (stop.signal.reason !== "signal") throw stop.signal.reason;
    await sleep(settings.LAKEHOUSE_STOP_DELAY_SECONDS * 1000);
  } finally {
    await shutdown.run();
    for (const signal of signals) process.off(signal, onSignal);
  }
}
