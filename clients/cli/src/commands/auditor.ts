import { type Timestamp, timestampDate } from "@bufbuild/protobuf/wkt";
import { listItems } from "@lakehouse/client";
import { pointInTime } from "../arguments.ts";
import type { Program } from "../command.ts";
import { printList, printMessages, printRows } from "../output/print.ts";

const periodFields = ["target", "startTime", "endTime", "setBy", "endedBy", "policy", "tag", "tagPolicy"];

export function addAuditorCommands(program: Program): void {
  program
    .subcommand("readers <schema.table>", "Say who could read a table between two times, and who did")
    .option("--since <time>", "from this time, such as 2030-01-31, or this long ago, such as 2h", pointInTime)
    .option("--until <time>", "up to this time", pointInTime)
    .withLake(async ({ lake, project, format }, target, times) => {
      const all = listItems(lake.audit.listTableReaders, { project, ...target, ...times });
      if (format === "json") return printMessages(format, all, []);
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
      await printRows(format, ["principal", "couldFrom", "couldUntil", "reason", "reads", "lastRead"], rows);
    });
  program
    .subcommand("policy-history", "List every policy, tag and tag policy that has been in force, newest first")
    .argument("[schema[.table]]", "only what bore on this")
    .withLake(async ({ lake, project, format }, target) => {
      await printList(format, lake.audit.listPolicyHistory, { project, ...target }, periodFields);
    });
}
