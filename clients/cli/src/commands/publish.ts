import { listAll } from "@lakehouse/client";
import { CopyChoice, DeltaCopySchema } from "@lakehouse/proto/lakehouse/v1/publications_pb";
import { type Command, Option } from "commander";
import { schemaOrTable, type TableName, tableName, wordsOf } from "../arguments.ts";
import { type Context, withLake } from "../context.ts";
import { followJob } from "../jobs.ts";
import { counted, note, printMessages } from "../output/print.ts";

const choices = wordsOf(CopyChoice);
const copyOption = (): Option =>
  new Option("--copy <choice>", "for a table with policies: filtered and masked, or not").choices([...choices.keys()]);

interface IcebergOptions {
  remote: string;
  namespace: string;
  name?: string;
  replace?: boolean;
  copy?: string;
}

export function addPublishCommands(program: Command): void {
  const publish = program.command("publish").description("Hand copies of tables to other engines");
  publish
    .command("delta")
    .description("Keep a Delta copy of a table, or of each table in a schema, at the path that is its name")
    .argument("<schema[.table]>", "", schemaOrTable)
    .addOption(copyOption())
    .option("--no-wait", "answer once the job is queued")
    .action(
      withLake(async (context: Context, name: TableName, { copy = "", wait }: { copy?: string; wait: boolean }) => {
        const { job } = await context.lake.delta.publishDelta({
          project: context.project,
          ...name,
          copy: choices.get(copy),
        });
        await followJob(context, job, wait);
      }),
    );
  publish
    .command("iceberg")
    .description("Copy a table, once, into an Iceberg catalog")
    .argument("<schema.table>", "", tableName)
    .requiredOption("--remote <name>", "the catalog")
    .requiredOption("--namespace <name>", "it is created if it is missing")
    .option("--name <table>", "the copy's name, if not the table's")
    .option("--replace", "if the catalog has such a table, replace it")
    .addOption(copyOption())
    .action(withLake(publishIceberg));
  publish
    .command("list")
    .description("List the Delta copies of your tables, and how each stands")
    .action(withLake(list));
  publish
    .command("remove")
    .description("End a Delta publication, and delete its copies")
    .argument("<schema[.table]>", "", schemaOrTable)
    .option("--no-wait", "answer once the job is queued")
    .action(
      withLake(async (context: Context, name: TableName, { wait }: { wait: boolean }) => {
        await followJob(
          context,
          (await context.lake.delta.unpublishDelta({ project: context.project, ...name })).job,
          wait,
        );
      }),
    );
}

async function publishIceberg({ lake, project }: Context, name: TableName, { copy = "", ...to }: IcebergOptions) {
  const { rowCount } = await lake.mounts.publishIceberg({ project, ...name, ...to, copy: choices.get(copy) });
  note(`Published ${counted(rowCount, "row")} as ${to.namespace}.${to.name ?? name.table}.`);
}

function list({ lake, project, format }: Context): Promise<void> {
  const all = listAll(
    (pageToken) => lake.delta.listDeltaCopies({ project, pageToken }),
    (page) => page.copies,
  );
  const fields = ["schema", "table", "state", "deltaVersion", "snapshotId", "publishTime", "error.message"];
  return printMessages(format, DeltaCopySchema, all, fields);
}
