/**
 * Tokens that a recipient sends back later, signed with the service's key so that any replica can verify them. They
 * aren't encrypted, so they hold no policy key or content key: either could confirm a guess at a policy's text.
 */
import type { Identity } from "@lakehouse/rpc";

interface Purposes {
  /** One file, for as long as the token for which the link was made works. */
  "share link": {
    tokenId: string;
    schema: string;
    table: string;
    project: { name: string; bucket: string };
    key: string;
    size: number;
    expiresAt: number;
  };
  /** Lets a long job get new links to the very files that it began with. */
  "share refresh": { offered: string; statementId: string; version: number; expiresAt: number };
}

export type Link = Purposes["share link"];
export type Refresh = Purposes["share refresh"];

/** Encodes as base64url, which no client's URL library rewrites. */
export function sign<Purpose extends keyof Purposes>(
  identity: Identity,
  purpose: Purpose,
  facts: Purposes[Purpose],
): string {
  const data = Buffer.from(JSON.stringify(facts));
  return Buffer.concat([identity.sign(purpose, data), data]).toString("base64url");
}

const signatureBytes = 64;

/** Undefined unless this service signed it for this purpose. It may have expired. */
export function readSigned<Purpose extends keyof Purposes>(
  identity: Identity,
  purpose: Purpose,
  text: string,
): Purposes[Purpose] | undefined {
  const bytes = Buffer.from(text, "base64url");
  const signature = bytes.subarray(0, signatureBytes);
  const data = bytes.subarray(signatureBytes);
  return identity.verify(identity.name, purpose, data, signature) ? JSON.parse(data.toString()) : undefined;
}
