/** gRPC's health protocol. A server is serving from when it listens until it starts to stop. */
import { once } from "node:events";
import type { DescService } from "@bufbuild/protobuf";
import { Health, HealthCheckResponse_ServingStatus as Status } from "@lakehouse/proto/grpc/health/v1/health_pb";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { type Implementation, implement } from "./handlers.ts";

export function health(services: DescService[], stopping: AbortSignal): Implementation {
  const known = new Set(["", ...services.map(({ typeName }) => typeName)]);
  const statusOf = (service: string) => {
    if (!known.has(service)) return Status.SERVICE_UNKNOWN;
    return stopping.aborted ? Status.NOT_SERVING : Status.SERVING;
  };
  return implement(Health, {
    check({ service }) {
      if (!known.has(service)) throw new LakehouseError("NOT_FOUND", "This server has no such service.");
      return { status: statusOf(service) };
    },
    async *watch({ service }, { signal }) {
      yield { status: statusOf(service) };
      if (!stopping.aborted) await once(stopping, "abort", { signal });
      yield { status: statusOf(service) };
    },
  });
}
