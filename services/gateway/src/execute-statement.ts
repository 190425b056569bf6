/** ExecuteStatement. The engine has already encoded the rows, so the gateway appends them without parsing. */

import { create, toBinary } from "@bufbuild/protobuf";
import { RowEncoding } from "@lakehouse/proto/internal";
import { type ExecuteStatementRequest, ExecuteStatementResponseSchema } from "@lakehouse/proto/v1";
import { type Call, maxMessageBytes } from "@lakehouse/rpc";
import { currentTraceId } from "@lakehouse/runtime";
import { capped, formatBytes } from "@lakehouse/runtime/bytes";
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { RunStatement } from "./sessions/api-sessions.ts";

export async function executeAsProtobuf(
  run: RunStatement,
  request: ExecuteStatementRequest,
  call: Call,
): Promise<Uint8Array> {
  const { summary, data } = await execute(run, request, RowEncoding.PROTOBUF, call);
  const head = toBinary(ExecuteStatementResponseSchema, create(ExecuteStatementResponseSchema, summary));
  const tooLarge = () =>
    new LakehouseError("REQUEST_TOO_LARGE", `The rows take more than one message's ${formatBytes(maxMessageBytes)}.`, {
      hint: "Ask for fewer rows, or use DownloadResult.",
      statementId: summary.statementId,
    });
  const rows = await Array.fromAsync(capped(data, maxMessageBytes - head.length, tooLarge));
  return Buffer.concat([head, ...rows]);
}

export async function* executeAsJson(
  run: RunStatement,
  request: ExecuteStatementRequest,
  call: Call,
): AsyncGenerator<Uint8Array> {
  const { summary, data } = await execute(run, request, RowEncoding.JSON, call);
  const { statementId, columns, rowsAffected, truncated, cached, snapshotId, retries, warnings } = summary;
  const before = JSON.stringify({ statementId, columns: columns.map(({ name, type }) => ({ name, type })) });
  const after = JSON.stringify({
    rowsAffected: Number(rowsAffected),
    truncated,
    cached,
    snapshotId: Number(snapshotId),
    retries,
    warnings,
    traceId: summary.traceId,
  });
  yield Buffer.from(`${before.slice(0, -1)},"rows":`);
  let size = 0;
  for await (const part of data) {
    size += part.length;
    yield part;
  }
  yield Buffer.from(`${size ? "" : "[]"},${after.slice(1)}`);
}

async function execute(run: RunStatement, request: ExecuteStatementRequest, encoding: RowEncoding, call: Call) {
  const { sql: text, parameters, project, maxRows, schema: defaultSchema, timeoutMs, label } = request;
  const idempotencyKey = request.idempotencyKey || call.idempotencyKey;
  const delivery = { form: { case: "rows", value: { encoding, maxRows } } } as const;
  const work = {
    case: "sql",
    value: {
      text,
      parameters,
      defaultSchema,
      delivery,
      previewAs: request.previewAs,
      engine: request.engine,
      dialect: request.dialect,
      timeZone: request.timeZone,
      question: request.question,
      skipCache: request.useCache === false,
    },
  } as const;
  const { statementId, outcome, warnings, data } = await run(
    request.sessionId,
    { statementId: request.statementId || undefined, project, work, timeoutMs, idempotencyKey, label },
    call,
  );
  const { columns, rowCount, truncated, cached, snapshotId, retries } = outcome;
  // A read's count is of rows returned.
  const rowsAffected = columns.length > 0 && !outcome.returning ? 0n : rowCount;
  const traceId = currentTraceId();
  return {
    summary: { statementId, traceId, columns, rowsAffected, truncated, cached, snapshotId, retries, warnings },
    data,
  };
}
