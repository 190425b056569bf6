/** The official MCP client, connected to a lake. */
import { Client, type ClientOptions, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import type { Result, StatementOptions } from "../scenarios/protocols.ts";

export type McpClient = Awaited<ReturnType<typeof connectMcp>>;

export async function connectMcp(url: string, token: string, options?: ClientOptions) {
  const client = new Client({ name: "tests", version: "0" }, options);
  const requestInit = { headers: { Authorization: `Bearer ${token}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL("/mcp", url), { requestInit }));

  /** Gives a tool's answer, or throws the error that it reports. */
  async function call(name: string, input: object = {}, signal?: AbortSignal) {
    const { isError, content, structuredContent } = await client.callTool(
      { name, arguments: { ...input } },
      { signal },
    );
    if (!isError) return structuredContent as Result & { statementId: string; truncated: boolean };
    const [{ text }] = content as [{ type: "text"; text: string }];
    throw Object.assign(new Error(text), text.startsWith("{") && JSON.parse(text).error);
  }

  return {
    client,
    call,
    /** Runs any statement: with the tool `query` or, if that turns it down as no read, with `execute`, which has no preview. */
    query: (sql: string, options?: StatementOptions) =>
      call("query", { sql, ...options }).catch((error) =>
        error.message === "This request takes only a read." && !options?.previewAs
          ? call("execute", { sql, ...options })
          : Promise.reject(error),
      ),
    close: () => client.close(),
  };
}
