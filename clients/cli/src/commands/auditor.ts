import { type Timestamp, timestampDate } from "@bufbuild/protobuf/wkt";
import { listAll } from "@lakehouse/client";
import { PolicyPeriodSchema, TableReaderSchema } from "@lakehouse/proto/lakehouse/v1/audit_pb";
import type { Command } from "commander";
import { pointInTime, schemaOrTable, type TableName, tableName } from "../arguments.ts";
import { type Context, withLake } from "../context.ts";
import { printMessages, printRows } from "../output/print.ts";

export function addAuditorCommands(program: Command): void {
  program
    .command("readers")
    .description("Say who could read a table between two times, and who did")
    .argument("<schema.table>", "", tableName)
    .option("--since <time>", "from this time, such as 2030-01-31, or this long ago, such as 2h", pointInTime)
    .option("--until <time>", "up to this time", pointInTime)
    .action(withLake(readers));
  program
    .command("policy-history")
    .description("List every policy, tag and tag policy that has been in force, newest first")
    .argument("[schema[.table]]", "only what bore on this", schemaOrTable)
    .action(withLake(policyHistory));
}

async function readers(
  { lake, project, format }: Context,
  target: TableName,
  times: { since?: Timestamp; until?: Timestamp },
): Promise<void> {
  const all = listAll(
    (pageToken) => lake.audit.listTableReaders({ project, ...target, ...times, pageToken }),
    (page) => page.readers,
  );
  if (format === "json") return printMessages(format, TableReaderSchema, all, []);
  const time = (value: Timestamp | undefined): string | null => (value ? timestampDate(value).toISOString() : null);
  // One row for each period, with the principal's reads on the first.
  const rows = (await Array.fromAsync(all)).flatMap(({ principal, access, readCount, lastReadTime }) =>
    (access.length > 0 ? access : [undefined]).map((period, index) => [
      principal,
      time(period?.startTime),
      time(period?.endTime),
      period?.reason ?? null,
      ...(index === 0 ? [Number(readCount), time(lastReadTime)] : [null, null]),
    ]),
  );
  await printRows(format, {
    columns: ["principal", "couldFrom", "couldUntil", "reason", "reads", "lastRead"].map((name) => ({ name })),
    rows,
  });
}

async function policyHistory({ lake, project, format }: Context, target: TableName | undefined): Promise<void> {
  const all = listAll(
    (pageToken) => lake.audit.listPolicyHistory({ project, ...target, pageToken }),
    (page) => page.periods,
  );
  await printMessages(format, PolicyPeriodSchema, all, [
    "target",
    "startTime",
    "endTime",
    "setBy",
    "endedBy",
    "policy",
    "tag",
    "tagPolicy",
  ]);
}
