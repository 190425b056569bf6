import type { SqlWork } from "@lakehouse/proto/internal";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { requireShortQuestion } from "../audit/records.ts";
import { classify, decideSql } from "../decide/decide.ts";
import type { WorkKind } from "../service/index.ts";
import { idempotencyOf } from "./idempotency.ts";

export const sqlWork: WorkKind<SqlWork> = (work, { idempotencyKey }) => ({
  known: {
    action: "lakehouse.statement.other",
    sql: work.text,
    details: {
      ...(work.previewAs && { previewAs: work.previewAs }),
      ...(work.replayOf && { replayOf: work.replayOf }),
      ...(work.atSnapshot !== undefined && { atSnapshot: Number(work.atSnapshot) }),
      ...(work.delivery?.form.case === "columns" && { describeOnly: true }),
    },
  },
  prepare(caller, facts) {
    if (!["", "duckdb"].includes(work.engine))
      throw new LakehouseError("INVALID_REQUEST", 'The engine must be "duckdb" or "spark".');
    requireShortQuestion(work.question);
    facts.question = work.question;
    const classified = classify(work);
    const { statement, parameters, written } = classified;
    facts.action = `lakehouse.statement.${work.previewAs ? "preview" : statement.class}`;
    return {
      statement,
      parameters,
      idempotency:
        statement.class === "read" ? undefined : idempotencyOf(caller, idempotencyKey, [written, parameters]),
      decide: (asker) => decideSql(asker, work, classified),
    };
  },
});
