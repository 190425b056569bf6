/** The parent's side of an engine's process: it asks, watches, interrupts and kills. */

import { spawn } from "node:child_process";
import { getCompileCacheDir } from "node:module";
import { dirname } from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { fileURLToPath } from "node:url";
import { span } from "@lakehouse/runtime";
import { isDiskFull } from "./duckdb/errors.ts";
import { downloadedIn } from "./duckdb/http-log.ts";
import { EngineError, type EngineFailure } from "./engine-error.ts";
import { type EngineUsage, type Operations, pulseMs, type Reply, type Request } from "./protocol.ts";

export interface EngineProcess {
  /**
   * Fails with an EngineError, or with the signal's reason once the engine has stopped working on the request. The
   * caller must wait for one request to settle before sending the next.
   */
  ask<Name extends keyof Operations>(
    operation: Name,
    request: Parameters<Operations[Name]>[0],
    signal?: AbortSignal,
  ): ReturnType<Operations[Name]>;
  /** False once it has ended, or has grown or failed in a way that makes a fresh one safer. */
  readonly fit: boolean;
  /** As of its last reply. */
  readonly residentBytes: number;
  /** What its requests have taken since this was last called. */
  takeUsage(): EngineUsage & { bytesDownloaded: number };
  /** Resolves when the process is gone. */
  readonly ended: Promise<void>;
  kill(failure?: EngineFailure): void;
}

const main = fileURLToPath(new URL("./child/main.ts", import.meta.url));
/** Shared with this process, if it has one. Compiling is a third of an engine's start. */
const compileCache = getCompileCacheDir() && dirname(getCompileCacheDir() as string);
const mebibyte = 2 ** 20;
const ignoredInterruptMs = 1000;
const silenceMs = 15_000;
const noUsage: EngineUsage = { cpuMicros: 0, peakBytes: 0, bytesRead: 0 };

/** If this process dies first, the child removes `folder`. */
export function spawnEngine(config: Record<string, string>, memoryBytes: number, folder: string): EngineProcess {
  // DuckDB's memory limit doesn't cover all that it allocates, so the real bound is the check on resident size. The
  // ulimit, which also counts untouched memory, stops a process that grows too fast for that check.
  const residentLimit = 1.5 * memoryBytes + 512 * mebibyte;
  const dataLimitKiB = Math.round((2 * memoryBytes + 2048 * mebibyte + Number(config.threads) * 32 * mebibyte) / 1024);
  const child = spawn(
    "/bin/sh",
    [
      "-c",
      `ulimit -c 0; ulimit -d ${dataLimitKiB} 2>/dev/null; exec "$@"`,
      "sh",
      process.execPath,
      main,
      JSON.stringify(config),
      folder,
    ],
    // It inherits no variable, and so no credential.
    {
      env: { TZ: "UTC", NODE_COMPILE_CACHE: compileCache },
      stdio: ["ignore", "pipe", "pipe", "ipc"],
      serialization: "advanced",
    },
  );

  let death: EngineFailure | undefined;
  let worn = false;
  let residentBytes = 0;
  let used = noUsage;
  let bytesDownloaded = 0;
  let lastWords = "";
  let onReply: ((reply: Reply) => void) | undefined;

  function kill(failure: EngineFailure = { type: "Lost", message: "It was stopped." }): void {
    death ??= failure;
    child.kill("SIGKILL");
  }

  createInterface(child.stdout as Readable).on("line", (line) => {
    bytesDownloaded += downloadedIn(line);
  });
  child.stderr?.on("data", (data) => {
    lastWords = (lastWords + data).slice(-2000);
  });
  child.on("message", (reply: Reply) => {
    const { cpuMicros, peakBytes, bytesRead } = reply.usage ?? noUsage;
    used = {
      cpuMicros: used.cpuMicros + cpuMicros,
      peakBytes: Math.max(used.peakBytes, peakBytes),
      bytesRead: used.bytesRead + bytesRead,
    };
    if (reply.residentBytes > residentLimit) kill({ type: "Out of Memory", message: "It outgrew its resident size." });
    else onReply?.(reply);
  });
  const ended = new Promise<void>((resolve) => {
    const end = (cause: unknown): void => {
      const type = /bad_alloc|out of memory|allocation fail/i.test(lastWords) ? "Out of Memory" : "Lost";
      death ??= { type, message: `It ended with ${cause}. ${lastWords}` };
      onReply?.({ failure: death, residentBytes: 0 });
      resolve();
    };
    child.on("close", (code, signal) => end(signal ?? code)).on("error", end);
  });
  // A failed send means that the process is ending, which `close` reports.
  const send = (request: Request): void => void child.send(request, () => {});

  function ask(operation: keyof Operations, request: unknown, signal?: AbortSignal): Promise<unknown> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      if (death) throw new EngineError(death);
      // Counted in ticks, so that a pause of this process isn't held against the engine.
      let silent = 0;
      let interrupted = 0;
      const watch = setInterval(() => {
        // An interrupt is dropped if it comes between two stages of a query, so it is repeated.
        if (signal?.aborted) send({ interrupt: true });
        if (signal?.aborted && ++interrupted * pulseMs > ignoredInterruptMs) kill();
        if (++silent * pulseMs > silenceMs) kill({ type: "Lost", message: "It stopped answering." });
      }, pulseMs);
      onReply = (reply) => {
        silent = 0;
        if ("pulse" in reply) return;
        clearInterval(watch);
        onReply = undefined;
        ({ residentBytes } = reply);
        worn ||= residentBytes > memoryBytes + 256 * mebibyte;
        if ("result" in reply) return resolve(reply.result);
        worn ||= ["INTERNAL", "FATAL", "Out of Memory"].includes(reply.failure.type) || isDiskFull(reply.failure);
        reject(signal?.aborted ? signal.reason : new EngineError(reply.failure));
      };
      send({ operation, request });
    });
  }

  return {
    ask: ((operation, request, signal) =>
      span(`engine ${operation}`, () => ask(operation, request, signal))) as EngineProcess["ask"],
    get residentBytes() {
      return residentBytes;
    },
    get fit() {
      return !death && !worn;
    },
    takeUsage() {
      const taken = { ...used, bytesDownloaded };
      used = noUsage;
      bytesDownloaded = 0;
      return taken;
    },
    ended,
    kill,
  };
}
