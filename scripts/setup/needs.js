/** How a need is met: by what is there, else by the first of its sources that works. */
import { join } from "node:path";
import { exclusively } from "./lock.js";
import { interruption, say, tools } from "./shell.js";

/**
 * @typedef {object} Source
 * @property {string} [name] Where it fetches from. A source that fetches nothing has no name.
 * @property {() => boolean} available
 * @property {() => Promise<void>} install
 *
 * @typedef {object} Need
 * @property {string} name
 * @property {() => boolean} met Changes nothing, since it is also asked without the lock.
 * @property {Source[]} sources
 * @property {string} advice The one line for a user whom no source could help.
 */

/** @param {Iterable<Need> | AsyncIterable<Need>} needs */
export async function meetAll(needs) {
  for await (const need of needs) {
    if (!need.met()) await exclusively(join(tools, "lock"), () => meet(need));
  }
}

/** @param {Need} need */
export async function meet({ name, met, sources, advice }) {
  if (met()) return;
  /** @type {string[]} */
  const failures = [];
  for (const source of sources) {
    if (!source.available()) continue;
    if (source.name) say(`getting ${name} from ${source.name}`);
    try {
      await source.install();
      if (met()) return;
    } catch (error) {
      interruption.signal.throwIfAborted();
      failures.push(`${source.name}: ${/** @type {Error} */ (error).message}`);
    }
  }
  for (const failure of failures) say(failure);
  throw new Error(advice);
}
