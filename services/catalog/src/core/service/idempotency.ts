import { hash } from "node:crypto";
import type { Principal } from "../governance/state.ts";
import type { Idempotency } from "./work.ts";

const digest = (value: unknown): string => hash("sha256", JSON.stringify(value));

/** The key is hashed with the caller's id, so nobody can use up or probe another principal's keys. */
export function idempotencyOf(caller: Principal, key: string, request: unknown[]): Idempotency | undefined {
  return key ? { key: digest([caller.id, key]), fingerprint: digest(request) } : undefined;
}
