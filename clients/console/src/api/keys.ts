/** Gives every request of an action an idempotency key, and the same one again while the action's outcome is unknown. */
import { isOutage } from "./errors.ts";

/** By request. Each button or form has its own. */
export type Keys = Map<string, string>;

/** A request belongs to the action that began last. */
const underWay: Keys[] = [];

/** `crypto.randomUUID` is missing from pages that are served without HTTPS. */
export const newId = (): string =>
  "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replaceAll("x", () => Math.floor(16 * Math.random()).toString(16));

/** The keys outlast only an outage or a hang-up. After any other end, the same request is a new wish. */
export async function withKeys<Output>(keys: Keys, act: () => Promise<Output>): Promise<Output> {
  underWay.push(keys);
  try {
    const output = await act();
    keys.clear();
    return output;
  } catch (error) {
    if (!isOutage(error) && (error as Error).name !== "AbortError") keys.clear();
    throw error;
  } finally {
    underWay.splice(underWay.lastIndexOf(keys), 1);
  }
}

/** Undefined for a request that is no action's. */
export function keyFor(url: string, { method, body }: RequestInit): string | undefined {
  const keys = underWay.at(-1);
  if (!keys || method === "GET") return undefined;
  const request = JSON.stringify([method, url, body instanceof File ? [body.size, body.lastModified] : body]);
  if (!keys.has(request)) keys.set(request, newId());
  return keys.get(request);
}
