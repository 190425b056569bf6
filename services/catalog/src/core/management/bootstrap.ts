import { recordChange } from "../audit/records.ts";
import { defaultProject } from "../governance/access.ts";
import { validLabel } from "../governance/names.ts";
import { hashToken } from "../identity/authenticate.ts";
import { addToken } from "../identity/token-rows.ts";
import type { Catalog } from "../service/index.ts";
import { addPrincipal } from "./principals.ts";
import { addProject } from "./projects.ts";
import { maxLifetimeMs } from "./tokens.ts";

/**
 * Creates the bootstrap administrator, their token and, in a new lake, the default project. It runs once per token: a
 * revoked token stays revoked, and setting a new one lets a locked-out operator back in.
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
    const { principals, projects } = await store.beginChange(transaction);
    if ((await transaction.query("SELECT FROM catalog.tokens WHERE hash = $1", [hashToken(secret)])).length > 0) return;
    const name = validLabel("user", email);
    const { id } =
      principals.values().find((each) => each.name === name) ??
      (await addPrincipal(transaction, { name, kind: "user" }));
    await transaction.query("UPDATE catalog.principals SET administrator = true, disabled = false WHERE id = $1", [id]);
    await addToken(transaction, {
      principalId: id,
      secret,
      kind: "api",
      label: "bootstrap",
      expiresAt: new Date(Date.now() + maxLifetimeMs),
    });
    if (!projects.has(defaultProject))
      await addProject(transaction, settings.LAKEHOUSE_SECRET_KEYS, { name: defaultProject, bucket: "" }, id);
    await recordChange(transaction, undefined, {
      action: "lakehouse.deployment.bootstrap",
      project: defaultProject,
      target: name,
    });
  });
}
