/** Memory, as Linux counts it. */
import { readdirSync, readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import type { Row } from "./measure.ts";
import type { Stage } from "./stage.ts";

function read(pid: number | string, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "utf8");
  } catch {
    // It has just ended.
    return "";
  }
}

const bytes = (text: string, field: string): number =>
  1024 * Number(new RegExp(`^${field}:\\s+(\\d+)`, "m").exec(text)?.[1] ?? 0);

export function residentBytes(pid: number): number {
  return bytes(read(pid, "status"), "VmRSS");
}

function descendants(pid: number): number[] {
  const children = readdirSync("/proc").filter(
    (name) => /^\d+$/.test(name) && read(name, "status").includes(`\nPPid:\t${pid}\n`),
  );
  return children.flatMap((child) => [Number(child), ...descendants(Number(child))]);
}

/** Everything that this process started but the S3 server: the services, their engines, and Postgres. */
export async function* idleMemory(_: Stage): AsyncIterable<Row> {
  await setTimeout(65_000);
  const lake = descendants(process.pid).filter((pid) => read(pid, "comm").trim() !== "weed");
  const total = lake.reduce((sum, pid) => sum + bytes(read(pid, "smaps_rollup"), "Pss"), 0);
  yield { work: "Idle for a minute afterwards, with Postgres", unit: "MB", ours: [total / 1e6], atMost: 1000 };
}
