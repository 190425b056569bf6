/** Reads that run on Spark. */
import type { Feature } from "../../core/service/index.ts";
import { sparkWork } from "./spark-work.ts";

export const spark: Feature = {
  engines: { spark: sparkWork },
};
