/** A mount outlasts its remote and remembers its name, so that a remote that is made again can take it back. */
import type { Queryable } from "@lakehouse/database";
import type { RemoteRules } from "../../core/governance/remotes.ts";

export async function orphanMounts(transaction: Queryable, { id, name }: RemoteRules): Promise<void> {
  await transaction.query(
    `UPDATE catalog.schemas SET mount = mount || jsonb_build_object('formerRemote', $2::text)
     WHERE (mount ->> 'remoteId')::bigint = $1`,
    [id, name],
  );
}

/** Gives the mounts' names. Their owners need a grant on the new remote, as on any other. */
export async function reviveMounts(
  transaction: Queryable,
  project: string,
  { id, name, iceberg }: Pick<RemoteRules, "id" | "name" | "iceberg">,
): Promise<string[]> {
  const revived = await transaction.query<{ name: string }>(
    `UPDATE catalog.schemas SET mount = mount - 'formerRemote' || jsonb_build_object('remoteId', $2::bigint)
     WHERE project = $1 AND mount ->> 'formerRemote' = $3 AND (mount ->> 'namespace' <> '') = $4 RETURNING name`,
    [project, id, name, !!iceberg],
  );
  return revived.map((schema) => schema.name);
}
