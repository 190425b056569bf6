/** The last steps of every load: stage the file that passed the gate in storage, and load it into the table. */
import type { MessageInitShape } from "@bufbuild/protobuf";
import { refusal, shown } from "@lakehouse/delimited";
import type { LoadWorkSchema, PrepareLoadResponse } from "@lakehouse/proto/internal";
import type { Call } from "@lakehouse/rpc";
import { named, type StatementResult } from "@lakehouse/statements";
import type { Passed } from "./gate/gate.ts";
import type { SizeLimits } from "./gate/limits.ts";
import { matchName } from "./gate/names.ts";
import type { Ingest } from "./ingest.ts";

export interface Staging {
  statementId: string;
  idempotencyKey?: string;
  prepared: PrepareLoadResponse;
  passed: Passed;
  load: MessageInitShape<typeof LoadWorkSchema>;
}

export function limitsOf({ settings }: Ingest): SizeLimits {
  return { unpacked: settings.LAKEHOUSE_IMPORT_UNPACKED_LIMIT, workbook: settings.LAKEHOUSE_IMPORT_WORKBOOK_LIMIT };
}

/** A key may be given as the file's header or as the column's name. */
export function keyColumn(key: string, { columns }: Passed): string {
  const names = columns.map(({ name }) => name);
  const name = columns.find(({ comment }) => comment && comment === key)?.name ?? matchName(key, names);
  if (!name) throw refusal(`The file has no key column ${shown(key)}.`, `It has ${names.join(", ")}.`);
  return name;
}

export async function stageAndLoad(
  { storage, driver, log }: Ingest,
  { statementId, idempotencyKey, prepared, passed, load }: Staging,
  call: Call,
): Promise<StatementResult> {
  const project = named(prepared.project);
  const root = storage.root(project);
  try {
    await root.putFile(prepared.stagingKey, passed.path);
    const work = { case: "load", value: load } as const;
    return await driver.run({ statementId, project: project.name, idempotencyKey, work }, call);
  } finally {
    await root
      .delete([prepared.stagingKey])
      .catch((err) => log.warn({ err, statementId }, "could not delete a staged file"));
  }
}
