import { recordChange } from "../audit/records.ts";
import type { Catalog } from "../catalog.ts";
import { defaultProject } from "../governance/access.ts";
import { validLabel } from "../governance/names.ts";
import { addProject } from "../projects/projects.ts";
import { addPrincipal } from "./principals.ts";
import { addToken, maxLifetimeSeconds } from "./tokens.ts";

/** Gives a lake that has no principal its first administrator, and the default project. */
export async function bootstrap({ database, store, settings, log }: Catalog): Promise<void> {
  const { LAKEHOUSE_BOOTSTRAP_ADMIN: email, LAKEHOUSE_BOOTSTRAP_TOKEN: token } = settings;
  if ((await store.current()).principals.size > 0) return;
  if (!token) return log.warn("the lake has no administrator: set LAKEHOUSE_BOOTSTRAP_TOKEN");
  await database.transaction(async (transaction) => {
    if ((await store.beginChange(transaction)).principals.size > 0) return;
    const name = validLabel("user", email);
    const { id } = await addPrincipal(transaction, { name, kind: "user", administrator: true, defaultSchema: "" });
    await addToken(transaction, id, token, "bootstrap", maxLifetimeSeconds);
    await addProject(transaction, settings.LAKEHOUSE_SECRET_KEYS, { name: defaultProject, bucket: "" }, id);
    await recordChange(transaction, undefined, {
      action: "lakehouse.deployment.bootstrap",
      project: defaultProject,
      target: name,
    });
  });
}
