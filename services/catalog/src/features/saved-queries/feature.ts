import type { Feature } from "../../core/service/feature.ts";
import { savedQueryApi } from "./handlers.ts";

export const savedQueries: Feature = {
  serves: [savedQueryApi],
};
