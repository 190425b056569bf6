/** Lets one set-up at a time change the checkout. */
import { mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { interruption, say } from "./shell.js";

/**
 * A claim counts while its process lives and keeps touching it: the pid alone may have been reused.
 * @param {string} folder
 * @param {string} pid
 */
function isLive(folder, pid) {
  try {
    return Date.now() - statSync(join(folder, pid)).mtimeMs < 60_000 && process.kill(Number(pid), 0);
  } catch (error) {
    return /** @type {NodeJS.ErrnoException} */ (error).code === "EPERM";
  }
}

/**
 * Each contender writes a claim and then looks for others, so of any two at least one sees the other and backs off.
 * Nobody removes another's claim, and so nobody can remove it by mistake.
 * @param {string} folder
 * @param {() => Promise<void>} work
 */
export async function exclusively(folder, work) {
  const mine = String(process.pid);
  const claim = () => writeFileSync(join(folder, mine), String(Date.now()));
  const withdraw = () => rmSync(join(folder, mine), { force: true });
  mkdirSync(folder, { recursive: true });
  for (let round = 0; ; round++) {
    claim();
    if (!readdirSync(folder).some((pid) => pid !== mine && isLive(folder, pid))) break;
    withdraw();
    if (round === 3) say("waiting for another set-up to finish");
    await sleep(100 + Math.random() * 400, undefined, { signal: interruption.signal });
  }
  const heartbeat = setInterval(claim, 5000);
  try {
    await work();
  } finally {
    clearInterval(heartbeat);
    withdraw();
  }
}
