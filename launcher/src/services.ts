/** The services, in the order in which they start. Each is imported only when it is started. */

import type { Bus } from "@lakehouse/events";
import { type Environment, type Mounts, type RunningService, StartupError } from "@lakehouse/runtime";

/** What services in one process have in common. */
export interface Shared {
  bus?: Bus;
  /** Served on the gateway's HTTP port. */
  mounts?: Mounts;
}

type Start = (environment: Environment, shared?: Shared) => Promise<RunningService>;

export const serviceNames = ["catalog", "query", "ingest", "maintenance", "sharing", "gateway"] as const;

export type ServiceName = (typeof serviceNames)[number];

export const services: Record<ServiceName, Start> = {
  catalog: async (environment, shared) => (await import("@lakehouse/catalog/main")).startCatalog(environment, shared),
  query: async (environment) => (await import("@lakehouse/query/main")).startQuery(environment),
  ingest: async (environment) => (await import("@lakehouse/ingest/main")).startIngest(environment),
  maintenance: async (environment, shared) =>
    (await import("@lakehouse/maintenance/main")).startMaintenance(environment, shared),
  sharing: async (environment, shared) => (await import("@lakehouse/sharing/main")).startSharing(environment, shared),
  gateway: async (environment, shared) => (await import("@lakehouse/gateway/main")).startGateway(environment, shared),
};

export function findService(name: string): ServiceName {
  const known = serviceNames.find((candidate) => candidate === name);
  if (known) return known;
  throw new StartupError(`There is no service "${name}". Choose from ${serviceNames.join(", ")}.`);
}
