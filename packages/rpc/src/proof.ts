/**
 * The token by which a service proves itself: `name.expiry.signature`. It is signed for one audience, the gRPC
 * service being called, so whoever receives it can't use it elsewhere. Both sides cache, so a call costs a look-up.
 */
import type { Identity } from "./identity.ts";

const lifetimeMs = 5 * 60_000;
const renewalMs = 60_000;
const clockSkewMs = 4 * 60_000;
const cacheSize = 1024;

export function createProver(identity: Identity): (audience: string) => string {
  const proofs = new Map<string, { proof: string; made: number }>();
  return (audience) => {
    const now = Date.now();
    const known = proofs.get(audience);
    if (known && Math.abs(now - known.made) < renewalMs) return known.proof;
    const claim = `${identity.name}.${now + lifetimeMs}`;
    const signature = Buffer.from(identity.sign(`call ${audience}`, Buffer.from(claim)));
    const proof = `${claim}.${signature.toString("base64url")}`;
    proofs.set(audience, { proof, made: now });
    return proof;
  };
}

/** The checker gives the name of the service that a proof is from, or undefined if it proves nothing. */
export function createProofChecker(identity: Identity, audience: string): (proof: string) => string | undefined {
  const verified = new Set<string>();
  return (proof) => {
    const [name = "", expiry = "", signature = ""] = proof.split(".");
    const remainingMs = Number(expiry) - Date.now();
    if (!(remainingMs > 0 && remainingMs <= lifetimeMs + clockSkewMs)) return undefined;
    if (verified.has(proof)) return name;
    const claim = Buffer.from(`${name}.${expiry}`);
    if (!identity.verify(name, `call ${audience}`, claim, Buffer.from(signature, "base64url"))) return undefined;
    if (verified.size >= cacheSize) verified.clear();
    verified.add(proof);
    return name;
  };
}
