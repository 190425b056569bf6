import type { Feature } from "../../core/service/index.ts";
import { erasingApi } from "./handlers.ts";
import { erasureTaskApi } from "./tasks.ts";
import { erasureWork } from "./work.ts";

export const erasure: Feature = {
  serves: [erasingApi, erasureTaskApi],
  plans: { erasure: erasureWork },
  encrypted: [{ table: "catalog.erasures", key: "id", column: "sealed", name: "'erasure ' || id" }],
};
