import { once } from "node:events";
import type { ServerResponse } from "node:http";
import { readSettings } from "@lakehouse/runtime";
import { type Line, startScriptedModel } from "@lakehouse/testing";
import { afterAll, expect, test } from "vitest";
import { openModel } from "./model.ts";
import { modelSettings } from "./settings.ts";

const endpoint = await startScriptedModel();
afterAll(endpoint.stop);

const messages = [{ role: "user" as const, content: "?" }];
const key = "sk-secret";

function ask(line: Line, variables = {}, signal = new AbortController().signal) {
  endpoint.script(line);
  const environment = { ...endpoint.environment, LAKEHOUSE_MODEL_API_KEY: key, ...variables };
  return openModel(readSettings(modelSettings, environment)).reply(messages, signal);
}

const answer =
  (status: number, body: unknown, headers = {}): Line =>
  (response) =>
    response.writeHead(status, headers).end(JSON.stringify(body));

test("an OpenAI-compatible endpoint is asked in its way", async () => {
  const cut = answer(200, { choices: [{ message: { content: null }, finish_reason: "length" }] });
  const variables = { LAKEHOUSE_MODEL_URL: `${endpoint.environment.LAKEHOUSE_MODEL_URL}/?api-version=1` };
  expect(await ask(cut, variables)).toEqual({ text: "", cutShort: true });
  const [request] = endpoint.requests;
  expect(request).toMatchObject({
    path: "/v1/chat/completions?api-version=1",
    headers: { authorization: `Bearer ${key}` },
  });
  expect(request?.body).toEqual({ model: "scripted", messages, max_completion_tokens: 4096 });
});

test("Anthropic's is asked in its way, and its thinking is left out", async () => {
  const content = [
    { type: "thinking", thinking: "Hm." },
    { type: "text", text: "SELECT 1" },
  ];
  const variables = { LAKEHOUSE_MODEL_API: "anthropic", LAKEHOUSE_MODEL_TEMPERATURE: "0" };
  expect(await ask(answer(200, { content, stop_reason: "end_turn" }), variables)).toEqual({
    text: "SELECT 1",
    cutShort: false,
  });
  const [request] = endpoint.requests;
  expect(request).toMatchObject({
    path: "/v1/messages",
    headers: { "x-api-key": key, "anthropic-version": "2023-06-01" },
  });
  expect(request?.body).toEqual({ model: "scripted", messages, max_tokens: 4096, temperature: 0 });
});

test.each<[string, Line, string, string]>([
  ["a rate limit", answer(429, {}, { "Retry-After": "7" }), "MODEL_RATE_LIMITED", "Ask again in 7 s."],
  ["a wrong key", answer(401, { error: `${key} is wrong` }), "MODEL_FAILED", "LAKEHOUSE_MODEL_API_KEY"],
  ["an overload", answer(529, {}), "MODEL_FAILED", "Ask again"],
  ["a redirect", answer(307, {}, { Location: "/elsewhere" }), "MODEL_FAILED", "settings"],
  ["a web page", (response) => response.end("<html>"), "MODEL_FAILED", "LAKEHOUSE_MODEL_API"],
  ["no choice", answer(200, { choices: [] }), "MODEL_FAILED", "LAKEHOUSE_MODEL_API"],
  ["an answer without end", (response) => response.write(" ".repeat(2 ** 21)), "MODEL_FAILED", "LAKEHOUSE_MODEL_API"],
  ["a broken connection", (response) => response.destroy(), "MODEL_FAILED", "is running"],
])("%s is told clearly, once, and without the key", async (_, line, reason, hint) => {
  const error = await ask(line).catch((thrown) => thrown);
  expect(error).toMatchObject({ reason, hint: expect.stringContaining(hint) });
  expect(`${error.message} ${error.cause}`).not.toContain(key);
  expect(endpoint.requests).toHaveLength(1);
});

test("an answer that stalls meets the time limit", async () => {
  const stalled = ask((response) => response.write("{"), { LAKEHOUSE_MODEL_TIMEOUT_SECONDS: "1" });
  await expect(stalled).rejects.toMatchObject({ reason: "MODEL_TIME_LIMIT" });
});

test("a caller who hangs up hangs up on the model", async () => {
  const [caller, asked] = [new AbortController(), Promise.withResolvers<ServerResponse>()];
  const reply = ask(asked.resolve, {}, caller.signal);
  const closed = once(await asked.promise, "close");
  caller.abort();
  await expect(reply).rejects.toMatchObject({ name: "AbortError" });
  await closed;
});

test("with no model, it says how to set one", () => {
  expect(() => ask("", { LAKEHOUSE_MODEL_URL: "" })).toThrow(
    expect.objectContaining({ reason: "MODEL_NOT_CONFIGURED", hint: expect.stringContaining("LAKEHOUSE_MODEL_URL") }),
  );
  expect(() => ask("", { LAKEHOUSE_MODEL_NAME: "" })).toThrow("needs LAKEHOUSE_MODEL_NAME");
});
