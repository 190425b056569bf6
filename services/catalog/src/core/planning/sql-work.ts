import type { SqlWork } from "@lakehouse/proto/internal";
import { FileFormat } from "@lakehouse/proto/v1";
import { enumWord } from "@lakehouse/rpc";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { withoutPolicyText } from "@lakehouse/sql";
import { requireShortQuestion } from "../audit/records.ts";
import { hasPolicyText } from "../decide/commands.ts";
import { classify, decideSql, textAndParameters } from "../decide/decide.ts";
import { classifyPostgres, decidePostgres } from "../decide/postgres-dialect.ts";
import { validDialect } from "../governance/names.ts";
import { idempotencyOf } from "../service/idempotency.ts";
import type { WorkKind } from "../service/index.ts";

/** The Postgres wire takes its rows as a file too, but names a format only for COPY. */
export function downloadDetails({ delivery }: SqlWork): { download?: string } {
  if (delivery?.form.case !== "file") return {};
  const download = delivery.form.value.copyFormat || enumWord(FileFormat, delivery.form.value.format);
  return download ? { download } : {};
}

export const sqlWork: WorkKind<SqlWork> = (work, { idempotencyKey }) => ({
  known: {
    action: "lakehouse.statement.other",
    sql: withoutPolicyText(work.text),
    defaultSchema: work.defaultSchema,
    details: {
      ...downloadDetails(work),
      ...(work.dialect === "postgres" && { dialect: work.dialect }),
      ...(work.timeZone && work.timeZone !== "UTC" && { timeZone: work.timeZone.slice(0, 100) }),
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
    const isPostgres = validDialect(work.dialect || "duckdb") === "postgres";
    const classified = isPostgres ? classifyPostgres(work) : classify(work);
    const { statement, parameters } = classified;
    if (statement.class !== "command" || !statement.actions.some(hasPolicyText)) facts.sql = work.text;
    facts.action = `lakehouse.statement.${work.previewAs ? "preview" : statement.class}`;
    if (
      statement.kind === "truncate" ||
      (statement.kind === "delete" && statement.expressions.length === 0 && !statement.joins)
    )
      facts.details = { ...facts.details, empties: true };
    return {
      statement,
      // A translation has their values in its text.
      parameters: isPostgres ? {} : parameters,
      idempotency:
        statement.class === "read" ? undefined : idempotencyOf(caller, idempotencyKey, textAndParameters(classified)),
      decide: (asker) => (isPostgres ? decidePostgres : decideSql)({ ...asker, isCallers: true }, work, classified),
    };
  },
});
