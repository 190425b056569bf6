import { Fault } from "./findings.ts";

async function getJson(url: string): Promise<Record<string, unknown>> {
  const response = await fetch(url, { redirect: "error", signal: AbortSignal.timeout(10_000) });
  const body = response.ok && (await response.json().catch(() => undefined));
  if (body) return body as Record<string, unknown>;
  throw new Fault(
    `${url} answered ${response.ok ? "with something other than JSON" : response.status}.`,
    "Set LAKEHOUSE_OIDC_ISSUER to the `iss` of the issuer's tokens, with its realm or tenant.",
  );
}

/** The client's id and secret can be tried only by signing in. */
export async function checkIssuer(issuer: string): Promise<string> {
  const found = await getJson(`${issuer.replace(/\/$/, "")}/.well-known/openid-configuration`);
  if (found.issuer !== issuer)
    throw new Fault(`It calls itself ${found.issuer}.`, "Set LAKEHOUSE_OIDC_ISSUER to exactly that.");
  const { keys } = await getJson(String(found.jwks_uri));
  if (!Array.isArray(keys) || keys.length === 0)
    throw new Fault("It publishes no keys.", "Have it sign tokens with a key pair, such as RS256.");
  return "It publishes its configuration and its keys.";
}
