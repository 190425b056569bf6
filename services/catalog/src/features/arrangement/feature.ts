import type { Feature } from "../../core/service/index.ts";
import { arrangementApi } from "./handlers.ts";
import { rewriteWork } from "./rewrite-work.ts";

export const arrangement: Feature = {
  serves: [arrangementApi],
  plans: { rewrite: rewriteWork },
};
