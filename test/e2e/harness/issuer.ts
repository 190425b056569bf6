/** A real OpenID Connect issuer on loopback, and just enough of a browser to sign in at it. */
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { exportJWK, generateKeyPair, type JWK, SignJWT } from "jose";
import Provider from "oidc-provider";

export interface Account {
  email: string;
  email_verified?: boolean;
  groups?: string[];
}

export type Issuer = Awaited<ReturnType<typeof startIssuer>>;

export const apiAudience = "https://lake.test/api";
const client = { client_id: "lakehouse", client_secret: "the client's secret" };

export async function newKey(kid: string): Promise<JWK> {
  const { privateKey } = await generateKeyPair("ES256", { extractable: true });
  return { ...(await exportJWK(privateKey)), kid, alg: "ES256" };
}

export async function startIssuer() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  /** By subject, which is also the login name. */
  const accounts = new Map<string, Account>();
  const toolRedirect = `${url}/tool`;
  let key = await newKey("first");
  let lakeUrl = url;

  function serve(): void {
    const provider = new Provider(url, {
      clients: [
        { ...client, redirect_uris: [`${lakeUrl}/auth/callback`] },
        { client_id: "tool", token_endpoint_auth_method: "none", redirect_uris: [toolRedirect] },
      ],
      clientDefaults: { id_token_signed_response_alg: "ES256" },
      jwks: { keys: [key] },
      cookies: { keys: ["cookie key"] },
      pkce: { required: () => true },
      claims: { email: ["email", "email_verified"], profile: ["groups"] },
      ttl: Object.fromEntries(["AccessToken", "Grant", "IdToken", "Interaction", "Session"].map((kind) => [kind, 600])),
      findAccount: (_, sub) => ({
        accountId: sub,
        claims: () => ({ sub, email_verified: true, ...accounts.get(sub) }),
      }),
      extraTokenClaims: (_, token) => ({ email_verified: true, ...accounts.get(token.accountId) }),
      features: {
        resourceIndicators: {
          useGrantedResource: () => true,
          getResourceServerInfo: (_, audience) => ({
            scope: "api",
            audience,
            accessTokenFormat: "jwt",
            jwt: { sign: { alg: "ES256" } },
          }),
        },
      },
    });
    server.removeAllListeners("request").on("request", provider.callback());
  }

  return {
    url,
    accounts,
    /** For the lake. */
    environment: {
      LAKEHOUSE_OIDC_ISSUER: url,
      LAKEHOUSE_OIDC_CLIENT_SECRET: client.client_secret,
      LAKEHOUSE_OIDC_AUDIENCE: apiAudience,
    },
    register(given: string): void {
      lakeUrl = given;
      serve();
    },
    /** From now on it signs with a new key, and publishes only that one. */
    async rotateKey(): Promise<void> {
      key = await newKey(crypto.randomUUID());
      serve();
    },
    /** An access token, got as a program of the person's would get it. */
    async accessToken(subject: string, resource = apiAudience): Promise<string> {
      const code_verifier = crypto.randomUUID().repeat(2);
      const code_challenge = Buffer.from(await crypto.subtle.digest("SHA-256", Buffer.from(code_verifier))).toString(
        "base64url",
      );
      const common = { client_id: "tool", redirect_uri: toolRedirect, resource };
      const request = new URLSearchParams({
        ...common,
        response_type: "code",
        scope: "api",
        code_challenge,
        code_challenge_method: "S256",
      });
      const page = await createBrowser(subject).visit(`${url}/auth?${request}`);
      const code = String(new URL(page.url).searchParams.get("code"));
      const body = new URLSearchParams({ ...common, grant_type: "authorization_code", code, code_verifier });
      return (await (await fetch(`${url}/token`, { method: "POST", body })).json()).access_token;
    },
    /** A token that the issuer would never make, but with its key unless given another. */
    forge(claims: object, signer = key): Promise<string> {
      const now = Math.floor(Date.now() / 1000);
      const usual = {
        iss: url,
        aud: apiAudience,
        iat: now,
        exp: now + 600,
        jti: crypto.randomUUID(),
        email_verified: true,
      };
      return new SignJWT({ ...usual, ...claims }).setProtectedHeader({ alg: "ES256", kid: signer.kid }).sign(signer);
    },
    stop: () => server.close().closeAllConnections(),
  };
}

/** It follows redirects, keeps cookies, and fills in the issuer's forms as `subject`. */
export function createBrowser(subject: string) {
  const cookies = new Map<string, string>();
  const setCookies: string[] = [];
  const cookieHeader = () => [...cookies].map((entry) => entry.join("=")).join("; ");

  async function visit(
    url: string,
    stopAt = "\0",
    body?: URLSearchParams,
  ): Promise<{ url: string; status: number; text: string }> {
    if (url.startsWith(stopAt)) return { url, status: 0, text: "" };
    const response = await fetch(url, {
      method: body ? "POST" : "GET",
      body,
      redirect: "manual",
      headers: { cookie: cookieHeader() },
    });
    for (const line of response.headers.getSetCookie()) {
      const [, name = "", value] = /^([^=]+)=([^;]*)/.exec(line) ?? [];
      setCookies.push(line);
      if (value) cookies.set(name, value);
      else cookies.delete(name);
    }
    const [text, location] = [await response.text(), response.headers.get("location")];
    if (location) return visit(new URL(location, url).href, stopAt);
    const [, prompt] = /name="prompt" value="(\w+)"/.exec(text) ?? [];
    if (prompt) return visit(url, stopAt, new URLSearchParams({ prompt, login: subject, password: "any" }));
    return { url, status: response.status, text };
  }

  return { visit, cookies, setCookies, cookieHeader };
}
