import { listItems } from "@lakehouse/client";
import { CopyChoice } from "@lakehouse/proto/v1";
import { wordsOf } from "../arguments.ts";
import type { Program } from "../command.ts";
import { followJob } from "../jobs.ts";
import { counted, note, printList } from "../output/print.ts";
import { findNamed, noteRemoved, versionOf } from "../safety.ts";

const choices = wordsOf(CopyChoice);
const copyHelp = "for a table with policies: filtered and masked, or not";

export function addPublishCommands(program: Program): void {
  const publish = program.subcommand("publish", "Hand copies of tables to other engines");
  publish
    .command("delta <schema[.table]>")
    .description("Keep a Delta copy of a table, or of each table in a schema, at the path that is its name")
    .choice("--copy <choice>", copyHelp, choices.keys())
    .option("--no-wait", "answer once the job is queued")
    .withLake(async (context, name, { copy = "", wait }) => {
      const { lake, project } = context;
      const all = listItems(lake.delta.listPublications, { project });
      const before = await findNamed(all, ({ schema, table }) => `${schema}.${table}`, `${name.schema}.${name.table}`);
      const { job } = await lake.delta.publishDelta({
        project,
        ...name,
        copy: choices.get(copy),
        ifVersion: versionOf(before),
      });
      const chosen = [...choices].find(([, value]) => value === before?.copy)?.[0];
      noteRemoved([chosen && `the choice of a ${chosen} copy`], [`the choice of a ${copy} copy`]);
      await followJob(context, job, wait);
    });
  publish
    .subcommand("iceberg <schema.table>", "Copy a table, once, into an Iceberg catalog")
    .requiredOption("--remote <name>", "the catalog")
    .requiredOption("--namespace <name>", "it is created if it is missing")
    .option("--name <table>", "the copy's name, if not the table's")
    .option("--replace", "if the catalog has such a table, replace it")
    .choice("--copy <choice>", copyHelp, choices.keys())
    .withLake(async ({ lake, project }, name, { copy = "", ...to }) => {
      const { rowCount } = await lake.mounts.publishIceberg({ project, ...name, ...to, copy: choices.get(copy) });
      note(`Published ${counted(rowCount, "row")} as ${to.namespace}.${to.name ?? name.table}.`);
    });
  publish
    .subcommand("list", "List the Delta copies of your tables, and how each stands")
    .withLake(({ lake, project, format }) => {
      const fields = ["schema", "table", "state", "deltaVersion", "snapshotId", "publishTime", "error.message"];
      return printList(format, lake.delta.listDeltaCopies, { project }, fields);
    });
  publish
    .subcommand("remove <schema[.table]>", "End a Delta publication, and delete its copies")
    .option("--no-wait", "answer once the job is queued")
    .withLake(async (context, name, { wait }) => {
      const { job } = await context.lake.delta.unpublishDelta({ project: context.project, ...name });
      await followJob(context, job, wait);
    });
}
