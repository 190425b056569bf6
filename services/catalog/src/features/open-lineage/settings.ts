import { publicUrlSettings } from "@lakehouse/runtime";
import { z } from "zod";

export const lineageSettings = {
  ...publicUrlSettings,
  LAKEHOUSE_OPENLINEAGE_URL: z
    .url({ protocol: /^https?$/, error: "expected a URL such as http://marquez:5000/api/v1/lineage" })
    .refine((url) => !URL.parse(url)?.username, "expected no user in it: set LAKEHOUSE_OPENLINEAGE_API_KEY")
    .optional()
    .describe("Where to post OpenLineage run events, with its path. If unset, none are sent."),
  LAKEHOUSE_OPENLINEAGE_API_KEY: z
    .string()
    .regex(/^[!-~]+$/, "expected printable characters, with no space")
    .optional()
    .describe("Its bearer token. A secret."),
  LAKEHOUSE_OPENLINEAGE_NAMESPACE: z
    .string()
    .optional()
    .describe("The namespace of jobs and datasets. By default `lakehouse://` and the host of the public URL."),
};
