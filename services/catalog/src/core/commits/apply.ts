/**
 * DuckLake commits in one database, and what follows from a commit belongs in another. So catalog takes new commits in
 * order, and writes their effects, versions, outcomes and events, and its own cursor, in one transaction.
 */

import type { Queryable } from "@lakehouse/database";
import { type Commit, type CommittedStatement, commitsAfter, type Shape } from "@lakehouse/ducklake";
import { OutOfBandCommitSchema } from "@lakehouse/proto/lakehouse/events/v1/events_pb";
import { shareRuns } from "@lakehouse/runtime";
import { appendEvents, type Event, eventData } from "../events/log.ts";
import type { ProjectRules } from "../governance/state.ts";
import { differences, type TableChange } from "../store/differences.ts";
import { appendVersion } from "../store/versions.ts";
import { type Closable, close, followClosed, lastingFailureOf } from "./closing.ts";
import { attemptCommands } from "./failed-commands.ts";
import { applySkip, closeInDoubt, isUnknown, restartIfLost } from "./failovers.ts";
import type { Effects, Parts } from "./parts.ts";
import { follow, followSchemas, followSteps, type Landing } from "./steps.ts";
import { tableEvent } from "./table-event.ts";
import { asCommitted, noDifferences, type Step, type TransactionIntent } from "./transactions.ts";

export interface CommitApplier {
  /** Resolves once every commit that landed before the call is applied. */
  apply(project: string): Promise<void>;
  applyAll(): Promise<void>;
  /** Applies steps that no commit holds. If they define anything, it is a rehearsal, and must be rolled back. */
  applySteps(transaction: Queryable, rules: ProjectRules, steps: Step[]): Promise<Effects[]>;
}

const batchSize = 200;

export function createCommitApplier(parts: Parts): CommitApplier {
  const { database, ledger, store } = parts;

  async function catchUp(project: string): Promise<void> {
    for (;;) {
      const [cursor] = await database.query<Cursor>(
        `SELECT settled_id, shape_id, wary_until > now() AS wary, EXISTS (TABLE catalog.failovers) AS failed_over
         FROM catalog.projects WHERE name = $1`,
        [project],
      );
      const commits = cursor ? await commitsAfter(ledger, project, cursor.settled_id, batchSize) : [];
      if (!cursor) return;
      if (commits.length === 0) return cursor.wary ? restartIfLost(parts, project, cursor.settled_id) : undefined;
      const moved = await database.transaction((transaction) =>
        applyBatch(parts, transaction, project, cursor, commits),
      );
      if (moved && commits.length < batchSize) return;
    }
  }

  const apply = shareRuns(catchUp);

  return {
    apply,
    async applySteps(transaction, rules, steps) {
      const before = await parts.shapes(rules.name, rules.shapeId);
      const commit = { id: Number.MAX_SAFE_INTEGER };
      const landing: Landing = { transaction, project: rules.name, commit, shape: before, rules };
      return (await followSteps(parts, landing, before, steps)).effects;
    },
    async applyAll() {
      const { projects } = await store.current();
      const failure = (await Promise.allSettled(projects.keys().map(apply))).find((run) => run.status === "rejected");
      if (failure) throw failure.reason;
    },
  };
}

interface Cursor {
  settled_id: number;
  shape_id: number;
  wary: boolean;
  /** Only then can the control database have lost a commit's statement. */
  failed_over: boolean;
}

/** False if another replica moved the cursor first. */
async function applyBatch(
  parts: Parts,
  transaction: Queryable,
  project: string,
  cursor: Cursor,
  commits: Commit[],
): Promise<boolean> {
  const { id, shapeId } = commits.at(-1) as Commit;
  const governance = shapeId === cursor.shape_id ? undefined : await parts.store.beginChange(transaction);
  const move =
    "UPDATE catalog.projects SET settled_id = $3, shape_id = $4 WHERE name = $1 AND settled_id = $2 RETURNING name";
  if ((await transaction.query(move, [project, cursor.settled_id, id, shapeId])).length === 0) return false;

  const events: Event[] = [];
  let before = await parts.shapes(project, cursor.shape_id);
  let previousId = cursor.settled_id;
  for (const commit of commits) {
    const after = await parts.shapes(project, commit.shapeId);
    const isSkip = commit.id > previousId + 1 && commit.statements.length === 0;
    const unknown = cursor.failed_over && (await isUnknown(transaction, commit));
    const applied = isSkip
      ? applySkip(parts, transaction, project, commit, previousId)
      : applyCommit(parts, transaction, project, commit, before, after, unknown, governance?.projects.get(project));
    events.push(...(await applied));
    before = after;
    previousId = commit.id;
  }
  if (shapeId !== cursor.shape_id) await followClosed(transaction, project, before);
  await recordSuccesses(transaction, commits);
  await appendEvents(transaction, events);
  return true;
}

