import { identitySettings } from "@lakehouse/rpc/identity";
import { serverSettings } from "@lakehouse/rpc/server";
import { count, logSettings } from "@lakehouse/runtime/settings";
import { storageSettings } from "@lakehouse/storage/settings";
import { z } from "zod";

export const settings = {
  ...serverSettings,
  ...identitySettings,
  ...storageSettings,
  ...logSettings,
  LAKEHOUSE_CATALOG_ADDRESS: z
    .string()
    .describe("Where catalog listens: `host:port`, or several with commas between them."),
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
