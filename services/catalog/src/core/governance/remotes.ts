/** Remotes and mounts as governance knows them, and who may use them. Pure. */
import { LakehouseError } from "@lakehouse/runtime/errors";
import { actsAs, denied } from "./access.ts";
import type { Actor, Grant, ProjectRules, SchemaRules } from "./state.ts";

export interface RemoteRules {
  id: number;
  name: string;
  storage: Record<"location" | "endpoint" | "region" | "secret", string>;
  iceberg: Record<"endpoint" | "warehouse" | "secret", string> | null;
  failure: string | null;
  storageFailure: string | null;
  grants: Grant[];
}

export interface MountRules {
  remoteId: number;
  namespace: string;
}

export function mayUse(actor: Actor, remote: RemoteRules, wanted: "read" | "write" = "read"): boolean {
  return remote.grants.some(
    ({ granteeId, privilege }) => actsAs(actor, granteeId) && (privilege === "write" || wanted === "read"),
  );
}

export function remoteNotFound(name: string): LakehouseError {
  return new LakehouseError("NOT_FOUND", `There is no remote "${name.slice(0, 100)}" that you may use.`, {
    hint: "An administrator registers remotes, and grants them.",
  });
}

/** One on which the actor has no grant answers as a missing one does. */
export function findRemote({ remotes }: ProjectRules, actor: Actor, name: string): RemoteRules {
  const remote = remotes.find((each) => each.name === name.toLowerCase());
  if (!remote || !mayUse(actor, remote)) throw remoteNotFound(name);
  return remote;
}

export function remoteOf({ remotes }: ProjectRules, { mount }: SchemaRules): RemoteRules | undefined {
  return remotes.find(({ id }) => id === mount?.remoteId);
}

/** A catalog that is marked is not asked, so that no statement waits for it. */
export function requireAnswering({ failure }: RemoteRules): void {
  if (!failure) return;
  throw new LakehouseError("REMOTE_FAILED", `The Iceberg catalog is marked as failing. ${failure}`, {
    hint: "It is tried again every five minutes, and when an administrator sets the remote again.",
  });
}

export function refuseOnMount(schema: SchemaRules): void {
  if (!schema.mount) return;
  throw denied(
    `The schema "${schema.name}" is a mount of data that Lakehouse doesn't own, so it is read-only.`,
    "Import a dataset to copy it into a table.",
  );
}

export function validNamespace(given: string): string {
  if (given === "" || (given.length <= 1000 && given.split(".").every((level) => /^[^\p{C}/\\]+$/u.test(level))))
    return given;
  throw new LakehouseError(
    "INVALID_NAME",
    "A namespace is up to 1,000 printable characters, with dots between its levels and no slash.",
  );
}
