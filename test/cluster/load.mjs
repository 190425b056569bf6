/**
 * Runs in a pod, so that it meets the Service as users do. It reads, writes and runs slow statements, and never tries
 * one again. On SIGTERM it prints what it saw.
 */
import { setTimeout as sleep } from "node:timers/promises";

const [url, table] = process.argv.slice(1);
const token = process.env.LAKEHOUSE_TOKEN;
const stop = new AbortController();
process.on("SIGTERM", () => stop.abort());
const seen = { reads: 0, writes: 0, slow: 0, cutOff: 0, failures: [] };

async function keepSending(kind, sql, pauseMs) {
  while (!stop.signal.aborted) {
    const sent = performance.now();
    try {
      const response = await fetch(`${url}/v1/statements`, {
        method: "POST",
        headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
        body: JSON.stringify({ sql: sql(), useCache: false }),
      });
      const { error, retries } = await response.json();
      if (error) throw new Error(`${error.reason}: ${error.message}`);
      seen[kind]++;
      if (kind === "slow" && retries > 0) seen.cutOff++;
    } catch (error) {
      seen.failures.push(
        `${new Date().toISOString()} ${kind}, after ${Math.round(performance.now() - sent)} ms: ${error.cause ?? error}`,
      );
    }
    await sleep(pauseMs);
  }
}

await Promise.all([
  keepSending("reads", () => `SELECT count(*) FROM ${table}`, 100),
  keepSending("reads", () => "SELECT 1", 50),
  keepSending("writes", () => `INSERT INTO ${table} VALUES (${seen.writes})`, 250),
  keepSending("slow", () => "SELECT max(md5(i::VARCHAR)) FROM range(8000000) t(i)", 0),
]);
console.log(JSON.stringify(seen));
