/** The job that checks a project's files. It reports, and never repairs. */
import type { Queryable } from "@lakehouse/database";
import { type Comparison, compareFiles } from "@lakehouse/ducklake";
import { IntegrityFindingSchema, IntegrityUnknownSchema } from "@lakehouse/proto/lakehouse/events/v1/integrity_pb";
import { reportFailure } from "@lakehouse/rpc";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { keptTables, upkeepOf } from "../compaction/tables.ts";
import type { JobKind, Run } from "../jobs/index.ts";
import { announce } from "../outbox.ts";
import { figuresOf, type IntegrityRecord, newsOf, totalOf } from "./findings.ts";

/** The counts cover the whole project, so they are recorded only if `counted`: the requester may see all of it. */
export const integrityJob: JobKind<{ counted: boolean }> = {
  name: "integrity",
  async perform(run, { counted }) {
    await run.step("compare", async () => {
      const { files, findings } = await check(run);
      const figures = (["missingFiles", "rowsLost", "changedFiles", "strangerFiles"] as const).map(
        (figure) => [figure, totalOf(findings, figure)] as const,
      );
      return counted ? { files, ...Object.fromEntries(figures) } : {};
    });
  },
};

async function check(run: Run): Promise<Comparison> {
  const { maintenance, job, call } = run;
  const { project } = job;
  const { root } = await keptTables(maintenance, project);
  const began = new Date();
  const options = { ceiling: maintenance.settings.LAKEHOUSE_LISTING_LIMIT, signal: call.signal };
  const comparison = await compareFiles(maintenance.ledger, project, root, options).catch(async (thrown) => {
    call.signal.throwIfAborted();
    const { message: reason, hint } = reportFailure(thrown, maintenance.log, "check integrity", job.id);
    await ifNewest(run, began, async (transaction) => {
      await transaction.query("UPDATE maintenance.integrity SET unknown = $2 WHERE project = $1", [project, reason]);
      const event = { type: "lakehouse.integrity.unknown", project, subject: "" };
      await announce(transaction, event, IntegrityUnknownSchema, { project, reason });
    });
    throw new LakehouseError("FAILED_PRECONDITION", `Integrity is unknown. ${reason}`, { hint });
  });
  await record(run, began, comparison);
  return comparison;
}

async function record(run: Run, began: Date, { findings, outsideCommits }: Comparison): Promise<void> {
  const { maintenance } = run;
  const { project } = run.job;
  const live = (await keptTables(maintenance, project)).tables.filter(({ dropped }) => !dropped);
  const names = new Map<number | null, string>(live.map(({ id, schema, table }) => [id, `${schema}.${table}`]));
  for (const { tableId, examples } of findings)
    maintenance.log.warn({ project, table: names.get(tableId), files: examples }, "files differ from the catalog");
  const damaged = findings
    .filter(({ missingFiles }) => missingFiles > 0)
    .map(({ tableId, missingFiles, rowsLost }) => ({
      tableId: BigInt(tableId ?? 0),
      missingFiles,
      rowsLost: BigInt(rowsLost),
    }));

  await ifNewest(run, began, async (transaction, before) => {
    await upkeepOf(maintenance).markDamage({ project, tables: damaged });
    await transaction.query(
      "UPDATE maintenance.integrity SET unknown = NULL, known_at = $2, findings = $3, outside_commits = $4 WHERE project = $1",
      [project, began, JSON.stringify(findings.map(({ examples: _, ...figures }) => figures)), outsideCommits],
    );
    for (const [type, finding] of newsOf(before.findings, findings)) {
      const table = finding.tableId === null ? "" : names.get(finding.tableId);
      if (table === undefined) continue;
      const data = { project, table, ...figuresOf(finding) };
      await announce(transaction, { type, project, subject: table }, IntegrityFindingSchema, data);
    }
  });
}

/** Runs `write` unless a check that began later has already recorded its result. */
function ifNewest(
  { maintenance, job }: Run,
  began: Date,
  write: (transaction: Queryable, before: IntegrityRecord) => Promise<void>,
): Promise<void> {
  return maintenance.database.transaction(async (transaction) => {
    const [before] = await transaction.query<IntegrityRecord>(
      `INSERT INTO maintenance.integrity (project, checked_at) VALUES ($1, $2)
       ON CONFLICT (project) DO UPDATE SET checked_at = $2 WHERE integrity.checked_at <= $2 RETURNING *`,
      [job.project, began],
    );
    if (before) await write(transaction, before);
  });
}
