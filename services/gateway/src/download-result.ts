/** DownloadResult: a header, then the file that the engine wrote. */
import type { MessageInitShape } from "@bufbuild/protobuf";
import { type DownloadResultRequest, type DownloadResultResponseSchema, FileFormat } from "@lakehouse/proto/v1";
import type { Call } from "@lakehouse/rpc";
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { RunStatement } from "./sessions/api-sessions.ts";

const mediaTypes = new Map<FileFormat, string>([
  [FileFormat.CSV, "text/csv; charset=utf-8"],
  [FileFormat.JSONL, "application/jsonl"],
  [FileFormat.PARQUET, "application/vnd.apache.parquet"],
]);

export async function* downloadResult(
  run: RunStatement,
  request: DownloadResultRequest,
  call: Call,
): AsyncGenerator<MessageInitShape<typeof DownloadResultResponseSchema>> {
  const { sql: text, parameters, project, spreadsheetSafe, schema: defaultSchema, timeoutMs, label } = request;
  const format = request.format || FileFormat.CSV;
  const mediaType = mediaTypes.get(format);
  if (!mediaType) throw new LakehouseError("INVALID_REQUEST", `There is no format ${format}.`);
  if (spreadsheetSafe && format !== FileFormat.CSV) {
    throw new LakehouseError("INVALID_REQUEST", "Only CSV can be made spreadsheet-safe.");
  }
  const delivery = { form: { case: "file", value: { format, spreadsheetSafe } } } as const;
  const { engine, dialect, timeZone } = request;
  const work = {
    case: "sql",
    value: { text, parameters, defaultSchema, delivery, engine, dialect, timeZone },
  } as const;
  const { statementId, outcome, warnings, data } = await run(
    request.sessionId,
    { statementId: request.statementId || undefined, project, work, timeoutMs, label },
    call,
  );
  const { columns, snapshotId, rowCount, sizeBytes } = outcome;
  yield {
    part: { case: "header", value: { statementId, columns, snapshotId, rowCount, sizeBytes, mediaType, warnings } },
  };
  let sent = 0;
  for await (const value of data) {
    sent += value.length;
    yield { part: { case: "data", value } };
  }
  if (sent !== Number(sizeBytes)) throw new LakehouseError("UNAVAILABLE", "The download broke off.", { statementId });
}
