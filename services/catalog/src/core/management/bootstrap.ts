import { hostname } from "node:os";
import type { Database, Queryable } from "@lakehouse/database";
import { recordChange } from "../audit/records.ts";
import { defaultProject } from "../governance/access.ts";
import { validLabel } from "../governance/names.ts";
import { hashToken } from "../identity/authenticate.ts";
import { addToken, newSecret } from "../identity/token-rows.ts";
import type { Catalog } from "../service/index.ts";
import { raiseCounter } from "../store/governance-store.ts";
import { addPrincipal } from "./principals.ts";
import { addProject } from "./projects.ts";
import { maxLifetimeMs } from "./tokens.ts";

/** Makes a user an enabled administrator with this token, creating them if need be. Gives their id. */
async function letIn(transaction: Queryable, name: string, secret: string, label: string): Promise<string> {
  const [known] = await transaction.query<{ id: string }>(
    "UPDATE catalog.principals SET administrator = true, disabled = false WHERE name = $1 RETURNING id",
    [name],
  );
  const { id } = known ?? (await addPrincipal(transaction, { name, kind: "user", administrator: true }));
  await addToken(transaction, {
    principalId: id,
    secret,
    kind: "api",
    label,
    expiresAt: new Date(Date.now() + maxLifetimeMs),
  });
  return id;
}

/** For an operator who can reach the database, and so needs no token. Running replicas take the new one at once. */
export async function recoverAdministrator(
  database: Database,
  email: string,
): Promise<{ name: string; secret: string }> {
  const name = validLabel("user", email);
  const secret = newSecret();
  await database.transaction(async (transaction) => {
    await raiseCounter(transaction);
    await letIn(transaction, name, secret, "recovery");
    await recordChange(transaction, undefined, {
      action: "lakehouse.deployment.recover",
      target: name,
      details: { host: hostname() },
    });
  });
  return { name, secret };
}

/**
 * Creates the bootstrap administrator, their token and, in a new lake, the default project. It runs once per token: a
 * revoked token stays revoked.
 */
export async function bootstrap({ database, store, settings, log }: Catalog): Promise<void> {
  const { LAKEHOUSE_BOOTSTRAP_ADMIN: email, LAKEHOUSE_BOOTSTRAP_TOKEN: secret } = settings;
  if (!secret) {
    const orphaned = (await store.current()).projects.size === 0 && !settings.LAKEHOUSE_ADMINISTRATOR_GROUP;
    if (orphaned)
      log.warn("the lake has no administrator: set LAKEHOUSE_BOOTSTRAP_TOKEN or LAKEHOUSE_ADMINISTRATOR_GROUP");
    return;
  }
  await database.transaction(async (transaction) => {
    const { projects } = await store.beginChange(transaction);
    if ((await transaction.query("SELECT FROM catalog.tokens WHERE hash = $1", [hashToken(secret)])).length > 0) return;
    const name = validLabel("user", email);
    const id = await letIn(transaction, name, secret, "bootstrap");
    if (!projects.has(defaultProject))
      await addProject(transaction, settings.LAKEHOUSE_SECRET_KEYS, { name: defaultProject, bucket: "" }, id);
    await recordChange(transaction, undefined, {
      action: "lakehouse.deployment.bootstrap",
      project: defaultProject,
      target: name,
    });
  });
}
