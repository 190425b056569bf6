import { SecretService } from "@lakehouse/proto/lakehouse/v1/secrets_pb";
import { implement } from "@lakehouse/rpc";
import type { Feature } from "../../core/service/feature.ts";
import { secretHandlers } from "./handlers.ts";

export const secrets: Feature = {
  serves: (catalog) => [implement(SecretService, secretHandlers(catalog), { callers: ["gateway"] })],
};
