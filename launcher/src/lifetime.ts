/** The life of a server process: start, wait for a signal, stop. */
import { once } from "node:events";
import { createLog, type Log } from "@lakehouse/runtime/log";
import { createShutdown, type Shutdown } from "@lakehouse/runtime/service";
import { type Environment, logSettings, readSettings } from "@lakehouse/runtime/settings";

export interface Lifetime {
  log: Log;
  /** Takes what has been started. It runs even if the start fails halfway. */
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
  environment: Environment,
  start: (lifetime: Lifetime) => Promise<void>,
): Promise<void> {
  const log = createLog("launcher", readSettings(logSettings, environment).LAKEHOUSE_LOG_LEVEL);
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
    await start({ log, shutdown, stopping: stop.signal, fail: (error) => stop.abort(error) });
    if (!stop.signal.aborted) await once(stop.signal, "abort");
    if (stop.signal.reason !== "signal") throw stop.signal.reason;
  } finally {
    await shutdown.run();
    for (const signal of signals) process.off(signal, onSignal);
  }
}
