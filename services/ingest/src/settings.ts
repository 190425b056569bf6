import { engineSettings } from "@lakehouse/engine/settings";
import { identitySettings } from "@lakehouse/rpc/identity";
import { serverSettings } from "@lakehouse/rpc/server";
import { byteSize, count, logSettings, type Settings } from "@lakehouse/runtime/settings";
import { storageSettings } from "@lakehouse/storage/settings";
import { z } from "zod";

const addressOf = (service: string) =>
  z.string().describe(`Where ${service} listens: \`host:port\`, or several with commas between them.`);

export const settings = {
  ...logSettings,
  ...serverSettings,
  ...identitySettings,
  ...storageSettings,
  ...engineSettings,
  LAKEHOUSE_CATALOG_ADDRESS: addressOf("catalog"),
  LAKEHOUSE_QUERY_ADDRESS: addressOf("query"),
  LAKEHOUSE_IMPORT_SIZE_LIMIT: byteSize.prefault("10GB").describe("The largest file that can be imported, as sent."),
  LAKEHOUSE_IMPORT_UNPACKED_LIMIT: byteSize.prefault("20GB").describe("The most that a gzipped file may unpack to."),
  LAKEHOUSE_IMPORT_WORKBOOK_LIMIT: byteSize
    .refine((bytes) => bytes <= 500e6, "expected at most 500MB")
    .prefault("500MB")
    .describe("The most that one sheet of a workbook may unpack to. A sheet is read in memory."),
  LAKEHOUSE_IMPORT_CONCURRENCY: count
    .default(2)
    .describe("How many files are read at once, each by an engine. Four times as many may be on their way in."),
};

export type IngestSettings = Settings<typeof settings>;
