/** Marks the Iceberg catalogs that fail, and clears the mark of those that answer again. */
import type { Queryable } from "@lakehouse/database";
import type { Report } from "@lakehouse/proto/internal";
import { hasReason } from "@lakehouse/runtime/errors";
import { recordChange } from "../../core/audit/records.ts";
import type { RemoteRules } from "../../core/governance/remotes.ts";
import { namespacesOf } from "../../core/planning/remote-access.ts";
import type { Catalog } from "../../core/service/index.ts";
import { raiseCounter } from "../../core/store/governance-store.ts";

export const nextCheck = "now() + interval '5 minutes'";

type Due = Pick<RemoteRules, "id" | "name" | "failure"> & {
  project: string;
  iceberg: NonNullable<RemoteRules["iceberg"]>;
};

/** Checks the Iceberg catalogs that are due. A replica claims each one by advancing its `check_at`. */
export async function checkRemotes(catalog: Catalog): Promise<void> {
  const due = await catalog.database.query<Due>(
    `UPDATE catalog.remotes SET check_at = ${nextCheck} WHERE iceberg IS NOT NULL AND check_at <= now()
     RETURNING id, project, name, iceberg, failure`,
    [],
  );
  await Promise.all(due.map((remote) => check(catalog, remote)));
}

async function check(catalog: Catalog, { id, project, name, iceberg, failure: before }: Due): Promise<void> {
  const failure = await namespacesOf(catalog, iceberg).then(
    () => null,
    (error) => (hasReason(error, "REMOTE_FAILED") ? error.message : Promise.reject(error)),
  );
  if (failure === before) return;
  await catalog.database.transaction(async (transaction) => {
    await raiseCounter(transaction);
    const marked = await transaction.query(
      "UPDATE catalog.remotes SET failure = $3 WHERE id = $1 AND iceberg = $2 RETURNING id",
      [id, iceberg, failure],
    );
    const action = `lakehouse.remote.${failure ? "fail" : "recover"}`;
    if (marked.length > 0)
      await recordChange(transaction, undefined, { action, project, target: name, details: { failure } });
  });
}

/** After a statement fails with REMOTE_FAILED, makes its project's Iceberg catalogs due for a check at once. */
export async function suspectRemotes(database: Queryable, reports: Report[]): Promise<void> {
  const ids = reports
    .filter(({ errorReason }) => errorReason === "REMOTE_FAILED")
    .map(({ statementId }) => statementId);
  if (ids.length === 0) return;
  await database.query(
    `UPDATE catalog.remotes SET check_at = now() WHERE iceberg IS NOT NULL AND failure IS NULL
     AND project IN (SELECT project FROM catalog.audit_records WHERE statement_id = ANY($1))`,
    [ids],
  );
}
