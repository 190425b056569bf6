import { InvalidArgumentError } from "@commander-js/extra-typings";
import { RetentionSource } from "@lakehouse/proto/v1";
import type { TableName } from "../arguments.ts";
import type { Program } from "../command.ts";
import type { Context } from "../context.ts";
import { counted, note, printList, printMessages } from "../output/print.ts";
import { noteRemoved } from "../safety.ts";

const retentionFields = ["schema", "table", "days", "source", "daysInForce", "graceEndTime"];
const holdFields = ["schema", "table", "name", "version", "creator", "createTime"];

export function addRetentionCommands(program: Program): void {
  const retention = program.subcommand("retention", "See and set how long history is kept");
  retention
    .subcommand("list [schema[.table]]", "List the retention of schemas, and of tables that have their own")
    .withLake(({ lake, project, format }, name) => {
      return printList(format, lake.retention.listRetentions, { project, ...name }, retentionFields);
    });
  retention
    .command("set <schema[.table]>")
    .description("Set it for a layer, another schema, or a table. A shorter one takes effect after a day")
    .argument("<days>", "such as 90; with 0, no history is kept", days)
    .withLake(setRetention);
  retention
    .subcommand("unset <schema[.table]>", "Have a table follow its schema again, or a schema the default")
    .withLake((context, name) => setRetention(context, name, undefined));

  const hold = program.subcommand("hold", "Keep a table's versions whatever its retention");
  hold
    .subcommand("create <schema.table> <name>", "Keep a version, and all later ones, until the hold is released")
    .option("--version <id>", "a snapshot id from the table's history; by default the newest", version)
    .withLake(async (context, table, name, { version }) => {
      const { hold } = await context.lake.holds.createHold({ project: context.project, ...table, name, version });
      await printMessages(context.format, hold ? [hold] : [], holdFields);
    });
  hold.subcommand("release <schema.table> <name>", "End a hold").withLake(async ({ lake, project }, table, name) => {
    await lake.holds.releaseHold({ project, ...table, name });
    note(`Released the hold "${name}".`);
  });
  hold.subcommand("list", "List the holds on your tables").withLake(({ lake, project, format }) => {
    return printList(format, lake.holds.listHolds, { project }, holdFields);
  });
}

function days(text: string): number {
  if (/^\d{1,5}d?$/.test(text)) return Number.parseInt(text, 10);
  throw new InvalidArgumentError("Expected a whole number of days, such as 90.");
}

function version(text: string): bigint {
  if (/^\d{1,15}$/.test(text)) return BigInt(text);
  throw new InvalidArgumentError("Expected a snapshot id.");
}

async function setRetention({ lake, project, format }: Context, name: TableName, days: number | undefined) {
  const [before] = (await lake.retention.listRetentions({ project, ...name, pageSize: 1 })).retentions;
  const { retention } = await lake.retention.setRetention({ project, ...name, days, ifVersion: before?.version });
  if (!retention) return;
  const wasOwn = before?.source === (name.table ? RetentionSource.TABLE : RetentionSource.SCHEMA);
  if (wasOwn && before.days !== days) noteRemoved([`the retention of ${counted(before.days, "day")}`], []);
  await printMessages(format, [retention], retentionFields);
  if (retention.graceEndTime)
    note(`A shorter retention waits a day. Until then, history is kept for ${counted(retention.daysInForce, "day")}.`);
}
