/** How every service starts. */
import type { Environment, Log, logSettings, RunningService, Settings, Shutdown } from "@lakehouse/runtime";
import { createLog, createShutdown, readSettings } from "@lakehouse/runtime";
import { createIdentity, type Identity, type identitySettings } from "./identity.ts";

type CommonSettings = typeof logSettings & typeof identitySettings;
type Started = Omit<RunningService, "stop"> & Partial<Pick<RunningService, "stop">>;

/** Starts a service's parts, and its server last. If any of it fails, what has already started is stopped. */
export async function startService<Shape extends CommonSettings, Server extends Started>(
  name: string,
  shape: Shape,
  environment: Environment,
  start: (given: { settings: Settings<Shape>; log: Log; identity: Identity; shutdown: Shutdown }) => Promise<Server>,
): Promise<Server & RunningService> {
  const settings = readSettings(shape, environment) as Settings<Shape> & Settings<CommonSettings>;
  const log = createLog(name, settings.LAKEHOUSE_LOG_LEVEL);
  const identity = createIdentity(name, settings);
  const shutdown = createShutdown(log);
  try {
    const server = await start({ settings, log, identity, shutdown });
    if (server.stop) shutdown.add("the server", server.stop);
    return { ...server, stop: shutdown.run };
  } catch (error) {
    await shutdown.run();
    throw error;
  }
}
