/** How the console learns whether its browser is signed in, signs it in with a token, and signs it out. */
import { hash } from "node:crypto";
import { IdentityService, TokenKind } from "@lakehouse/proto/v1";
import { type Channel, createClient, reportFailure } from "@lakehouse/rpc";
import type { Log } from "@lakehouse/runtime";
import { hasReason } from "@lakehouse/runtime/errors";
import { type CookieOptions, type ErrorRequestHandler, Router } from "express";
import { callOf } from "../rest/call.ts";
import { cookieNames } from "../rest/cookies.ts";
import { sendError } from "../rest/responses.ts";
import { requireToken, type SignIns } from "./sign-ins.ts";

/** A code that stands for a token in one sign-in within an hour, so that a printed link is soon worth nothing. */
export interface Invitation {
  code: string;
  token: string;
}

interface Parts {
  signIns: SignIns;
  catalog: Channel;
  cookie: CookieOptions;
  invitation: Invitation | undefined;
  log: Log;
}

export function createSessionRoutes({ signIns, catalog, cookie, invitation, log }: Parts): Router {
  const identity = createClient(IdentityService, catalog);
  const routes = Router();
  // By digest, so that the time of a look-up tells nothing of the code.
  const invited = new Map(invitation && [[hash("sha256", invitation.code), invitation.token]]);
  setTimeout(() => invited.clear(), 3_600_000).unref();

  routes.get("/session", async (request, response) => {
    const call = callOf(request, response);
    const refused = (error: unknown) => (hasReason(error, "UNAUTHENTICATED") ? false : Promise.reject(error));
    const signedIn = !!call.token && !!(await identity.getCaller({}, call).catch(refused));
    if (call.token && !signedIn) response.clearCookie(cookieNames.session, cookie);
    response.json({ signedIn, singleSignOn: (await signIns.login.describeLogin({}, call)).singleSignOn });
  });

  // The token comes in a header, which no other site can send, so none can sign a browser in as someone else.
  routes.post("/session", async (request, response) => {
    const given = callOf(request, response);
    const code = hash("sha256", given.token ?? "");
    const call = { ...given, token: invited.get(code) ?? given.token };
    invited.delete(code);
    await signIns.admit(call);
    await identity.getCaller({}, call);
    // Without single sign-on, the public address may never have been set.
    const secure = cookie.secure || request.headers.origin?.startsWith("https:");
    response
      .cookie(cookieNames.session, call.token, { ...cookie, secure })
      .status(204)
      .end();
  });

  routes.post("/logout", async (request, response) => {
    const call = callOf(request, response);
    requireToken(call);
    response.clearCookie(cookieNames.session, cookie);
    const { token } = await identity.getCaller({}, call);
    // An API token has other uses than this browser.
    if (token?.kind === TokenKind.SIGN_IN) await identity.revokeToken({ id: token.id }, call);
    response.status(204).end();
  });

  routes.use(((thrown, request, response, _next) => {
    const requestId = crypto.randomUUID();
    sendError(response, reportFailure(thrown, log, request.path, requestId), requestId);
  }) satisfies ErrorRequestHandler);
  return routes;
}
