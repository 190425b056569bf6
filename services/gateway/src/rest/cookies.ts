/** The browser's cookies. Scripts can't read them, and other sites can't use them. */
import type { IncomingHttpHeaders } from "node:http";
import { unescape as percentDecoded } from "node:querystring";

export const cookieNames = { session: "lakehouse_session", flow: "lakehouse_login" };

export function readCookie(headers: IncomingHttpHeaders, name: string): string | undefined {
  const values = [...(headers.cookie ?? "").matchAll(new RegExp(`(?:^|; *)${name}=([^; ]+)`, "g"))];
  // A second one was planted by a neighbouring host, and there is no telling which is ours.
  return values.length === 1 ? percentDecoded(values[0]?.[1] ?? "") : undefined;
}

/**
 * The sign-in in the session cookie. It counts only beside a header that no form or link can send, and that another
 * origin's script may not, since the gateway allows no cross-origin request.
 */
export function sessionToken(headers: IncomingHttpHeaders): string | undefined {
  return headers["lakehouse-session"] ? readCookie(headers, cookieNames.session) : undefined;
}
