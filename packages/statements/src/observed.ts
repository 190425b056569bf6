/** Counts and times a driver's statements, and names them in their traces. */

import { annotate, counter, histogram } from "@lakehouse/runtime";
import { toLakehouseError } from "@lakehouse/runtime/errors";
import type { Driver } from "./driver.ts";

const statements = counter("lakehouse_statements_total", "Statements that have ended: OK, or their error's reason.", [
  "outcome",
]);
const durations = histogram("lakehouse_statement_duration_seconds", "How long statements took to succeed.", ["kind"]);
const reads = counter("lakehouse_reads_total", "Reads, by whether the result cache answered them.", ["cache"]);

export const retries = counter("lakehouse_statement_retries_total", "Attempts that were followed by another.", [
  "reason",
]);

export function observed(driver: Driver): Driver {
  return {
    ...driver,
    async run(request, call) {
      const started = performance.now();
      try {
        const result = await driver.run(request, call);
        const { columns, cached, retries } = result.outcome;
        const work = request.work?.case ?? "sql";
        const kind = work !== "sql" ? work : columns.length > 0 ? "read" : "write";
        statements.add({ outcome: "OK" });
        durations.observe({ kind }, (performance.now() - started) / 1000);
        if (kind === "read") reads.add({ cache: cached ? "hit" : "miss" });
        annotate({
          "lakehouse.statement_id": result.statementId,
          "lakehouse.cached": cached,
          "lakehouse.retries": retries,
        });
        return result;
      } catch (error) {
        const { reason, statementId } = toLakehouseError(error);
        statements.add({ outcome: reason });
        annotate({ "lakehouse.statement_id": statementId });
        throw error;
      }
    },
  };
}
