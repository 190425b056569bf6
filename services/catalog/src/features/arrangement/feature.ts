import type { Feature } from "../../core/service/index.ts";
import { arrangementApi, clusteringActions } from "./handlers.ts";
import { rewriteWork } from "./rewrite-work.ts";

export const arrangement: Feature = {
  serves: [arrangementApi],
  actions: clusteringActions,
  plans: { rewrite: rewriteWork },
};
