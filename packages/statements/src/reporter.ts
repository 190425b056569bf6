/** Tells catalog how statements ended, without making their clients wait. Reports that pile up go in one call. */
import { setTimeout } from "node:timers/promises";
import type { MessageInitShape } from "@bufbuild/protobuf";
import type { Outcome, PlanningService, ReportSchema } from "@lakehouse/proto/internal";
import { StatementState, type Usage } from "@lakehouse/proto/v1";
import type { Client } from "@lakehouse/rpc";
import { type Log, persist } from "@lakehouse/runtime";
import { hasReason, type LakehouseError } from "@lakehouse/runtime/errors";

type Progress = { statementId: string; retries: number; durationMs: number; usage?: Usage };

export interface Reporter {
  succeeded(progress: Progress, outcome: Outcome): void;
  failed(progress: Progress, error: LakehouseError): void;
  stop(): Promise<void>;
}

const tryForMs = 5 * 60_000;
const batchSize = 500;
const gatherMs = 20;

export function createReporter(planning: Client<typeof PlanningService>, log: Log): Reporter {
  const pending: MessageInitShape<typeof ReportSchema>[] = [];
  let sending: Promise<void> | undefined;
  let stopping = false;

  async function send(): Promise<void> {
    while (pending.length > 0) {
      if (!stopping) await setTimeout(gatherMs);
      const reports = pending.splice(0, batchSize);
      const away = (error: unknown): boolean => !stopping && hasReason(error, "UNAVAILABLE");
      await persist(tryForMs, away, () => planning.reportOutcomes({ reports })).catch((err) =>
        log.warn({ err, statements: reports.length }, "could not report how statements ended"),
      );
    }
    sending = undefined;
  }

  function report(entry: MessageInitShape<typeof ReportSchema>): void {
    pending.push(entry);
    sending ??= send();
  }

  return {
    succeeded: (progress, { snapshotId, rowCount, cached, fingerprint }) =>
      report({ ...progress, state: StatementState.SUCCEEDED, snapshotId, rowCount, cached, fingerprint }),
    failed(progress, { reason, message }) {
      // If that write did land, catalog will learn it from the commit.
      if (reason === "OUTCOME_UNKNOWN") return;
      const state = reason === "CANCELLED" ? StatementState.CANCELLED : StatementState.FAILED;
      report({ ...progress, state, errorReason: reason, errorMessage: message });
    },
    async stop() {
      stopping = true;
      await sending;
    },
  };
}
