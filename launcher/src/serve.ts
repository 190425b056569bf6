/** `lakehouse serve`: one service, set up by the environment alone. */

import { runUntilStopped } from "./lifetime.ts";
import { findService, services } from "./services.ts";
import { checkSettings } from "./settings.ts";

export async function runService(name: string): Promise<void> {
  const known = findService(name);
  await checkSettings(known, process.env);
  await runUntilStopped(known, process.env, async ({ log, shutdown }) => {
    const service = await services[known](process.env);
    shutdown.add(name, () => service.stop());
    return { services: [service], announce: () => log.info({ address: service.address }, `${name} is serving`) };
  });
}
