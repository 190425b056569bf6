/** Everything that is served over HTTP: the API under `/v1/`, the console, and the pages that need no token. */
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import type { RequestListener } from "node:http";
import { Health, HealthCheckResponse_ServingStatus } from "@lakehouse/proto/grpc/health/v1/health_pb";
import { type Channel, createClient, reportFailure } from "@lakehouse/rpc";
import type { Log } from "@lakehouse/runtime";
import { LakehouseError } from "@lakehouse/runtime/errors";
import express, { type ErrorRequestHandler, type Router } from "express";
import { createConsolePages } from "./console.ts";
import type { Backends, PublicApi } from "./public-api.ts";
import { WrongMethodError } from "./rest/find-route.ts";
import { sendError } from "./rest/responses.ts";
import { createRouter } from "./rest/router.ts";

export function createSite(backends: Backends, api: PublicApi, authPages: Router, log: Log): RequestListener {
  const openApi = readFileSync(new URL("../openapi.json", import.meta.url));
  const router = createRouter(api, log);
  const pages = express().disable("x-powered-by").disable("etag");
  pages.get("/healthz", (_, response) => response.json({ status: "ok" }));
  pages.get("/readyz", async (_, response) => {
    // Every call needs catalog. Without any other service, some can still be served.
    if (!(await isServing(backends.catalog))) throw new LakehouseError("UNAVAILABLE", "Waiting for catalog.");
    const down = Object.entries(backends).flatMap(([name, channel]) => (channel.isDown() ? [name] : []));
    response.json({ status: down.length > 0 ? "degraded" : "ok", down });
  });
  pages.get("/openapi.json", (_, response) => response.type("json").send(openApi));
  pages.all(["/healthz", "/readyz", "/openapi.json"], () => {
    throw new WrongMethodError(["GET"]);
  });
  pages.use("/auth", authPages);
  pages.use(createConsolePages());
  pages.use(router);
  pages.use(((error, request, response, _next) => {
    const requestId = randomUUID();
    // A probe that finds the lake not ready is no news.
    sendError(
      response,
      error instanceof LakehouseError ? error : reportFailure(error, log, request.path, requestId),
      requestId,
    );
  }) satisfies ErrorRequestHandler);

  // The API is the hot path, so it bypasses Express. So does a URL with no leading "/": Express would answer in HTML.
  return (request, response) => (/^\/(?!v1\/)/.test(request.url ?? "") ? pages : router)(request, response);
}

function isServing(channel: Channel): Promise<boolean> {
  return createClient(Health, channel)
    .check({}, { signal: AbortSignal.timeout(2000) })
    .then(
      ({ status }) => status === HealthCheckResponse_ServingStatus.SERVING,
      () => false,
    );
}
