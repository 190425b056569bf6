/** The little that the client needs of HTTP, and that over `fetch`. */

export type Bytes = Uint8Array | Blob | AsyncIterable<Uint8Array>;

export interface HttpRequest {
  url: URL;
  method: string;
  headers: Record<string, string>;
  body: string | Bytes | undefined;
  signal: AbortSignal | undefined;
}

export interface HttpResponse {
  status: number;
  header(name: string): string | undefined;
  /** Throws if it breaks off. Leaving it early hangs up. */
  body: AsyncIterable<Uint8Array>;
}

export type Transport = (request: HttpRequest) => Promise<HttpResponse>;

export function fetchTransport(fetcher: typeof fetch): Transport {
  return async ({ url, body, ...init }) => {
    const sent = typeof body === "object" && Symbol.asyncIterator in body ? toStream(body) : body;
    const response = await fetcher(url, { ...init, body: sent, duplex: "half", redirect: "manual" } as RequestInit);
    return {
      status: response.status,
      header: (name) => response.headers.get(name) ?? undefined,
      body: fromStream(response.body),
    };
  };
}

/** Used wherever the `node` export condition doesn't hold. */
export const defaultTransport: Transport = (request) => fetchTransport(fetch)(request);

// Not every browser can iterate over a stream, or make one from an iterable.

function toStream(chunks: AsyncIterable<Uint8Array>): ReadableStream<Uint8Array> {
  const iterator = chunks[Symbol.asyncIterator]();
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await iterator.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
    cancel: async () => void (await iterator.return?.()),
  });
}

async function* fromStream(stream: ReadableStream<Uint8Array> | null): AsyncGenerator<Uint8Array> {
  if (!stream) return;
  const reader = stream.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    await reader.cancel().catch(() => {});
  }
}
