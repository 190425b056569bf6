import { count, type Settings, withRule } from "@lakehouse/runtime";
import { z } from "zod";

export const modelSettings = {
  LAKEHOUSE_MODEL_URL: withRule(
    z
      .url({ protocol: /^https?$/, error: "expected a URL such as http://127.0.0.1:8080/v1" })
      .refine((url) => !URL.parse(url)?.username, "expected no user in it: set LAKEHOUSE_MODEL_API_KEY")
      .optional()
      .describe("The base URL of a language model's API, with its `/v1`. If unset, questions are turned off."),
    (given) =>
      given.LAKEHOUSE_MODEL_URL && !given.LAKEHOUSE_MODEL_NAME
        ? "LAKEHOUSE_MODEL_URL needs LAKEHOUSE_MODEL_NAME"
        : undefined,
  ),
  LAKEHOUSE_MODEL_API: z.enum(["openai", "anthropic"]).default("openai").describe("The protocol that it speaks."),
  LAKEHOUSE_MODEL_NAME: z.string().optional().describe("The model, as that API names it."),
  LAKEHOUSE_MODEL_API_KEY: z
    .string()
    .regex(/^[!-~]+$/, "expected printable characters, with no space")
    .optional()
    .describe("Its API key. A secret."),
  LAKEHOUSE_MODEL_TIMEOUT_SECONDS: count.max(300).default(60).describe("How long each reply of the model may take."),
  LAKEHOUSE_MODEL_MAX_TOKENS: count.default(4096).describe("The longest reply, with any reasoning before it."),
  LAKEHOUSE_MODEL_TEMPERATURE: z.coerce
    .number()
    .min(0)
    .max(2)
    .optional()
    .describe("0 makes drafts steadier. If unset, none is sent, since some models refuse it."),
  LAKEHOUSE_MODEL_TABLES: count.max(100).default(8).describe("The most tables that the model is told of."),
};

export type ModelSettings = Settings<typeof modelSettings>;
