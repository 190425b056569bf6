/** The steps that run an erasure's conditions. Catalog stores them, and maintenance refers to them by index. */
import { json } from "node:stream/consumers";
import type { MessageInitShape } from "@bufbuild/protobuf";
import type { ErasureWorkSchema } from "@lakehouse/proto/internal";
import type { Call } from "@lakehouse/rpc";
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { Counts, Run } from "../jobs/index.ts";
import type { Maintenance } from "../maintenance.ts";

export async function countRows(
  { driver }: Maintenance,
  project: string,
  value: MessageInitShape<typeof ErasureWorkSchema>,
  call: Call,
): Promise<{ rows: number; warnings: string[] }> {
  const { data, warnings } = await driver.run({ project, work: { case: "erasure", value } }, call).catch((error) => {
    // Drop the position: it points into generated SQL, not into the caller's condition.
    throw error instanceof LakehouseError ? error.with({ position: undefined }) : error;
  });
  const [[rows]] = (await json(data)) as [[string | number]];
  return { rows: Number(rows), warnings };
}

export async function deleteRows({ maintenance, job, call }: Run, index: number): Promise<Counts> {
  const work = { case: "erasure", value: { erasureId: job.id, step: { case: "delete", value: index } } } as const;
  const { outcome } = await maintenance.driver.run({ project: job.project, work }, call).catch(withoutQuotes);
  return { rows: Number(outcome.rowCount) };
}

/** Fails if rows still match. They are not deleted, since running the condition again could hit unintended rows. */
export async function requireNoneLeft({ maintenance, job, call }: Run, index: number): Promise<Counts> {
  const work = { erasureId: job.id, step: { case: "recount", value: index } } as const;
  const { rows } = await countRows(maintenance, job.project, work, call).catch(withoutQuotes);
  if (rows === 0) return { rowsLeft: 0 };
  throw new LakehouseError("FAILED_PRECONDITION", `The condition still matches ${rows} of the table's rows.`, {
    hint: "They were written while the erasure ran, or it picks other rows each time. Stop their source, and erase again.",
  });
}

/** A job's error is stored, and these kinds can quote the condition or a row. */
function withoutQuotes(error: unknown): never {
  if (!(error instanceof LakehouseError)) throw error;
  if (error.code !== "INVALID_ARGUMENT" && error.reason !== "TABLE_NOT_FOUND") throw error;
  throw new LakehouseError(error.reason, "The condition failed.", { hint: "A dry run says why." });
}
