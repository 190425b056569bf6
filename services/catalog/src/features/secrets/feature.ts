import type { Feature } from "../../core/service/index.ts";
import { secretApi } from "./handlers.ts";

export const secrets: Feature = {
  serves: [secretApi],
};
