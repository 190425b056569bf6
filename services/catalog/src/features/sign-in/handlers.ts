/** The steps of a login. What one step hands to the next is sealed and carried by the browser, so any replica can take any step. */

import { deflateRawSync, inflateRawSync } from "node:zlib";
import { LoginService } from "@lakehouse/proto/internal";
import type { Call } from "@lakehouse/rpc";
import { decrypt, encrypt } from "@lakehouse/runtime";
import { hasReason, LakehouseError } from "@lakehouse/runtime/errors";
import { hashToken } from "../../core/identity/authenticate.ts";
import { serve, settingsOf } from "../../core/service/index.ts";
import { type Checks, createIssuer } from "./issuer.ts";
import type { Person } from "./person.ts";
import { signInSettings } from "./settings.ts";
import { signIn } from "./sign-in.ts";

interface Sealed {
  flow: { checks: Checks; next: string; challenge: string; port: number };
  code: { person: Omit<Person, "issuedAt"> & { issuedAt: number }; challenge: string; id: string };
}

const lifetimesMs = { flow: 15 * 60_000, code: 5 * 60_000 };

export const loginApi = serve(LoginService, { callers: ["gateway"] }, (catalog) => {
  const settings = settingsOf(catalog, signInSettings);
  const issuer = createIssuer(settings);
  const keys = catalog.settings.LAKEHOUSE_SECRET_KEYS;

  function seal<Kind extends keyof Sealed>(kind: Kind, value: Sealed[Kind]): string {
    const plain = JSON.stringify({ kind, value, until: Date.now() + lifetimesMs[kind] });
    return encrypt(keys, deflateRawSync(plain)).toString("base64url");
  }

  function open<Kind extends keyof Sealed>(kind: Kind, text = ""): Sealed[Kind] {
    const plain = decrypt(keys, Buffer.from(text, "base64url"));
    const opened = plain && JSON.parse(inflateRawSync(plain).toString());
    if (opened?.kind === kind && opened.until > Date.now()) return opened.value;
    throw expired();
  }

  async function watched<T>(call: Call, step: () => Promise<T>): Promise<T> {
    return step().catch((error) =>
      hasReason(error, "UNAUTHENTICATED") ? catalog.failedSignIn(call, error) : Promise.reject(error),
    );
  }

  return {
    describeLogin: async () => ({ singleSignOn: !!settings.LAKEHOUSE_OIDC_ISSUER }),

    async beginLogin({ next, challenge, port }) {
      if ((challenge && !/^[\w-]{43}$/.test(challenge)) || port < 0 || port > 65_535 || next.length > 1000) {
        throw new LakehouseError("INVALID_REQUEST", "The login's challenge, port or next page is malformed.");
      }
      const { url, checks } = await issuer.begin();
      return { authorizationUrl: url, flow: seal("flow", { checks, next, challenge, port }) };
    },

    finishLogin: ({ flow, query }, call) =>
      watched(call, async () => {
        const { checks, next, challenge, port } = open("flow", flow);
        const person = await issuer.finish(query, checks);
        const wanted = { by: "browser", peer: call.peer, origin: checks.state } as const;
        if (!challenge) return { next, signIn: await signIn(catalog, person, wanted) };
        const carried = { ...person, issuedAt: person.issuedAt.getTime() };
        return { port, code: seal("code", { person: carried, challenge, id: checks.state }) };
      }),

    redeemCode: ({ verifier }, call) =>
      watched(call, async () => {
        const { person, challenge, id } = open("code", call.token);
        if (hashToken(verifier).toString("base64url") !== challenge) throw expired();
        const wanted = { by: "command line", peer: call.peer, origin: id } as const;
        return { signIn: await signIn(catalog, { ...person, issuedAt: new Date(person.issuedAt) }, wanted) };
      }),

    acceptIssuerToken: (_, call) =>
      watched(call, async () => {
        const secret = call.token ?? "";
        const { person, expiresAt } = await issuer.verify(secret);
        // A JWT's signature has several valid encodings. Leave it out, so that re-encoding can't bypass a revocation.
        const origin = secret.slice(0, secret.lastIndexOf("."));
        const wanted = { by: "issuer's token", peer: call.peer, origin, own: { secret, expiresAt } } as const;
        return { signIn: await signIn(catalog, person, wanted) };
      }),
  };
});

function expired(): LakehouseError {
  return new LakehouseError("UNAUTHENTICATED", "This login has expired, or was started somewhere else.", {
    hint: "Start it again.",
  });
}
