import type { Feature } from "../../core/service/feature.ts";
import { secretApi } from "./handlers.ts";

export const secrets: Feature = {
  serves: [secretApi],
};
