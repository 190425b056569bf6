/** Sends a route's request, and turns every way in which that can fail into a LakehouseClientError. */

import type { JsonObject } from "@bufbuild/protobuf";
import { type Route, toQueryValues } from "@lakehouse/rest";
import { defaultTransport } from "#transport";
import { LakehouseClientError } from "./error.ts";
import { type Bytes, fetchTransport, type HttpResponse } from "./transport.ts";

export interface ClientOptions {
  /** The gateway, such as `http://127.0.0.1:7300`. */
  url: string;
  /** A page that the gateway serves leaves it out, and is then known by its sign-in cookie. */
  token?: string;
  /** A W3C trace context. Its trace id groups the statements of this client, so that they can be replayed together. */
  traceparent?: string;
  /** To send requests in your own way. */
  fetch?: typeof fetch;
}

export interface CallOptions {
  /** Aborting hangs up, which cancels a statement. The call then rejects with the signal's reason. */
  signal?: AbortSignal;
  /** A change that is sent again with the same key gives the first answer, and is not applied again. Reads ignore it. */
  idempotencyKey?: string;
}

export type Connection = (
  route: Route,
  fields: JsonObject,
  call: CallOptions & { upload?: Bytes },
) => Promise<HttpResponse>;

export function connect(options: ClientOptions): Connection {
  const transport = options.fetch ? fetchTransport(options.fetch) : defaultTransport;
  const base = options.url.replace(/\/+$/, "");

  return async (route, fields, { signal, upload, idempotencyKey }) => {
    const { target, json } = encodeRequest(route, fields);
    const url = new URL(base + target);
    const headers = {
      ...(options.token === undefined ? { "Lakehouse-Session": "1" } : { Authorization: `Bearer ${options.token}` }),
      ...(options.traceparent && { traceparent: options.traceparent }),
      ...(idempotencyKey && { "Idempotency-Key": idempotencyKey }),
      ...((json ?? upload) && { "Content-Type": json ? "application/json" : "application/octet-stream" }),
    };
    const fail = (message: string, cause: unknown): never => {
      signal?.throwIfAborted();
      const detail = (cause as { code?: string }).code ?? (cause as Error).message;
      throw new LakehouseClientError({ reason: "CONNECTION_FAILED", message: `${message} (${detail}).`, cause });
    };
    async function* guarded(chunks: AsyncIterable<Uint8Array>) {
      try {
        yield* chunks;
      } catch (error) {
        fail(`The answer from ${url.origin} broke off`, error);
      }
    }

    const response = await transport({ url, method: route.httpMethod, headers, body: json ?? upload, signal }).catch(
      (error) => fail(`No answer came from ${url.origin}`, error),
    );
    const answer = { ...response, body: guarded(response.body) };
    if (answer.status === 200) return answer;
    const { error } = await readJson<{ error?: LakehouseClientError }>(answer);
    throw error?.reason ? new LakehouseClientError({ ...error, httpStatus: answer.status }) : unexpectedAnswer(answer);
  };
}

export async function readJson<Shape = JsonObject>(response: HttpResponse): Promise<Shape> {
  const decoder = new TextDecoder();
  let text = "";
  for await (const chunk of response.body) text += decoder.decode(chunk, { stream: true });
  try {
    if (text.startsWith("{")) return JSON.parse(text);
  } catch {
    // Reported below.
  }
  throw unexpectedAnswer(response);
}

function unexpectedAnswer({ status }: HttpResponse): LakehouseClientError {
  return new LakehouseClientError({
    reason: "UNEXPECTED_ANSWER",
    message: `The answer, with HTTP status ${status}, is not from Lakehouse.`,
    hint: "Check the URL, and any proxy in front of the gateway.",
    httpStatus: status,
  });
}

function encodeRequest(route: Route, fields: JsonObject): { target: string; json?: string } {
  const rest = { ...fields };
  const path = route.template.replace(/\{(\w+)\}/g, (_, name: string) => {
    const value = String(rest[name] ?? "");
    delete rest[name];
    // A URL would swallow these, and so name another route.
    if (!/^\.{0,2}$/.test(value)) return encodeURIComponent(value);
    throw new LakehouseClientError({
      code: "INVALID_ARGUMENT",
      reason: "INVALID_REQUEST",
      message: `The request's ${name} can't be "${value}".`,
    });
  });
  if (route.hasBody) return { target: path, json: JSON.stringify(rest) };
  const query = route.otherFields.flatMap((field) => {
    const value = rest[field.jsonName];
    return value === undefined
      ? []
      : toQueryValues(field, value).map((text) => `${field.jsonName}=${encodeURIComponent(text)}`);
  });
  return { target: query.length > 0 ? `${path}?${query.join("&")}` : path };
}
