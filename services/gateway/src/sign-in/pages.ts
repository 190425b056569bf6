/** The pages under `/auth/`, which take a browser to the issuer and back. */
import { timestampDate } from "@bufbuild/protobuf/wkt";
import { type Channel, reportFailure } from "@lakehouse/rpc";
import type { Log } from "@lakehouse/runtime";
import { type ErrorRequestHandler, type Response, Router } from "express";
import { callOf } from "../rest/call.ts";
import { cookieNames, readCookie } from "../rest/cookies.ts";
import { createSessionRoutes, type Invitation } from "./session.ts";
import type { SignIns } from "./sign-ins.ts";

export function createAuthPages(
  signIns: SignIns,
  catalog: Channel,
  publicUrl: string,
  log: Log,
  invitation?: Invitation,
): Router {
  const cookie = { httpOnly: true, sameSite: "lax", secure: publicUrl.startsWith("https:") } as const;
  const flowCookie = { ...cookie, path: "/auth/" };
  const pages = Router();

  pages.use((_request, response, next) => {
    response.set({
      "Cache-Control": "no-store",
      "Referrer-Policy": "no-referrer",
      "X-Content-Type-Options": "nosniff",
    });
    next();
  });

  pages.get("/login", async (request, response) => {
    const { searchParams, search } = new URL(request.url, publicUrl);
    // The issuer sends the browser back to the public address, so that is where the cookie must be set.
    if (request.headers.host !== new URL(publicUrl).host && !searchParams.has("moved")) {
      return response.redirect(303, `${publicUrl}/auth/login${search || "?"}&moved`);
    }
    const [next, challenge, port] = ["next", "challenge", "port"].map((name) => searchParams.get(name) ?? "");
    const wanted = { next, challenge, port: /^\d{0,5}$/.test(port ?? "") ? Number(port) : -1 };
    const { authorizationUrl, flow } = await signIns.login.beginLogin(wanted, callOf(request, response));
    response.cookie(cookieNames.flow, flow, flowCookie).redirect(303, authorizationUrl);
  });

  pages.get("/callback", async (request, response) => {
    const call = callOf(request, response);
    const answer = {
      flow: readCookie(request.headers, cookieNames.flow),
      query: new URL(request.url, publicUrl).search.slice(1),
    };
    const { signIn, next, code, port } = await signIns.login.finishLogin(answer, call);
    response.clearCookie(cookieNames.flow, flowCookie);
    if (code && port) return response.redirect(303, `http://127.0.0.1:${port}/?code=${code}`);
    if (code)
      return say(
        response,
        `Paste this code into your own terminal, where "lakehouse login" is waiting. Give it to nobody else.\n\n${code}`,
      );

    const { secret, token } = await signIns.complete(signIn, call);
    response.cookie(cookieNames.session, secret, {
      ...cookie,
      expires: token?.expireTime && timestampDate(token.expireTime),
    });
    const page = URL.parse(next, publicUrl);
    // Never on to another site.
    if (next && page?.origin === new URL(publicUrl).origin) response.redirect(303, page.href);
    else say(response, `You are signed in as ${token?.principal}.`);
  });

  pages.use(createSessionRoutes({ signIns, catalog, cookie, invitation, log }));

  pages.use(((thrown, request, response, _next) => {
    const requestId = crypto.randomUUID();
    const { httpStatus, message, hint } = reportFailure(thrown, log, request.path, requestId);
    say(response.status(httpStatus), `${message} ${hint ?? ""}\n\nRequest ${requestId}`);
  }) satisfies ErrorRequestHandler);
  return pages;
}

function say(response: Response, text: string): void {
  response.type("text").send(`${text}\n`);
}
