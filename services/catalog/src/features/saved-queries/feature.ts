import type { Feature } from "../../core/service/index.ts";
import { savedQueryApi } from "./handlers.ts";

export const savedQueries: Feature = {
  serves: [savedQueryApi],
};
