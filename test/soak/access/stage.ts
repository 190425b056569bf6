/** A lake with one of everything, and a caller in each role. */
import { join } from "node:path";
import { createClient } from "@lakehouse/client";
import { Privilege } from "@lakehouse/proto/lakehouse/v1/projects_pb";
import { createBucket, startScriptedModel } from "@lakehouse/testing";
import { startLake, type User } from "../../e2e/harness/lake.ts";
import { objectsOf } from "../../e2e/harness/objects.ts";
import { remoteStorage } from "../../e2e/harness/remotes.ts";
import { startIceberg } from "../iceberg/servers.ts";

/**
 * Nobody has no token, and the stranger no grant. The reader and the writer have that grant on the schema `sales`. Its
 * owner may also create schemas, share, and use the remotes. The auditor and the administrator have no grant on it.
 */
export const roles = ["nobody", "stranger", "reader", "writer", "owner", "auditor", "administrator"] as const;
export type Role = (typeof roles)[number];

export const project = "lake";
export const schema = "sales";
export const emailOf = (name: string) => `${name}@example.com`;

export type Stage = Awaited<ReturnType<typeof setStage>>;

export async function setStage() {
  const model = await startScriptedModel();
  const [lake, bucket] = await Promise.all([startLake({ environment: model.environment }), createBucket()]);
  const iceberg = await startIceberg(join(lake.folder, "iceberg"), bucket);
  const { admin } = lake;
  const users = { nobody: { token: "", client: createClient({ url: lake.url, token: "" }) } } as Record<Role, User>;
  for (const role of roles.slice(1)) users[role] = await lake.user(emailOf(role));
  await lake.user(emailOf("bystander"));
  await admin.identity.updatePrincipal({ name: emailOf("auditor"), auditor: true });
  await admin.identity.updatePrincipal({ name: emailOf("administrator"), administrator: true });

  const owner = users.owner.client;
  for (const privilege of [Privilege.CREATE_SCHEMA, Privilege.SHARE])
    await admin.projects.createGrant({ project, privilege, grantee: emailOf("owner") });
  await owner.query("CREATE SCHEMA sales");
  await owner.query("CREATE TABLE sales.orders AS SELECT 1 AS id");
  await owner.projects.createGrant({ project, schema, privilege: Privilege.READ, grantee: emailOf("reader") });
  await owner.projects.createGrant({ project, schema, privilege: Privilege.WRITE, grantee: emailOf("writer") });
  await owner.sources.setSource({ project, name: "feed", source: { schema, table: "fed" } });

  await objectsOf(bucket).put("theirs/prices/all.csv", "id,price\n1,2\n");
  const storage = await remoteStorage(lake, bucket, "theirs");
  await admin.mounts.setRemote({ project, name: "bucket", storage });
  const warehouse = await remoteStorage(lake, bucket, "warehouse");
  await admin.mounts.setRemote({ project, name: "ice", storage: warehouse, iceberg: { endpoint: iceberg.url } });
  for (const name of ["bucket", "ice"])
    await admin.mounts.grantRemote({ project, name, grantee: emailOf("owner"), privilege: Privilege.WRITE });
  await owner.mounts.createMount({ project, schema: "mounted", remote: "bucket" });

  return { lake, users, admin, owner, storage, model, stop: () => iceberg.stop().then(lake.stop).then(model.stop) };
}
