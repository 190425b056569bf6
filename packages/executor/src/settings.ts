import { engineSettings } from "@lakehouse/engine/settings";
import { sealSettings } from "@lakehouse/plans/seal";
import { count, postgresUrl, type Settings } from "@lakehouse/runtime/settings";
import { storageSettings } from "@lakehouse/storage/settings";
import { z } from "zod";

export const executorSettings = {
  ...engineSettings,
  ...storageSettings,
  ...sealSettings,
  LAKEHOUSE_DUCKLAKE_URL: postgresUrl.describe("DuckLake's database, as its owner, who needs CREATEROLE. A secret."),
  LAKEHOUSE_DUCKLAKE_READ_ROLE: z
    .string()
    .optional()
    .describe("The role with which catalog reads DuckLake's database, to be granted that."),
  LAKEHOUSE_ENGINES: count
    .default(4)
    .describe("How many statements one replica runs at once, each on an engine of its own."),
  LAKEHOUSE_QUEUE_LENGTH: count.default(256).describe("How many more may wait on one replica."),
};

export type ExecutorSettings = Settings<typeof executorSettings>;
