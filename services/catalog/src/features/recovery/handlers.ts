import type { Queryable } from "@lakehouse/database";
import { RecoveryService } from "@lakehouse/proto/internal";
import type { CreateRestoreRequest } from "@lakehouse/proto/v1";
import { decrypt, encrypt, type Keyring } from "@lakehouse/runtime";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { foldName } from "@lakehouse/sql";
import { actAs, recordAct, recordChange } from "../../core/audit/records.ts";
import { findSchema, requireAdministrator, requireWritingToken } from "../../core/governance/access.ts";
import { actorById } from "../../core/governance/actors.ts";
import { dottedName, validName } from "../../core/governance/names.ts";
import { type Fields, projectCommand, runCommand } from "../../core/service/commands.ts";
import { serve, signedIn } from "../../core/service/index.ts";
import { erasuresSince } from "./later-erasures.ts";
import { freePlace, requireFreeSchema } from "./restore-work.ts";
import { findRestore, requesterOf, stagingPrefix, targetSchema } from "./restores.ts";
import { type Rules, rulesOf, type SavedRules } from "./saved-rules.ts";

export const createRestore = projectCommand(
  ({ backup, schema, table, newSchema, newTable, acknowledgeErasures }: Fields<CreateRestoreRequest>) => ({
    action: "lakehouse.backup.restore",
    target: dottedName(newSchema, newTable),
    details: { backup, from: dottedName(schema, table), ...(acknowledgeErasures && { acknowledgeErasures }) },
  }),
  async ({ caller, context, transaction }, asked) => {
    const from = foldName(asked.schema);
    const table = foldName(asked.table);
    requireAdministrator(caller);
    const into = table ? findSchema(context.project, asked.newSchema, () => true) : undefined;
    const schema = into?.name ?? requireFreeSchema(context, from, validName("schema", asked.newSchema));
    const name = into ? freePlace(context, from, into, validName("table", asked.newTable)).name : "";
    const erasures = await erasuresSince(transaction, context.project.name, asked.backup);
    if (erasures.length > 0 && !asked.acknowledgeErasures) {
      const message = `The backup is from before these erasures, so their rows may come back: ${erasures.join("; ")}.`;
      throw new LakehouseError("FAILED_PRECONDITION", message, {
        hint: "Acknowledge that with --acknowledge-erasures (acknowledgeErasures), and repeat them on the copy.",
      });
    }
    const id = crypto.randomUUID();
    const row = [id, context.project.name, caller.id, asked.backup, from, table, schema, name, into?.id];
    await transaction.query("INSERT INTO catalog.restores VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)", row);
    return {
      id,
      requesterId: caller.id,
      requester: caller.name,
      erasures,
      stagingPrefix: stagingPrefix(id),
      project: { name: context.project.name, bucket: context.project.bucket },
    };
  },
);

export const recoveryApi = serve(RecoveryService, { callers: ["maintenance"] }, (catalog) => {
  const { database, store, commits, settings } = catalog;
  return {
    admitRestore({ restore }, call) {
      if (!restore?.schema || !restore.table !== !restore.newTable)
        throw new LakehouseError("INVALID_REQUEST", "A table is restored as a table, and a schema as a schema.");
      return runCommand(catalog, call, createRestore, restore);
    },

    async admitBackup(_, call) {
      const { caller } = await signedIn(catalog, call);
      const action = "lakehouse.backup.create";
      try {
        requireAdministrator(caller);
        requireWritingToken(caller);
      } catch (error) {
        const details = { action, reason: (error as Error).message };
        await recordAct(database, caller, { action: "lakehouse.change.deny", details });
        throw error;
      }
      await recordAct(database, caller, { action });
      return { requesterId: caller.id, requester: caller.name };
    },

    async listRoots() {
      return { projects: [...(await store.current()).projects.values()].map(({ name, bucket }) => ({ name, bucket })) };
    },

    async restoreRules({ restoreId, savedRules, open }) {
      const restore = await findRestore(database, restoreId);
      const saved: SavedRules = JSON.parse(savedRules);
      await commits.apply(restore.project);
      return database.transaction(async (transaction) => {
        const governance = await store.beginChange(transaction);
        const requester = requesterOf(governance, restore);
        const project = governance.projects.get(restore.project);
        const schema = targetSchema(project, restore);
        const rules = rulesOf(project as NonNullable<typeof project>, restore, saved);
        await actAs(transaction, requester);
        if (open) {
          const grants = rules.grants.filter(({ granteeId }) => actorById(governance, granteeId));
          await openUp(transaction, restore.project, schema.id, { ...rules, grants });
        } else {
          await protect(transaction, schema.id, rules);
          if (!restore.new_table) await keepDigests(transaction, schema.id, saved, settings.LAKEHOUSE_SECRET_KEYS);
        }
        await recordChange(transaction, requester, {
          action: open ? "lakehouse.backup.restore_grants" : "lakehouse.backup.restore_policies",
          project: restore.project,
          target: [schema.name, restore.new_table].filter(Boolean).join("."),
          details: { backup: restore.backup },
        });
        return { warnings: rules.disarmed.map((tag) => `The tag "${tag}" had a policy then, and has none now.`) };
      });
    },
  };
});

async function protect(transaction: Queryable, schemaId: number, { policies, tags }: Rules): Promise<void> {
  await transaction.query(
    `INSERT INTO catalog.policies (schema_id, table_name, policy)
     SELECT $1::bigint, * FROM jsonb_to_recordset($2) AS p("table" text, policy jsonb)
     EXCEPT SELECT schema_id, table_name, policy FROM catalog.policies`,
    [schemaId, JSON.stringify(policies)],
  );
  await transaction.query(
    `INSERT INTO catalog.tags (schema_id, table_name, column_name, tag, dormant)
     SELECT $1::bigint, * FROM jsonb_to_recordset($2) AS t("table" text, "column" text, tag text, dormant boolean)
     ON CONFLICT DO NOTHING`,
    [schemaId, JSON.stringify(tags)],
  );
}

async function openUp(transaction: Queryable, project: string, schemaId: number, rules: Rules): Promise<void> {
  await transaction.query(
    `INSERT INTO catalog.grants (project, schema_id, table_name, privilege, grantee_id)
     SELECT $1::text, $2::bigint, * FROM jsonb_to_recordset($3) AS g("table" text, privilege text, "granteeId" uuid)
     ON CONFLICT DO NOTHING`,
    [project, schemaId, JSON.stringify(rules.grants)],
  );
  await transaction.query(
    `INSERT INTO catalog.table_checks (schema_id, table_name, checks)
     SELECT $1::bigint, * FROM jsonb_to_recordset($2) AS c("table" text, checks jsonb) ON CONFLICT DO NOTHING`,
    [schemaId, JSON.stringify(rules.checks)],
  );
}

/** Restores the schema's digest secret so that masked values join with the original's, if a current key opens it. */
async function keepDigests(transaction: Queryable, schemaId: number, { schema }: SavedRules, keys: Keyring) {
  const secret = decrypt(keys, Buffer.from(schema.digest_secret.slice(2), "hex"));
  const update = "UPDATE catalog.schemas SET digest_secret = $2 WHERE id = $1";
  if (secret) await transaction.query(update, [schemaId, encrypt(keys, secret)]);
}
