/** What travels with a request, and the metadata that carries it. */

import { randomUUID } from "node:crypto";
import { Metadata } from "@grpc/grpc-js";
import { currentTraceparent } from "@lakehouse/runtime";
import { LakehouseError } from "@lakehouse/runtime/errors";

export interface Call {
  /** Aborts if the caller hangs up before the answer is complete. */
  signal: AbortSignal;
  requestId: string;
  /** The end caller's bearer token. */
  token: string | undefined;
  /** The end caller's IP address. */
  peer: string;
  /** The end caller's, if they sent one. */
  idempotencyKey?: string;
  /** The authenticated name of the service that made this call. It is not forwarded to further calls. */
  service?: string;
}

const keys = {
  requestId: "lakehouse-request-id",
  peer: "lakehouse-peer",
  idempotencyKey: "idempotency-key",
  proof: "lakehouse-service",
};

export function bearerToken(authorization: string | undefined): string | undefined {
  return /^bearer +([!-~]{1,8192})$/i.exec(authorization ?? "")?.[1];
}

export function writeMetadata(
  { token, requestId, peer, idempotencyKey }: Partial<Call>,
  proof: string | undefined,
): Metadata {
  const metadata = new Metadata();
  if (token) {
    if (!bearerToken(`Bearer ${token}`)) throw new LakehouseError("UNAUTHENTICATED", "The token is malformed.");
    metadata.set("authorization", `Bearer ${token}`);
  }
  if (requestId) metadata.set(keys.requestId, requestId);
  if (peer) metadata.set(keys.peer, peer);
  if (idempotencyKey) metadata.set(keys.idempotencyKey, idempotencyKey);
  if (proof) metadata.set(keys.proof, proof);
  const traceparent = currentTraceparent();
  if (traceparent) metadata.set("traceparent", traceparent);
  return metadata;
}

export function readProof(metadata: Metadata): string {
  return text(metadata, keys.proof) ?? "";
}

/** The request id and the end caller's address in the metadata are trusted only if one of our services sent them. */
export function readCall(metadata: Metadata, socketPeer: string, signal: AbortSignal, fromService: boolean): Call {
  const passedOn = (key: string) => (fromService ? text(metadata, key) : undefined);
  return {
    signal,
    requestId: passedOn(keys.requestId) ?? randomUUID(),
    token: bearerToken(text(metadata, "authorization")),
    peer: passedOn(keys.peer) ?? socketPeer.replace(/:\d+$/, ""),
    idempotencyKey: text(metadata, keys.idempotencyKey),
  };
}

function text(metadata: Metadata, key: string): string | undefined {
  return metadata.get(key)[0]?.toString();
}
