import { scratchSettings } from "@lakehouse/engine/settings";
import { busSettings } from "@lakehouse/events";
import { sealSettings } from "@lakehouse/plans";
import { identitySettings, serverSettings } from "@lakehouse/rpc";
import {
  byteSize,
  count,
  databaseSettings,
  keyring,
  logSettings,
  postgresUrl,
  type Settings,
} from "@lakehouse/runtime";
import { z } from "zod";

const groupName = z.string().toLowerCase().optional();

export const coreSettings = {
  ...serverSettings,
  ...identitySettings,
  ...sealSettings,
  ...scratchSettings,
  ...busSettings,
  ...logSettings,
  ...databaseSettings,
  LAKEHOUSE_DUCKLAKE_READ_URL: postgresUrl.describe("DuckLake's database, as a role that only reads. A secret."),
  LAKEHOUSE_SECRET_KEYS: keyring.describe(
    "Keys that encrypt stored secrets, from `lakehouse keys`. The first encrypts, and any decrypts. A secret.",
  ),
  LAKEHOUSE_BOOTSTRAP_ADMIN: z.string().default("admin@localhost").describe("The first administrator's email."),
  LAKEHOUSE_BOOTSTRAP_TOKEN: z
    .string()
    .regex(/^[!-~]{32,}$/, "expected at least 32 random characters, with no space")
    .optional()
    .describe("A token for that administrator. It takes effect once, when a catalog first starts with it. A secret."),
  LAKEHOUSE_ADMINISTRATOR_GROUP: groupName.describe("A group whose members are administrators."),
  LAKEHOUSE_AUDITOR_GROUP: groupName.describe("A group whose members are auditors."),
  LAKEHOUSE_TOKENS_FOR_OTHERS: z
    .stringbool()
    .default(true)
    .describe("Whether administrators may make tokens for other people. They always may for service accounts."),
  LAKEHOUSE_AUDIT_RETENTION_DAYS: count
    .max(36_500)
    .default(400)
    .describe("How long the audit trail is kept in the database. A record that hasn't been exported stays."),
  LAKEHOUSE_TIME_LIMIT_SECONDS: count
    .max(7 * 86_400)
    .default(900)
    .describe("How long a statement may wait and run."),
  LAKEHOUSE_SYSTEM_VIEW_LIMIT: byteSize
    .refine((size) => size <= 64 * 2 ** 20, "expected at most 64MiB")
    .prefault("48MiB")
    .describe("The most that one statement may read of system views, compressed. At most 64MiB."),
  LAKEHOUSE_TRANSACTION_SECONDS: count
    .max(86_400)
    .default(3600)
    .describe(
      "How long a transaction may go on after its first write. Other writers of its tables wait that long at most.",
    ),
};

export type CatalogSettings = Settings<typeof coreSettings>;
