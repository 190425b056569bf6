import { setTimeout } from "node:timers/promises";
import type { Run } from "../jobs/index.ts";

/** Asks until there is an answer. After a few seconds, the job's record says what it is waiting for. */
export async function waitFor<T>(run: Run, what: string, look: () => Promise<T | undefined>): Promise<T> {
  const patience = Date.now() + 10_000;
  for (let pauseMs = 50; ; pauseMs = Math.min(1.2 * pauseMs, 2000)) {
    const answer = await look();
    if (answer !== undefined) return answer;
    if (Date.now() > patience) await run.note(`It has had to wait for ${what}.`);
    await setTimeout(pauseMs, undefined, { signal: run.call.signal });
  }
}
