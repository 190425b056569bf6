/** Reads that run on Spark. */
import type { Feature } from "../../core/service/feature.ts";
import { sparkWork } from "./spark-work.ts";

export const spark: Feature = {
  engines: { spark: sparkWork },
};
