import { ErasingService, ErasureTaskService } from "@lakehouse/proto/lakehouse/internal/v1/erasing_pb";
import { implement } from "@lakehouse/rpc";
import type { Feature } from "../../core/service/feature.ts";
import { erasingHandlers } from "./handlers.ts";
import { erasureTaskHandlers } from "./tasks.ts";
import { erasureWork } from "./work.ts";

export const erasure: Feature = {
  serves: (catalog) => [
    implement(ErasingService, erasingHandlers(catalog), { callers: ["maintenance"] }),
    implement(ErasureTaskService, erasureTaskHandlers(catalog), { callers: ["ingest"] }),
  ],
  plans: { erasure: erasureWork },
  encrypted: [{ table: "catalog.erasures", key: "id", column: "sealed", name: "'erasure ' || id" }],
};
