/** What the issuer's claims say of a person. Pure. */
import { LakehouseError } from "@lakehouse/runtime/errors";
import { isValidLabel } from "../../core/governance/names.ts";
import type { SignInSettings } from "./settings.ts";

export interface Person {
  issuer: string;
  subject: string;
  /** Only if the issuer vouches for it. */
  email: string | undefined;
  /** In lower case. Issuers leave the claim out when it would be empty. */
  groups: string[];
  issuedAt: Date;
}

export type Claims = Record<string, unknown>;

export function groupsClaim(claims: Claims, path: string): unknown {
  // A claim's own name may hold dots, as a URL does.
  return claims[path] ?? path.split(".").reduce<unknown>((part, name) => (part as Claims | undefined)?.[name], claims);
}

/** Refuses an overage claim (a pointer to a long list). Reading it as no groups could bypass a row filter. */
function groupsOf(claims: Claims, path: string): string[] {
  const claim = groupsClaim(claims, path);
  const elsewhere = (claims._claim_names as Claims | undefined)?.[path] || (path === "groups" && claims.hasgroups);
  if (claim === undefined && elsewhere) {
    throw new LakehouseError("UNAUTHENTICATED", "The identity provider left your groups out: you have too many.", {
      hint: "An administrator can have it send only the groups that are assigned to Lakehouse.",
    });
  }
  return [claim].flat().filter((name) => typeof name === "string");
}

export function personOf(
  claims: Claims,
  settings: Pick<SignInSettings, "LAKEHOUSE_OIDC_GROUPS_CLAIM" | "LAKEHOUSE_OIDC_TRUST_EMAIL">,
): Person {
  const { iss, sub, iat, email, email_verified: verified = settings.LAKEHOUSE_OIDC_TRUST_EMAIL } = claims;
  const groups = groupsOf(claims, settings.LAKEHOUSE_OIDC_GROUPS_CLAIM);
  // Refuse non-ASCII capitals: lower-casing one, such as the Kelvin sign, could yield someone else's address.
  const usable =
    typeof email === "string" && isValidLabel("user", email) && !/[^ -~]/.test(email.replace(/\p{Ll}|\p{Lo}/gu, ""));
  return {
    issuer: String(iss),
    subject: String(sub),
    email: usable && (verified === true || verified === "true") ? email.toLowerCase() : undefined,
    groups: [...new Set(groups.filter((name) => isValidLabel("group", name)).map((name) => name.toLowerCase()))],
    issuedAt: new Date(Math.min(Number(iat) * 1000, Date.now())),
  };
}

/** `u_` and the first part of the email, with a number if that is taken. */
export function personalSchemaName(email: string, taken: ReadonlySet<string | null>): string {
  const stem = `u_${email
    .replace(/@.*/, "")
    .replace(/[^a-z0-9]+/g, "_")
    .slice(0, 50)}`;
  let name = stem;
  for (let number = 2; taken.has(name); number++) name = `${stem}_${number}`;
  return name;
}
