/** What the issuer's claims say of a person. Pure. */
import { LakehouseError } from "@lakehouse/runtime/errors";
import { isValidLabel } from "../../core/governance/names.ts";
import type { SignInSettings } from "./settings.ts";

export interface Person {
  issuer: string;
  subject: string;
  /** Only if the issuer vouches for it. */
  email: string | undefined;
  /** What the issuer said of the email, which explains why there is none. */
  emailStatus: "absent" | "unstated" | "stated";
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

/** Whether the issuer has verified the email, or undefined if it doesn't say. Entra ID says so in a claim of its own. */
export function verification({ xms_edov, email_verified = xms_edov }: Claims): unknown {
  return email_verified;
}

/** Adds the userinfo endpoint's claims to an ID token's. A verification counts only for the email that it came with. */
export function withProfile(token: Claims, profile: Claims): Claims {
  const email = token.email || profile.email;
  const [verified] = [token, profile]
    .filter((claims) => claims.email === email)
    .map(verification)
    .filter((said) => said !== undefined);
  return { ...profile, ...token, email, email_verified: verified, xms_edov: undefined };
}

function checkRequiredClaim(claims: Claims, required: string): void {
  const name = required.slice(0, required.indexOf("="));
  const values = required.slice(name.length + 1).split(",");
  if ([claims[name]].flat().some((value) => value !== undefined && values.includes(String(value)))) return;
  throw new LakehouseError("UNAUTHENTICATED", `This account's claim "${name}" is not one that the lake admits.`, {
    hint: "Sign in with your organisation's account. LAKEHOUSE_OIDC_REQUIRED_CLAIM says which are admitted.",
  });
}

export function personOf(
  claims: Claims,
  settings: Pick<
    SignInSettings,
    "LAKEHOUSE_OIDC_GROUPS_CLAIM" | "LAKEHOUSE_OIDC_TRUST_EMAIL" | "LAKEHOUSE_OIDC_REQUIRED_CLAIM"
  >,
): Person {
  if (settings.LAKEHOUSE_OIDC_REQUIRED_CLAIM) checkRequiredClaim(claims, settings.LAKEHOUSE_OIDC_REQUIRED_CLAIM);
  const { iss, sub, iat, email } = claims;
  const said = verification(claims);
  const verified = said === undefined ? settings.LAKEHOUSE_OIDC_TRUST_EMAIL : said === true || said === "true";
  const groups = groupsOf(claims, settings.LAKEHOUSE_OIDC_GROUPS_CLAIM);
  // Refuse non-ASCII capitals: lower-casing one, such as the Kelvin sign, could yield someone else's address.
  const usable =
    typeof email === "string" && isValidLabel("user", email) && !/[^ -~]/.test(email.replace(/\p{Ll}|\p{Lo}/gu, ""));
  return {
    issuer: String(iss),
    subject: String(sub),
    email: usable && verified ? email.toLowerCase() : undefined,
    emailStatus: !usable ? "absent" : said === undefined ? "unstated" : "stated",
    groups: [...new Set(groups.filter((name) => isValidLabel("group", name)).map((name) => name.toLowerCase()))],
    issuedAt: new Date(Math.min(Number(iat) * 1000, Date.now())),
  };
}

const lacks: Record<Person["emailStatus"], { problem: string; hint: string }> = {
  absent: {
    problem: "sent none that can be used",
    hint: "If this is a program's token, sign in once by browser. Otherwise an administrator can have the provider send the claim `email`.",
  },
  unstated: {
    problem: "didn't say whether yours is",
    hint: "An administrator can have it send `email_verified` (at Entra ID, `xms_edov`), or set LAKEHOUSE_OIDC_TRUST_EMAIL.",
  },
  stated: { problem: "says that yours isn't", hint: "Verify your email there, then sign in again." },
};

/** The email by which a first sign-in finds its account. Fails, with the remedy, if there is none. */
export function verifiedEmail({ email, emailStatus }: Person): string {
  if (email) return email;
  // A login that an older release began has no status.
  const { problem, hint } = lacks[emailStatus] ?? lacks.absent;
  const message = `A first sign-in needs a verified email, and the identity provider ${problem}.`;
  throw new LakehouseError("UNAUTHENTICATED", message, { hint });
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
