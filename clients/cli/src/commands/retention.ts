import { listAll } from "@lakehouse/client";
import { HoldSchema, RetentionSchema } from "@lakehouse/proto/lakehouse/v1/upkeep_pb";
import { type Command, InvalidArgumentError } from "commander";
import { schemaOrTable, type TableName, tableName } from "../arguments.ts";
import { type Context, withLake } from "../context.ts";
import { counted, note, printMessages } from "../output/print.ts";

const retentionFields = ["schema", "table", "days", "source", "daysInForce", "graceEndTime"];
const holdFields = ["schema", "table", "name", "version", "creator", "createTime"];

export function addRetentionCommands(program: Command): void {
  const retention = program.command("retention").description("See and set how long history is kept");
  retention
    .command("list")
    .description("List the retention of schemas, and of tables that have their own")
    .argument("[schema[.table]]", "", schemaOrTable)
    .action(withLake(listRetentions));
  retention
    .command("set")
    .description("Set it for a layer, another schema, or a table. A shorter one takes effect after a day")
    .argument("<schema[.table]>", "", schemaOrTable)
    .argument("<days>", "such as 90; with 0, no history is kept", days)
    .action(withLake(setRetention));
  retention
    .command("unset")
    .description("Have a table follow its schema again, or a schema the default")
    .argument("<schema[.table]>", "", schemaOrTable)
    .action(withLake((context, name: TableName) => setRetention(context, name, undefined)));

  const hold = program.command("hold").description("Keep a table's versions whatever its retention");
  const onHold = (name: string, description: string) =>
    hold.command(name).description(description).argument("<schema.table>", "", tableName).argument("<name>");
  onHold("create", "Keep a version, and all later ones, until the hold is released")
    .option("--version <id>", "a snapshot id from the table's history; by default the newest", version)
    .action(withLake(createHold));
  onHold("release", "End a hold").action(
    withLake(async ({ lake, project }, table: TableName, name: string) => {
      await lake.holds.releaseHold({ project, ...table, name });
      note(`Released the hold "${name}".`);
    }),
  );
  hold.command("list").description("List the holds on your tables").action(withLake(listHolds));
}

function days(text: string): number {
  if (/^\d{1,5}d?$/.test(text)) return Number.parseInt(text, 10);
  throw new InvalidArgumentError("Expected a whole number of days, such as 90.");
}

function version(text: string): bigint {
  if (/^\d{1,15}$/.test(text)) return BigInt(text);
  throw new InvalidArgumentError("Expected a snapshot id.");
}

function listRetentions({ lake, project, format }: Context, name: TableName | undefined): Promise<void> {
  const retentions = listAll(
    (pageToken) => lake.retention.listRetentions({ project, ...name, pageToken }),
    (page) => page.retentions,
  );
  return printMessages(format, RetentionSchema, retentions, retentionFields);
}

async function setRetention({ lake, project, format }: Context, name: TableName, days: number | undefined) {
  const { retention } = await lake.retention.setRetention({ project, ...name, days });
  if (!retention) return;
  await printMessages(format, RetentionSchema, [retention], retentionFields);
  if (retention.graceEndTime)
    note(`A shorter retention waits a day. Until then, history is kept for ${counted(retention.daysInForce, "day")}.`);
}

async function createHold(context: Context, table: TableName, name: string, { version }: { version?: bigint }) {
  const { hold } = await context.lake.holds.createHold({ project: context.project, ...table, name, version });
  await printMessages(context.format, HoldSchema, hold ? [hold] : [], holdFields);
}

function listHolds({ lake, project, format }: Context): Promise<void> {
  const holds = listAll(
    (pageToken) => lake.holds.listHolds({ project, pageToken }),
    (page) => page.holds,
  );
  return printMessages(format, HoldSchema, holds, holdFields);
}
