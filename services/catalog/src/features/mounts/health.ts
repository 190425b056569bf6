/** Marks the remotes whose storage or Iceberg catalog fails, and clears the mark of those that answer again. */

import type { Queryable } from "@lakehouse/database";
import type { Report } from "@lakehouse/proto/internal";
import { inBucket, parseLocation, unlessSilent } from "@lakehouse/remotes";
import { hasReason } from "@lakehouse/runtime/errors";
import { recordChange } from "../../core/audit/records.ts";
import type { RemoteRules } from "../../core/governance/remotes.ts";
import { accessTo, namespacesOf } from "../../core/planning/remote-access.ts";
import type { Catalog } from "../../core/service/index.ts";
import { raiseCounter } from "../../core/store/governance-store.ts";

const silenceMs = 5000;

/** SQL for when to ask again. Failing storage is asked sooner, so that the mark goes soon after its secret is mended. */
export const nextCheck = (storageFailure: string): string =>
  `now() + CASE WHEN ${storageFailure} IS NULL THEN interval '5 minutes' ELSE interval '30 seconds' END`;

type Due = Omit<RemoteRules, "grants"> & { project: string };

const asFailure = (error: unknown) => (hasReason(error, "REMOTE_FAILED") ? error.message : Promise.reject(error));

/** Lists the start of the remote's location, and gives why that failed, if it did. */
export async function storageFailureOf(catalog: Catalog, storage: RemoteRules["storage"]): Promise<string | null> {
  try {
    const access = await accessTo(catalog, await catalog.store.cached(), { storage, iceberg: null });
    const { bucket, prefix } = parseLocation(storage.location, () => false);
    await inBucket({ access, bucket, signal: new AbortController().signal }, (root) =>
      unlessSilent(silenceMs, async () => {
        for await (const _ of root.list(prefix)) return;
      }),
    );
    return null;
  } catch (error) {
    if (hasReason(error, "UNAVAILABLE")) throw error;
    // Executors may trust an authority that catalog isn't given, so a certificate that it refuses proves nothing.
    if (/CERT|SIGNATURE/.test(String((error as { cause?: { code?: string } }).cause?.code))) return null;
    return hasReason(error, "REMOTE_FAILED") ? error.message : "The remote's storage can't be listed.";
  }
}

/** Checks the remotes that are due. A replica claims each one by advancing its `check_at`. */
export async function checkRemotes(catalog: Catalog): Promise<void> {
  const due = await catalog.database.query<Due>(
    `UPDATE catalog.remotes SET check_at = ${nextCheck("storage_failure")} WHERE check_at <= now()
     RETURNING id, project, name, storage, iceberg, failure, storage_failure AS "storageFailure"`,
    [],
  );
  await Promise.all(due.map((remote) => check(catalog, remote)));
}

async function check(catalog: Catalog, before: Due): Promise<void> {
  const { id, project, name, storage, iceberg } = before;
  const [catalogFailure, storageFailure] = await Promise.all([
    iceberg && namespacesOf(catalog, iceberg).then(() => null, asFailure),
    storageFailureOf(catalog, storage),
  ]);
  if (catalogFailure === before.failure && storageFailure === before.storageFailure) return;
  await catalog.database.transaction(async (transaction) => {
    await raiseCounter(transaction);
    const marked = await transaction.query(
      `UPDATE catalog.remotes SET failure = $4, storage_failure = $5, check_at = least(check_at, ${nextCheck("$5::text")})
       WHERE id = $1 AND storage = $2 AND iceberg IS NOT DISTINCT FROM $3 RETURNING id`,
      [id, storage, iceberg, catalogFailure, storageFailure],
    );
    const failure = catalogFailure ?? storageFailure;
    const action = `lakehouse.remote.${failure ? "fail" : "recover"}`;
    if (marked.length > 0)
      await recordChange(transaction, undefined, { action, project, target: name, details: { failure } });
  });
}

/** After a statement fails with REMOTE_FAILED, makes its project's remotes due for a check at once. */
export async function suspectRemotes(database: Queryable, reports: Report[]): Promise<void> {
  const ids = reports
    .filter(({ errorReason }) => errorReason === "REMOTE_FAILED")
    .map(({ statementId }) => statementId);
  if (ids.length === 0) return;
  await database.query(
    `UPDATE catalog.remotes SET check_at = now() WHERE failure IS NULL
     AND project IN (SELECT project FROM catalog.audit_records WHERE statement_id = ANY($1))`,
    [ids],
  );
}
