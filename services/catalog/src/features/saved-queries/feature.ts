import { SavedQueryService } from "@lakehouse/proto/lakehouse/v1/saved_queries_pb";
import { implement } from "@lakehouse/rpc";
import type { Feature } from "../../core/service/feature.ts";
import { savedQueryHandlers } from "./handlers.ts";

export const savedQueries: Feature = {
  serves: (catalog) => [implement(SavedQueryService, savedQueryHandlers(catalog), { callers: ["gateway"] })],
};
