/** Signs a person in: their account, their groups and a token, in one audited change. */

import type { MessageInitShape } from "@bufbuild/protobuf";
import type { SignInSchema } from "@lakehouse/proto/internal";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { actAs, recordChange } from "../../core/audit/records.ts";
import { defaultProject } from "../../core/governance/access.ts";
import { hashToken } from "../../core/identity/authenticate.ts";
import { addToken, findToken, newSecret, tokenMessage } from "../../core/identity/token-rows.ts";
import { addProject } from "../../core/management/projects.ts";
import { type Catalog, settingsOf } from "../../core/service/index.ts";
import { accountOf } from "./accounts.ts";
import { storeClaimedGroups } from "./claimed-groups.ts";
import type { Person } from "./person.ts";
import { signInSettings } from "./settings.ts";

export interface Wanted {
  /** How the person signed in. It becomes the token's label. */
  by: "browser" | "command line" | "issuer's token";
  peer: string;
  /** Identifies the credential that the person presented, so that it is accepted only once. */
  origin: string;
  /** Set when the issuer's token is itself stored as the sign-in token, instead of a new secret. */
  own?: { secret: string; expiresAt: Date };
}

export function signIn(
  catalog: Catalog,
  person: Person,
  { by, peer, origin, own }: Wanted,
): Promise<MessageInitShape<typeof SignInSchema>> {
  const settings = { ...catalog.settings, ...settingsOf(catalog, signInSettings) };
  const { secret, expiresAt } = own ?? {
    secret: newSecret(),
    expiresAt: new Date(Date.now() + settings.LAKEHOUSE_SIGN_IN_SECONDS * 1000),
  };
  return catalog.database.transaction(async (transaction) => {
    const governance = await catalog.store.beginChange(transaction);
    const principal = await accountOf(transaction, governance, person);
    await actAs(transaction, principal);
    const token = { principalId: principal.id, label: by, secret, expiresAt, origin: hashToken(origin) };
    const added = await addToken(transaction, { ...token, kind: "sign_in" });
    // Each gateway replica submits an issuer's token when it first sees it, so the token may be stored already.
    const row = added ?? (own && (await findToken(transaction, secret)));
    if (!row)
      throw new LakehouseError("UNAUTHENTICATED", "This sign-in was already used, or was revoked.", {
        hint: "Sign in again.",
      });

    if (added) {
      const maxAge = settings.LAKEHOUSE_GROUPS_MAX_AGE_SECONDS;
      const groups = await storeClaimedGroups(transaction, principal.id, person, maxAge);
      await recordChange(transaction, principal, {
        action: "lakehouse.sign_in.succeed",
        target: principal.name,
        details: { by, peer, tokenId: row.id, ...groups },
      });
    }
    const administers = person.groups.some((name) => name === settings.LAKEHOUSE_ADMINISTRATOR_GROUP);
    if (administers && !governance.projects.has(defaultProject)) {
      await addProject(transaction, settings.LAKEHOUSE_SECRET_KEYS, { name: defaultProject, bucket: "" }, principal.id);
      await recordChange(transaction, principal, {
        action: "lakehouse.project.create",
        project: defaultProject,
        target: defaultProject,
      });
    }
    const schema = principal.personalSchema ?? "";
    const lacking = governance.projects
      .values()
      .filter((project) => project.personalSchemas && !project.schemas.has(schema));
    return {
      token: tokenMessage(row, principal),
      secret,
      missingSchemas: [...lacking].map(({ name }) => ({ project: name, schema })),
    };
  });
}
