/** Clears away what an earlier run left: a server that survived it, or only its pid file. */
import { spawnSync } from "node:child_process";
import { readFile, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

/** A name for the server's command line that is unique to this data folder. Even a copy of the folder gets another. */
export async function clusterName(data: string): Promise<string> {
  const { dev, ino } = await stat(data, { bigint: true });
  return `lakehouse-${dev}-${ino}-data`;
}

async function commandLine(pid: number): Promise<string> {
  if (process.platform === "linux") return readFile(`/proc/${pid}/cmdline`, "utf8").catch(() => "");
  return spawnSync("ps", ["-ww", "-o", "command=", "-p", String(pid)], { encoding: "utf8" }).stdout;
}

/** The pid may belong to anything by now, so only a process that carries this folder's name is signalled. */
export async function stopSurvivor(data: string): Promise<void> {
  const pidFile = join(data, "postmaster.pid");
  const pid = Number.parseInt(await readFile(pidFile, "utf8").catch(() => ""), 10);
  const name = await clusterName(data);
  for (let round = 0; pid > 0 && (await commandLine(pid)).includes(name); round++) {
    try {
      // Ask for a clean stop, and after ten seconds for an immediate one. Neither loses a commit.
      process.kill(pid, round < 100 ? "SIGINT" : "SIGQUIT");
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ESRCH") throw error;
    }
    await sleep(100);
  }
  // Postgres would mistake a reused pid for a running server. Its shared memory check still stops a real second one.
  await rm(pidFile, { force: true });
}
