import { busSettings } from "@lakehouse/events";
import { executorSettings } from "@lakehouse/executor/settings";
import { leaseSettings } from "@lakehouse/jobs";
import { callerSettings, identitySettings, serverSettings } from "@lakehouse/rpc";
import { addressOf, count, databaseSettings, logSettings, type Settings } from "@lakehouse/runtime";
import { z } from "zod";
import { backupSettings } from "./backup/settings.ts";
import { upkeepSettings } from "./upkeep/settings.ts";

export const settings = {
  ...serverSettings,
  ...callerSettings,
  ...identitySettings,
  ...executorSettings,
  ...busSettings,
  ...leaseSettings,
  ...upkeepSettings,
  ...backupSettings,
  ...logSettings,
  ...databaseSettings,
  LAKEHOUSE_CATALOG_ADDRESS: addressOf("catalog"),
  LAKEHOUSE_JOB_CONCURRENCY: count.max(64).default(2).describe("How many jobs one replica runs at once."),
  LAKEHOUSE_JOB_RETENTION_DAYS: count.max(36_500).default(30).describe("How long the record of a job is kept."),
  LAKEHOUSE_REFRESH_POLL_SECONDS: z.coerce
    .number()
    .min(0.1)
    .max(3600)
    .default(5)
    .describe("How often materialized views are looked at, for a schedule that is due or an input that has changed."),
  LAKEHOUSE_PUBLISH_POLL_SECONDS: count
    .max(3600)
    .default(2)
    .describe("The pause between looks for Delta copies that are behind, or must be withdrawn."),
  LAKEHOUSE_PUBLISH_GRACE_SECONDS: count
    .max(86_400)
    .default(300)
    .describe("How long a Delta copy outlasts its table, so that a rebuild doesn't interrupt its readers."),
  LAKEHOUSE_AUDIT_EXPORT_BUCKET: z
    .string()
    .default("")
    .describe(
      "A bucket for the audit trail's export, such as one with object lock. If unset, the default project's root.",
    ),
  LAKEHOUSE_AUDIT_EXPORT_PREFIX: z
    .string()
    .regex(/^(?!_tables\/|_system\/|_projects\/)(\w[\w.=-]*\/)+$/, "expected a folder of its own, such as _audit/")
    .default("_audit/")
    .describe("Where in it the export goes."),
  LAKEHOUSE_AUDIT_EXPORT_SECONDS: count.max(86_400).default(30).describe("How often new records are exported."),
};

export type MaintenanceSettings = Settings<typeof settings>;
