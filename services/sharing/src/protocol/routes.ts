/** The protocol's endpoints. Each reads its request before catalog is asked, so that a fault in it is audited too. */
import type { IncomingMessage } from "node:http";
import type { AdmitRequestResponse } from "@lakehouse/proto/internal";
import type { Call } from "@lakehouse/rpc";
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { Sharing } from "../sharing.ts";
import { type Link, readSigned } from "../signed.ts";
import type { Answer } from "./answers.ts";
import { downloadAnswer } from "./downloads.ts";
import { readPaging, schemasAnswer, shareAnswer, sharesAnswer, tablesAnswer } from "./listings.ts";
import { asksForEnd, negotiate, notOffered, readQuery, refuseHistory } from "./table-requests.ts";
import { metadataAnswer, queryAnswer, versionAnswer } from "./tables.ts";

export interface Asked {
  sharing: Sharing;
  request: IncomingMessage;
  query: URLSearchParams;
  link: Link | undefined;
  call: Call;
}

export type Respond = (admitted: AdmitRequestResponse) => Answer | Promise<Answer>;

export interface Route {
  methods: string[];
  /** Its groups name the share, the schema, the table or the link. */
  path: RegExp;
  operation: "list" | "describe" | "read" | "download";
  /** Throws for a fault in the request. */
  read(asked: Asked): Respond | Promise<Respond>;
}

const maxBodyBytes = 2 ** 20;
const table = "/shares/{share}/schemas/{schema}/tables/{table}";

function route(methods: string, template: string, operation: Route["operation"], read: Route["read"]): Route {
  const path = new RegExp(`^${template.replace(/\{(\w+)\}/g, "(?<$1>[^/]+)")}/?$`);
  return { methods: methods.split(" "), path, operation, read };
}

function listing(answer: typeof tablesAnswer): Route["read"] {
  return ({ query }) => {
    const paging = readPaging(query);
    return (admitted) => answer(admitted, paging);
  };
}

function refusing(...what: Parameters<typeof notOffered>): Route["read"] {
  return () => Promise.reject(notOffered(...what));
}

function withHeaders(headers: Answer["headers"], respond: Respond): Respond {
  return async (admitted) => {
    const answer = await respond(admitted);
    return { ...answer, headers: { ...headers, ...answer.headers } };
  };
}

const version: Route["read"] = ({ sharing, query, call }) => {
  refuseHistory((field) => query.get(field));
  return (admitted) => versionAnswer(sharing, admitted, call);
};

export const routes: Route[] = [
  route("GET", "/shares", "list", listing(sharesAnswer)),
  route("GET", "/shares/{share}", "list", () => shareAnswer),
  route("GET", "/shares/{share}/schemas", "list", listing(schemasAnswer)),
  route("GET", "/shares/{share}/schemas/{schema}/tables", "list", listing(tablesAnswer)),
  route("GET", "/shares/{share}/all-tables", "list", listing(tablesAnswer)),
  route("HEAD", table, "describe", version),
  route("GET", `${table}/version`, "describe", version),
  route("GET", `${table}/metadata`, "describe", ({ sharing, request, query, call }) => {
    refuseHistory((field) => query.get(field));
    return withHeaders(negotiate(request.headers), (admitted) => metadataAnswer(sharing, admitted, call));
  }),
  route("POST", `${table}/query`, "read", async ({ sharing, request, call }) => {
    const query = readQuery(await readBody(request), request.headers);
    const headers = negotiate(request.headers);
    if (asksForEnd(request.headers)) headers["Delta-Sharing-Capabilities"] += ";includeendstreamaction=true";
    const refresh = query.refreshToken ? readSigned(sharing.identity, "share refresh", query.refreshToken) : undefined;
    if (query.refreshToken && (refresh?.expiresAt ?? 0) < Date.now())
      throw new LakehouseError("INVALID_REQUEST", "refreshToken has expired, or is not one that this server gave.");
    return withHeaders(headers, (admitted) => queryAnswer(sharing, admitted, { ...query, refresh }, call));
  }),
  route("GET", `${table}/changes`, "read", refusing("the change feed")),
  route("POST", `${table}/queries/[^/]+`, "read", refusing("asynchronous queries")),
  route("POST", `${table}/temporary-table-credentials`, "read", refusing("access to a table's folder")),
  route("GET HEAD", "/files/{link}/[^/]+", "download", ({ sharing, request, link }) => {
    if (link && link.expiresAt > Date.now()) return () => downloadAnswer(sharing, link, request);
    throw new LakehouseError("PERMISSION_DENIED", `The link ${link ? "has expired" : "is not valid"}.`, {
      hint: "Query the table again.",
    });
  }),
];

async function readBody(request: IncomingMessage): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    size += chunk.length;
    if (size > maxBodyBytes) throw new LakehouseError("REQUEST_TOO_LARGE", "The body is larger than 1 MiB.");
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}
