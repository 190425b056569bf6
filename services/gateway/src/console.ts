/** Serves the console's static files. It is a client like any other: all that it shows comes from the API. */
import { randomBytes } from "node:crypto";
import { readFile } from "node:fs/promises";
import { extname, join } from "node:path";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { LakehouseError } from "@lakehouse/runtime/errors";
import express, { type RequestHandler, Router } from "express";

const folder = join(import.meta.dirname, "../../../clients/console/dist");

/** The nonce is for the editor, which writes its own style sheet. No inline script ever runs. */
const contentPolicy = (nonce: string) =>
  [
    "default-src 'none'",
    "script-src 'self'",
    `style-src 'self' 'nonce-${nonce}'`,
    ...["img-src", "font-src", "connect-src"].map((kind) => `${kind} 'self'`),
    ...["base-uri", "form-action", "frame-ancestors"].map((kind) => `${kind} 'none'`),
  ].join("; ");

/** An asset's name holds a hash of its contents, so what is kept under that name is never stale. */
const assetHeaders = {
  "Cache-Control": "public, max-age=31536000, immutable",
  Vary: "Accept-Encoding",
  "X-Content-Type-Options": "nosniff",
};

/** Scripts and style sheets shrink to a third. Fonts are compressed already. */
function gzippedAssets(): RequestHandler {
  const gzipped = new Map<string, Buffer>();
  return async (request, response, next) => {
    const { method, path } = request;
    if (method !== "GET" || !/^\/[\w.-]+\.(js|css)$/.test(path) || !request.acceptsEncodings("gzip")) return next();
    const body = gzipped.get(path) ?? (await readFile(join(folder, "assets", path)).then(promisify(gzip), () => {}));
    if (!body) return next();
    gzipped.set(path, body);
    response.set(assetHeaders).set("Content-Encoding", "gzip").type(extname(path)).send(body);
  };
}

export function createConsolePages(): Router {
  const pages = Router();
  pages.use(
    "/assets",
    gzippedAssets(),
    express.static(join(folder, "assets"), {
      redirect: false,
      setHeaders: (response) => response.setHeaders(new Map(Object.entries(assetHeaders))),
    }),
  );

  // The console has routes of its own, so a browser gets it at any address. A program gets the API's "no such route".
  pages.use(async ({ method, path, headers }, response, next) => {
    if (!["GET", "HEAD"].includes(method) || !(path === "/" || headers.accept?.includes("text/html"))) return next();
    const page = await readFile(join(folder, "index.html"), "utf8").catch((cause) => {
      throw new LakehouseError("NOT_FOUND", "This gateway was installed without the console.", { cause });
    });
    const nonce = randomBytes(16).toString("base64");
    response.set({
      "Cache-Control": "no-store",
      "Content-Security-Policy": contentPolicy(nonce),
      "Cross-Origin-Opener-Policy": "same-origin",
      "Referrer-Policy": "no-referrer",
      "X-Content-Type-Options": "nosniff",
    });
    response.type("html").send(page.replace("{nonce}", nonce));
  });
  return pages;
}