/** Applies each schema and table by itself, so that one which can't be applied is closed alone. Gives the events. */
async function applyCommit(
  parts: Parts,
  transaction: Queryable,
  project: string,
  commit: Commit,
  before: Shape,
  shape: Shape,
  unknown: boolean,
  rules: ProjectRules | undefined,
): Promise<Event[]> {
  const whole = differences(before, shape, commit.changes);
  const reshapes = commit.shapeId === commit.id;
  const [first] = commit.statements;
  const intent = first && (reshapes || first.idShift !== undefined) ? await intentOf(transaction, first) : {};
  const committed = intent.steps && asCommitted(intent, first?.idShift ?? 0);
  const statementIds = [...commit.statements.map(({ id }) => id), ...(committed?.statementIds ?? [])];
  const origin = { snapshotId: BigInt(commit.id), statementIds };
  const events: Event[] = [];
  async function applyPart(object: Closable, work: () => Promise<void>): Promise<void> {
    const err = await lastingFailureOf(transaction, work);
    const closed = err && (await close(transaction, project, object, origin));
    if (!closed) return;
    events.push(closed);
    // Postgres's details would quote a policy.
    parts.log.error({ project, table: closed.subject, snapshot: commit.id, cause: err.message }, "a table is closed");
  }

  const attempt: Landing["attempt"] = (commands, shapeThen, run) =>
    attemptCommands({ transaction, project, origin, events, shapes: [shapeThen, shape] }, commands, run);
  const landing: Landing = { transaction, project, commit, shape, rules, applyPart, attempt };
  if (committed) events.push(...(await followSteps(parts, landing, before, committed.steps)).events);
  else await followSchemas(parts, landing, { ...whole, intent }, unknown);
  const { createdSchemas, tables } = whole;
  const isUpkeep = commit.statements.some(({ upkeep }) => upkeep);
  const rows = first ? commit.statements.reduce((sum, { rowCount }) => sum + rowCount, 0) : null;
  for (const change of tables) {
    const table: TableChange = isUpkeep ? { ...change, operation: "compact" } : change;
    await applyPart(table.relation, async () => {
      const forKeepers = reshapes && !committed ? await follow(parts, landing, table, intent) : [];
      const rowCount = committed ? (committed.rowCounts.get(table.relation.id) ?? 0) : rows;
      await appendVersion(transaction, project, commit, table, { statementIds, rowCount });
      events.push(tableEvent(project, table, origin), ...forKeepers);
    });
  }
  if (intent.commands) await followSteps(parts, landing, shape, [{ ...noDifferences, intent }]);
  if (unknown) {
    const touched = tables.filter(({ operation }) => operation !== "drop").map(({ relation }) => relation);
    events.push(...(await closeInDoubt(transaction, project, [...createdSchemas, ...touched], origin)));
  }
  if (origin.statementIds.length > 0) return events;
  const data = eventData(OutOfBandCommitSchema, { project, snapshotId: origin.snapshotId });
  return [...events, { type: "lakehouse.commit.out_of_band", project, subject: "", data }];
}

export async function intentOf(database: Queryable, { id, attempt }: CommittedStatement): Promise<TransactionIntent> {
  const text = "SELECT intent FROM catalog.audit_records WHERE statement_id = $1 AND attempt = $2";
  const [record] = await database.query<{ intent: TransactionIntent | null }>(text, [id, attempt]);
  return record?.intent ?? {};
}

/** Records each committed statement as succeeded, in case its driver died or couldn't learn the outcome. */
async function recordSuccesses(transaction: Queryable, commits: Commit[]): Promise<void> {
  const landed = commits.flatMap(({ id, time, statements }) =>
    statements.map((statement) => ({ ...statement, snapshot: id, time })),
  );
  await transaction.query(
    `INSERT INTO catalog.statement_outcomes (statement_id, state, snapshot_id, row_count, retries, duration_ms)
     SELECT c.id, 'succeeded', c.snapshot, c."rowCount", c.attempt, greatest(extract(epoch FROM c.time - r.time) * 1000, 0)
     FROM json_to_recordset($1) AS c(id uuid, attempt integer, "rowCount" bigint, snapshot bigint, time timestamptz)
     JOIN catalog.audit_records r ON (r.statement_id, r.attempt) = (c.id, c.attempt)
     ORDER BY c.id ON CONFLICT DO NOTHING`,
    [JSON.stringify(landed)],
  );
}
