/** What a request of REST or gRPC means in a session. Each is a batch of one statement. */
import { create, type MessageInitShape } from "@bufbuild/protobuf";
import { OutcomeSchema, type SqlWorkSchema } from "@lakehouse/proto/internal";
import type { Call } from "@lakehouse/rpc";
import { hasReason, LakehouseError } from "@lakehouse/runtime/errors";
import { foldName, quoteName, quoteText } from "@lakehouse/sql";
import type { Driver, StatementRequest, StatementResult } from "@lakehouse/statements";
import { type Command, commandOf, type SessionCommand } from "./commands.ts";
import type { Naming, Session } from "./session.ts";
import type { Open } from "./state.ts";
import { dialect, previewAs, searchPathOf } from "./variables.ts";

export interface ApiRequest extends StatementRequest {
  work: {
    case: "sql";
    value: Exclude<MessageInitShape<typeof SqlWorkSchema>, { $typeName: string }> & { text: string };
  };
}

const namingOf = ({ statementId, idempotencyKey, label }: ApiRequest): Naming => ({
  statementId,
  idempotencyKey,
  label,
});

function mistakeIn(request: ApiRequest, command: Command, session: Session, state: Open): string | undefined {
  const { engine, delivery } = request.work.value;
  const { implicit } = state.transaction;
  if (request.project && foldName(request.project) !== session.project) {
    return `The session belongs to the project "${session.project}".`;
  }
  if (request.idempotencyKey && !implicit && command.kind !== "commit") {
    return "Inside a transaction, only COMMIT takes an idempotency key.";
  }
  if (engine === "spark" && (!implicit || session.hasBranch)) {
    return "Spark sees neither a transaction nor temporary tables, so send this without a session.";
  }
  const downloads = delivery?.form?.case === "file";
  return downloads && command.kind !== "read" && command.kind !== "show" ? "Only a read can be downloaded." : undefined;
}

/** The request's own fields win over the session's settings. */
function withSettings(request: ApiRequest, { variables }: Open, usersSchema: string, text: string): ApiRequest {
  const { value } = request.work;
  const path = value.defaultSchema ? [value.defaultSchema] : searchPathOf(variables, usersSchema || "main");
  // No schema has this name, so an empty path finds nothing.
  const [defaultSchema = "pg_catalog", ...furtherSchemas] = path;
  const own = {
    previewAs: value.previewAs || variables[previewAs],
    dialect: value.dialect || variables[dialect],
    timeZone: value.timeZone || variables.timezone,
  };
  return {
    ...request,
    timeoutMs: request.timeoutMs || Number(variables.statement_timeout),
    work: { case: "sql", value: { ...value, text, defaultSchema, furtherSchemas, ...own, settings: variables } },
  };
}

export async function runInSession(
  session: Session,
  usersSchema: string,
  request: ApiRequest,
  call: Call,
): Promise<StatementResult> {
  const { text } = request.work.value;
  const command = commandOf(text);
  const state = session.admit(command);
  const mistake = mistakeIn(request, command, session, state);
  if (mistake) throw new LakehouseError("INVALID_REQUEST", mistake);
  const asking = (sql: string): ApiRequest => ({
    ...withSettings(request, state, usersSchema, sql),
    project: session.project,
  });

  function answer(): Promise<StatementResult> {
    switch (command.kind) {
      case "read":
      case "write":
        return session.run(command, asking(text), call, true);
      case "show":
        // The engine encodes the value, as it does any other.
        return session.describe(
          asking(`SELECT ${quoteText(state.variables[command.name] ?? "")} AS ${quoteName(command.name)}`),
          call,
        );
      case "empty":
      case "deallocate":
        // Only the wire has these, so catalog refuses them.
        return session.run({ kind: "read" }, asking(text), call, true);
      default:
        return perform(session, command, state, namingOf(request), call);
    }
  }

  const result = await answer();
  await session.endBatch(call);
  return result;
}

async function perform(
  session: Session,
  command: SessionCommand,
  { transaction }: Open,
  naming: Naming,
  call: Call,
): Promise<StatementResult> {
  const commits = command.kind === "commit";
  if (commits && transaction.implicit && naming.idempotencyKey) return session.findCommit(naming, call);
  const { result, warning } = await session.perform(command, naming, call, true);
  // Postgres answers with the tag ROLLBACK. Here there is no tag, and success would mean that it had committed.
  if (commits && transaction.failed) {
    throw new LakehouseError("TRANSACTION_FAILED", "The transaction had failed, so it was rolled back.");
  }
  const warnings = warning ? [warning] : [];
  return result ?? { statementId: "", outcome: create(OutcomeSchema), warnings, data: nothing() };
}

/** A session that has ended still tells whether a COMMIT with an idempotency key had landed. */
export async function afterTheEnd(
  driver: Driver,
  session: Session,
  request: ApiRequest,
  call: Call,
  ended: LakehouseError,
): Promise<StatementResult> {
  if (!request.idempotencyKey || commandOf(request.work.value.text).kind !== "commit") throw ended;
  // Once the branch is gone, a COMMIT that was still under way can no longer land.
  await driver.rollBack(session.id);
  return session
    .findCommit(namingOf(request), call)
    .catch((error) => Promise.reject(hasReason(error, "NO_TRANSACTION") ? ended : error));
}

async function* nothing(): AsyncIterable<Uint8Array> {}
