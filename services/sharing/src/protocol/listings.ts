/** Shares, schemas and tables, a page at a time. A recipient has one share. Pure. */
import { hash } from "node:crypto";
import type { AdmitRequestResponse } from "@lakehouse/proto/internal";
import { pageByKey } from "@lakehouse/rpc";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { type Answer, jsonAnswer } from "./answers.ts";

export interface Paging {
  maxResults: number;
  pageToken: string;
}

const largestPage = 1000;

export function readPaging(query: URLSearchParams): Paging {
  const size = query.get("maxResults") ?? String(largestPage);
  const pageToken = query.get("pageToken") ?? "";
  if (!/^\d{1,10}$/.test(size)) throw new LakehouseError("INVALID_REQUEST", "maxResults must be 0 or more.");
  pageByKey({ pageSize: 1, pageToken }, [], String);
  return { maxResults: Math.min(Number(size), largestPage), pageToken };
}

/** A page token that sorts before every name. */
const startToken = Buffer.from(" ").toString("base64url");

function page<Item>({ maxResults, pageToken }: Paging, all: Item[], keyOf: (item: Item) => string): Answer {
  const { items, nextPageToken } = pageByKey({ pageSize: maxResults || 1, pageToken }, all, keyOf);
  // Omit an empty token, which Spark would read as meaning that another page follows.
  if (maxResults > 0) return jsonAnswer({ items, nextPageToken: nextPageToken || undefined });
  return jsonAnswer({ items: [], nextPageToken: items.length > 0 ? pageToken || startToken : undefined });
}

/** A UUID that stays with the name. */
export function tableId(shareId: string, { schema, table }: { schema: string; table: string }): string {
  const digits = hash("sha256", `${shareId} ${schema}.${table}`);
  return digits.replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, "$1-$2-8$3-8$4-$5");
}

export function shareAnswer({ share, shareId }: AdmitRequestResponse): Answer {
  return jsonAnswer({ share: { name: share, id: shareId } });
}

export function sharesAnswer({ share, shareId }: AdmitRequestResponse, paging: Paging): Answer {
  return page(paging, [{ name: share, id: shareId }], ({ name }) => name);
}

export function schemasAnswer({ share, tables }: AdmitRequestResponse, paging: Paging): Answer {
  const schemas = [...new Set(tables.map(({ schema }) => schema))].map((name) => ({ name, share }));
  return page(paging, schemas, ({ name }) => name);
}

export function tablesAnswer({ share, shareId, tables }: AdmitRequestResponse, paging: Paging): Answer {
  const items = tables.map((each) => ({
    name: each.table,
    schema: each.schema,
    share,
    id: tableId(shareId, each),
    shareId,
  }));
  return page(paging, items, ({ schema, name }) => `${schema} ${name}`);
}
