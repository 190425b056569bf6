/** How each kind of endpoint is asked, and how its answer is read. Pure. */
import { z } from "zod";
import type { ModelSettings } from "./settings.ts";

export interface Turn {
  role: "user" | "assistant";
  content: string;
}

export interface Reply {
  text: string;
  /** It stopped at the limit of tokens. */
  cutShort: boolean;
}

interface Protocol {
  path: string;
  headers(key: string | undefined): Record<string, string>;
  /** The name of the field that limits a reply. */
  limitField: string;
  reply: z.ZodType<Reply>;
}

const choice = z.object({ message: z.object({ content: z.string().nullish() }), finish_reason: z.string().nullish() });

export const protocols: Record<ModelSettings["LAKEHOUSE_MODEL_API"], Protocol> = {
  openai: {
    path: "chat/completions",
    headers: (key) => ({ ...(key && { Authorization: `Bearer ${key}` }) }),
    limitField: "max_completion_tokens",
    reply: z.object({ choices: z.tuple([choice], z.unknown()) }).transform(({ choices: [first] }) => ({
      text: first.message.content ?? "",
      cutShort: first.finish_reason === "length",
    })),
  },
  anthropic: {
    path: "messages",
    headers: (key) => ({ "anthropic-version": "2023-06-01", ...(key && { "x-api-key": key }) }),
    limitField: "max_tokens",
    reply: z
      .object({ content: z.array(z.object({ text: z.string().optional() })), stop_reason: z.string().nullish() })
      .transform(({ content, stop_reason }) => ({
        text: content.map(({ text = "" }) => text).join(""),
        cutShort: stop_reason === "max_tokens",
      })),
  },
};
