import { create } from "@bufbuild/protobuf";
import { WriteMode } from "@lakehouse/proto/lakehouse/v1/imports_pb";
import { SourceSchema } from "@lakehouse/proto/lakehouse/v1/sources_pb";
import { expect, test } from "vitest";
import type { Governance } from "../../core/governance/state.ts";
import type { Catalog } from "../../core/service/catalog.ts";
import { actingFor } from "./acting.ts";
import { sourceState } from "./source-state.ts";

const aim = { schema: "raw", table: "orders", mode: WriteMode.APPEND };
const sources = new Map([["shop", { definition: create(SourceSchema, aim), principalId: "1", createdAt: "" }]]);
const governance = {
  principals: new Map([["1", { id: "1", name: "ann@example.com", groups: [], administrator: true }]]),
  groups: new Map(),
  projects: new Map([["lake", { cached: new Map([[sourceState, sources]]) }]]),
} as unknown as Governance;
const catalog = { store: { current: async () => governance } } as Catalog;

function authenticate(service: string | undefined, load = {}) {
  const call = { service, signal: new AbortController().signal, requestId: "", token: undefined, peer: "" };
  return actingFor(catalog, "lake", { source: "shop", ...aim, ...load }).authenticate(governance, call);
}

test("a source acts with its principal's grants, and none of their roles", async () => {
  expect(await authenticate("ingest")).toMatchObject({ name: "ann@example.com", administrator: false });
});

test("only ingest may name a source, and only to load what the source says", async () => {
  await expect(authenticate("gateway")).rejects.toThrow("Only ingest");
  await expect(authenticate(undefined)).rejects.toThrow("Only ingest");
  await expect(authenticate("ingest", { retract: true })).rejects.toThrow("Only ingest");
  await expect(authenticate("ingest", { table: "other" })).rejects.toThrow("source changed");
  await expect(authenticate("ingest", { mode: WriteMode.REPLACE })).rejects.toThrow("source changed");
});
