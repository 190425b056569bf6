import type { MessageInitShape } from "@bufbuild/protobuf";
import type { PlanSchema, SessionContext } from "@lakehouse/proto/internal";
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { Statement } from "@lakehouse/sql";
import { hasCommands } from "../commits/transactions.ts";
import type { Decision } from "../decide/decide.ts";
import type { WriteDecision } from "../decide/decision.ts";
import type { Expansion } from "../guard/expansion.ts";
import type { Catalog } from "../service/index.ts";

/** What a plan tells the executor of its session. */
export function sessionPart(
  { settings }: Catalog,
  { context, scans }: Expansion,
  { id, version, transaction }: SessionContext,
  decision: Decision,
  statement: Statement | undefined,
): Pick<MessageInitShape<typeof PlanSchema>, "branch" | "transactionSnapshotId"> {
  if (!context.session) return {};
  if ("read" in decision && decision.read.case !== "read")
    throw new LakehouseError(
      "STATEMENT_NOT_ALLOWED",
      "Only DuckDB sees a transaction's snapshot and temporary tables.",
    );
  const commits = "commits" in decision;
  const branch = {
    sessionId: id,
    version,
    transactionId: transaction?.id,
    transactionSeconds: settings.LAKEHOUSE_TRANSACTION_SECONDS,
    appends: statement?.kind === "insert" && !statement.conflict,
    commits,
    hasCommands: commits && hasCommands(decision.intent),
    sourceIds: scans.flatMap(({ shape }) => (context.session?.own.has(shape) ? [] : BigInt(shape.id))),
  };
  return {
    transactionSnapshotId: commits ? undefined : transaction?.snapshotId,
    branch: context.session.hasBranch ? branch : undefined,
  };
}

/** A schema's id is in the lineage of what is built from it, so one that a transaction makes needs it before the commit. */
export async function withSchemaId({ database }: Catalog, decision: WriteDecision): Promise<WriteDecision> {
  if (!decision.intent?.ownerId) return decision;
  const [next] = await database.query<{ id: number }>(
    "SELECT nextval(pg_get_serial_sequence('catalog.schemas', 'id')) AS id",
    [],
  );
  return { ...decision, intent: { ...decision.intent, schemaId: next?.id } };
}
