/** The gateway's side of single sign-on. Catalog decides; this passes things on and creates personal schemas. */
import { LoginService, type SignIn } from "@lakehouse/proto/internal";
import { type Call, type Channel, type Client, createClient } from "@lakehouse/rpc";
import type { Log } from "@lakehouse/runtime";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { quoteName } from "@lakehouse/sql";
import type { Driver } from "@lakehouse/statements";
import { LRUCache } from "lru-cache";

export interface SignIns {
  login: Client<typeof LoginService>;
  /** Refuses a call with no token, and turns an issuer's token into a sign-in. Catalog checks it again on every call. */
  admit(call: Call): Promise<void>;
  /** Creates the personal schemas that the user who has just signed in doesn't have yet. */
  complete(signIn: SignIn | undefined, call: Call): Promise<SignIn>;
}

const jwt = /^[\w-]+\.[\w-]+\.[\w-]*$/;

export function createSignIns(catalog: Channel, driver: Driver, log: Log): SignIns {
  const login = createClient(LoginService, catalog);
  const accepted = new LRUCache<string, boolean, Call>({
    max: 10_000,
    ignoreFetchAbort: true,
    async fetchMethod(_token, _stale, { context }) {
      // Other calls may be waiting for this one, so its caller's hanging up must not end it.
      const call = { ...context, signal: new AbortController().signal };
      await complete((await login.acceptIssuerToken({}, call)).signIn, call);
      return true;
    },
  });

  async function complete(signIn: SignIn | undefined, call: Call): Promise<SignIn> {
    if (!signIn) throw new Error("Catalog answered without a sign-in.");
    for (const { project, schema } of signIn.missingSchemas) {
      const work = { case: "sql", value: { text: `CREATE SCHEMA IF NOT EXISTS ${quoteName(schema)}` } } as const;
      // The next sign-in tries again.
      await driver
        .run({ project, work }, { ...call, token: signIn.secret })
        .catch((err) => log.warn({ err, project }, "could not create a personal schema"));
    }
    return signIn;
  }

  return {
    login,
    complete,
    async admit(call) {
      requireToken(call);
      if (call.token && jwt.test(call.token)) await accepted.fetch(call.token, { context: call });
    },
  };
}

export function requireToken({ token }: Call): void {
  if (token) return;
  throw new LakehouseError("UNAUTHENTICATED", "The request has no bearer token.", {
    hint: "Send the header `Authorization: Bearer TOKEN`.",
  });
}
