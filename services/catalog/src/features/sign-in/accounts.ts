/** Finds or creates the account of a person whom the issuer has vouched for. */
import type { Queryable } from "@lakehouse/database";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { recordChange } from "../../core/audit/records.ts";
import type { Governance, Principal } from "../../core/governance/state.ts";
import { addPrincipal } from "../../core/management/principals.ts";
import { type Person, personalSchemaName, verifiedEmail } from "./person.ts";

function refused(message: string, hint: string): LakehouseError {
  return new LakehouseError("UNAUTHENTICATED", message, { hint });
}

/** Finds the account by issuer and subject. A verified email is used only to link or create it at first sign-in. */
export async function accountOf(transaction: Queryable, governance: Governance, person: Person): Promise<Principal> {
  const { issuer, subject } = person;
  const [known] = await transaction.query<{ id: string }>(
    "SELECT id FROM catalog.principals WHERE issuer = $1 AND subject = $2",
    [issuer, subject],
  );
  const principal = governance.principals.get(known?.id ?? "") ?? (await link(transaction, governance, person));
  if (principal.disabled) throw refused(`${principal.name} is disabled.`, "Ask an administrator.");
  return principal;
}

async function link(transaction: Queryable, governance: Governance, person: Person): Promise<Principal> {
  const { issuer, subject } = person;
  const email = verifiedEmail(person);
  const existing = governance.principals.values().find(({ name }) => name === email);
  const principal = existing ?? (await addPrincipal(transaction, { name: email, kind: "user" }));
  const taken = new Set([
    ...governance.principals.values().map((each) => each.personalSchema),
    ...governance.projects.values().flatMap(({ schemas }) => schemas.keys()),
  ]);
  const personalSchema = principal.personalSchema ?? personalSchemaName(email, taken);
  const linked = await transaction.query(
    "UPDATE catalog.principals SET issuer = $2, subject = $3, personal_schema = $4 WHERE id = $1 AND subject IS NULL RETURNING id",
    [principal.id, issuer, subject, personalSchema],
  );
  if (linked.length === 0) {
    throw refused(
      `${email} belongs to another account at the identity provider.`,
      "An administrator can release it by unlinking the user.",
    );
  }
  await recordChange(transaction, principal, {
    action: `lakehouse.principal.${existing ? "link" : "create"}`,
    target: email,
    details: { issuer, subject },
  });
  return { ...principal, personalSchema };
}
