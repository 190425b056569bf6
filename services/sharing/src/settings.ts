import { busSettings } from "@lakehouse/events";
import { leaseSettings } from "@lakehouse/jobs";
import { callerSettings, identitySettings, serverSettings } from "@lakehouse/rpc";
import {
  addressOf,
  byteSize,
  count,
  databaseSettings,
  logSettings,
  port,
  type Settings,
  sharingUrlSettings,
} from "@lakehouse/runtime";
import { storageSettings } from "@lakehouse/storage";
import { z } from "zod";

export const settings = {
  ...logSettings,
  ...serverSettings,
  ...callerSettings,
  ...identitySettings,
  ...storageSettings,
  ...busSettings,
  ...leaseSettings,
  ...sharingUrlSettings,
  LAKEHOUSE_HTTP_PORT: port.default(7303).describe("The port for recipients. With 0, any free one."),
  ...databaseSettings,
  LAKEHOUSE_CATALOG_ADDRESS: addressOf("catalog"),
  LAKEHOUSE_QUERY_ADDRESS: addressOf("query"),
  LAKEHOUSE_S3_PUBLIC_ENDPOINT: z
    .url({ protocol: /^https?$/, error: "expected a URL such as https://s3.example.com" })
    .optional()
    .describe("Where recipients reach the store. Links are signed for it. If unset, LAKEHOUSE_S3_ENDPOINT."),
  SHARE_URL_EXPIRY_SECONDS: count
    .max(7 * 86_400)
    .default(3600)
    .describe("How long a link to a file lasts. Spark needs more than 900."),
  LAKEHOUSE_SHARE_LINKS: z
    .enum(["storage", "service"])
    .default("storage")
    .describe("Who serves the files: the store, by presigned links, or this service. On local storage, this service."),
  LAKEHOUSE_SHARE_FILE_BYTES: byteSize.prefault("64MiB").describe("The size at which an export begins another file."),
  LAKEHOUSE_SHARE_REQUESTS_PER_MINUTE: count
    .max(10_000_000)
    .default(600)
    .describe("For each recipient, over all replicas. Downloads from this service may be twenty times as many."),
  LAKEHOUSE_SHARE_IDLE_SECONDS: count
    .max(366 * 86_400)
    .default(8 * 86_400)
    .describe("How long after its last read a table's export is kept, and the next one written ahead of time."),
};

export type SharingSettings = Settings<typeof settings>;
