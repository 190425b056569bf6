import { count, type Settings } from "@lakehouse/runtime";
import { z } from "zod";

export const sparkSettings = {
  LAKEHOUSE_SPARK_URL: z
    .url({ protocol: /^https?$/, error: "expected a URL such as http://spark-connect:15002" })
    .optional()
    .describe('The Spark Connect server for `engine: "spark"`, with `https` for TLS. If unset, those statements fail.'),
  LAKEHOUSE_SPARK_TOKEN: z
    .string()
    .regex(/^[!-~]+$/, "expected visible ASCII characters")
    .optional()
    .describe("That server's `spark.connect.authenticate.token`. A secret."),
  LAKEHOUSE_SPARK_CONCURRENCY: count.default(4).describe("How many statements one replica has on Spark at once."),
};

export type SparkSettings = Settings<typeof sparkSettings>;
