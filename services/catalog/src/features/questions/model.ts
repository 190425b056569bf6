/** Calls the language model. The endpoint's error text can quote the API key, so it never reaches the caller. */
import { LakehouseError } from "@lakehouse/runtime/errors";
import { protocols, type Reply, type Turn } from "./protocols.ts";
import type { ModelSettings } from "./settings.ts";

export interface Model {
  name: string;
  reply(turns: Turn[], signal: AbortSignal): Promise<Reply>;
}

const maxAnswerBytes = 2 ** 20;

export function openModel(settings: ModelSettings): Model {
  const { LAKEHOUSE_MODEL_URL: base, LAKEHOUSE_MODEL_NAME: name, LAKEHOUSE_MODEL_API_KEY: key } = settings;
  const seconds = settings.LAKEHOUSE_MODEL_TIMEOUT_SECONDS;
  if (!base || !name) {
    throw new LakehouseError("MODEL_NOT_CONFIGURED", "This lake has no language model, so it can't take questions.", {
      hint: "Start it with LAKEHOUSE_MODEL_URL, LAKEHOUSE_MODEL_NAME and, if needed, LAKEHOUSE_MODEL_API_KEY. See docs/questions.md.",
    });
  }
  const protocol = protocols[settings.LAKEHOUSE_MODEL_API];
  const url = new URL(base);
  url.pathname = `${url.pathname.replace(/\/+$/, "")}/${protocol.path}`;

  async function exchange(messages: Turn[], signal: AbortSignal): Promise<Reply> {
    const response = await fetch(url, {
      method: "POST",
      headers: { "Content-Type": "application/json", ...protocol.headers(key) },
      body: JSON.stringify({
        model: name,
        messages,
        temperature: settings.LAKEHOUSE_MODEL_TEMPERATURE,
        [protocol.limitField]: settings.LAKEHOUSE_MODEL_MAX_TOKENS,
      }),
      // Following a redirect would send the key and the tables' names to another host.
      redirect: "manual",
      signal,
    });
    const text = await beginningOf(response);
    const cause = new Error(`HTTP ${response.status}: ${(key ? text.replaceAll(key, "…") : text).slice(0, 500)}`);
    if (!response.ok) throw refusalOf(response).with({ cause });
    try {
      return protocol.reply.parse(JSON.parse(text));
    } catch {
      const hint = "Check LAKEHOUSE_MODEL_URL and LAKEHOUSE_MODEL_API.";
      throw new LakehouseError("MODEL_FAILED", "The model's endpoint answered with something other than a reply.", {
        hint,
        cause,
      });
    }
  }

  return {
    name,
    reply(turns, signal) {
      const timeUp = AbortSignal.timeout(seconds * 1000);
      return exchange(turns, AbortSignal.any([signal, timeUp])).catch((cause) => {
        signal.throwIfAborted();
        if (cause instanceof LakehouseError) throw cause;
        if (timeUp.aborted) {
          throw new LakehouseError("MODEL_TIME_LIMIT", `The model did not answer within ${seconds} s.`, {
            hint: "Ask again. A slow model needs a higher LAKEHOUSE_MODEL_TIMEOUT_SECONDS.",
          });
        }
        const hint = "Check that it is running, and LAKEHOUSE_MODEL_URL.";
        throw new LakehouseError("MODEL_FAILED", "The model's endpoint can't be reached.", { hint, cause });
      });
    },
  };
}

async function beginningOf({ body }: Response): Promise<string> {
  const parts: Uint8Array[] = [];
  let size = 0;
  for await (const part of body ?? []) {
    parts.push(part);
    size += part.length;
    if (size > maxAnswerBytes) break;
  }
  return Buffer.concat(parts).toString();
}

function refusalOf({ status, headers }: Response): LakehouseError {
  if (status === 429) {
    const wait = /^\d{1,6}$/.exec(headers.get("retry-after") ?? "");
    return new LakehouseError("MODEL_RATE_LIMITED", "The model's rate limit or quota has been reached.", {
      hint: wait ? `Ask again in ${wait[0]} s.` : "Ask again in a while.",
    });
  }
  const failed = (what: string, hint: string) =>
    new LakehouseError("MODEL_FAILED", `The model's endpoint ${what} (HTTP ${status}).`, { hint });
  if (status === 401 || status === 403) return failed("refused the lake's key", "Check LAKEHOUSE_MODEL_API_KEY.");
  if (status >= 500) return failed("failed or is overloaded", "Ask again in a while.");
  return failed(
    "refused the request",
    "Check the LAKEHOUSE_MODEL_* settings. The lake's log has the endpoint's reason.",
  );
}
