/** The services, in the order in which they start. Each is imported only when it is started. */
import type { Bus } from "@lakehouse/events/bus";
import type { RunningService } from "@lakehouse/runtime/service";
import type { Environment } from "@lakehouse/runtime/settings";

/** What services in one process have in common. */
export interface Shared {
  bus?: Bus;
}

type Start = (environment: Environment, shared?: Shared) => Promise<RunningService>;

export const serviceNames = ["catalog", "query", "ingest", "maintenance", "gateway"] as const;

export type ServiceName = (typeof serviceNames)[number];

export const services: Record<ServiceName, Start> = {
  catalog: async (environment, shared) => (await import("@lakehouse/catalog/main")).startCatalog(environment, shared),
  query: async (environment) => (await import("@lakehouse/query/main")).startQuery(environment),
  ingest: async (environment) => (await import("@lakehouse/ingest/main")).startIngest(environment),
  maintenance: async (environment, shared) =>
    (await import("@lakehouse/maintenance/main")).startMaintenance(environment, shared),
  gateway: async (environment) => (await import("@lakehouse/gateway/main")).startGateway(environment),
};
