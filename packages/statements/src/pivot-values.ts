/** Reads the values for a PIVOT that lists none. It is a read of the caller's like any other, so it sees no hidden row. */
import { text } from "node:stream/consumers";
import { create } from "@bufbuild/protobuf";
import { RowEncoding, SqlWorkSchema } from "@lakehouse/proto/internal";
import type { Call } from "@lakehouse/rpc";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { maxPivotValues } from "@lakehouse/sql";
import type { Driver, StatementRequest } from "./driver.ts";

export async function readPivotValues(
  run: Driver["run"],
  { statementId: _id, idempotencyKey: _key, ...request }: StatementRequest,
  query: string,
  call: Call,
): Promise<string[]> {
  const { defaultSchema, furtherSchemas, previewAs, atSnapshot, timeZone, skipCache } = sqlWorkOf(request);
  const delivery = { form: { case: "rows", value: { encoding: RowEncoding.JSON, maxRows: maxPivotValues } } } as const;
  const value = { text: query, defaultSchema, furtherSchemas, previewAs, atSnapshot, timeZone, skipCache, delivery };
  const { outcome, data } = await run({ ...request, work: { case: "sql", value } }, call).catch((error) =>
    Promise.reject(error instanceof LakehouseError ? error.with({ position: undefined }) : error),
  );
  const rows: [string][] = JSON.parse((await text(data)) || "[]");
  if (!outcome.truncated) return rows.flat();
  throw new LakehouseError("STATEMENT_TOO_LARGE", "A PIVOT takes up to 1,000 values of each expression.", {
    hint: "List those that you want: ON column IN (…).",
  });
}

export function withPivotValues(request: StatementRequest, lists: string[][]): StatementRequest {
  if (lists.length === 0) return request;
  const pivotValues = lists.map((values) => ({ values }));
  const { $typeName: _, ...work } = sqlWorkOf(request);
  return { ...request, work: { case: "sql", value: { ...work, pivotValues } } };
}

function sqlWorkOf({ work }: Pick<StatementRequest, "work">) {
  return create(SqlWorkSchema, work?.case === "sql" ? work.value : {});
}
