import { basename, relative } from "node:path";
import { Option } from "@commander-js/extra-typings";
import { listItems } from "@lakehouse/client";
import type { RestoreOptions } from "@lakehouse/launcher/restore";
import { collect, schemaOrTable, type TableName, tableName } from "../arguments.ts";
import type { Program } from "../command.ts";
import { type Context, contextOf, interruptible } from "../context.ts";
import { CommandError } from "../failure.ts";
import { followJob } from "../jobs.ts";
import { counted, note, printLines, printMessages } from "../output/print.ts";

type Part = { table?: TableName; schema?: string; as?: TableName; wait: boolean; acknowledgeErasures?: boolean };

const fields = ["name", "time", "objectCount", "sizeBytes", "copiedBytes", "location"];
const wholeLake = ["dir", "keys", "lostKeys", "bucket"];

export function addBackupCommands(program: Program): void {
  program
    .subcommand("backup", "Back up the whole lake while it runs, and print where the backup is")
    .option("--full", "copy every object, and depend on no earlier backup")
    .option("--no-wait", "print the job's id and return")
    .withLake(backUp)
    .subcommand("list", "List the lake's backups, newest first")
    .withLake((context) => printMessages(context.format, backupsOf(context), fields));

  const part = <Flags extends string>(flags: Flags, description: string) =>
    new Option(flags, description).conflicts([...wholeLake, "drill"]);
  program
    .subcommand("restore", "Restore a whole lake into empty targets, or one table or schema into the live lake")
    .argument("<backup>", "its folder or s3:// URL, such as backups/20300131T090000Z")
    .addOption(new Option("--drill", "restore into scratch targets, compare, and clean up").conflicts(wholeLake))
    .option("--dir <dir>", "the folder for a dev lake, if not .lakehouse")
    .option("--keys <file>", "the keys.json of the dev lake that was backed up")
    .option("--lost-keys", "go on without the old keys: digests change, and named secrets must be set again")
    .option("--acknowledge-erasures", "restore although rows that were erased since will come back")
    .option("--bucket <project=bucket>", "another bucket for a project that has its own; may be repeated", collect)
    .addOption(part("--table <schema.table>", "only this table, into the live lake").argParser(tableName))
    .addOption(part("--schema <schema>", "only this schema, into the live lake").conflicts("table"))
    .addOption(part("--as <name>", "its new name").argParser(schemaOrTable))
    .option("--no-wait", "for a table or schema, print the job's id and return")
    .action(async function (path, options) {
      if (options.table || options.schema || options.as) return restorePart(contextOf(this), path, options);
      await interruptible((signal) => (options.drill ? runDrill(path, signal) : restoreLake(path, options, signal)));
    });
}

const backupsOf = ({ lake }: Context) => listItems(lake.backups.listBackups, {});

const shown = (path: string): string => (path.startsWith(`${process.cwd()}/`) ? relative("", path) : path);

async function backUp(context: Context, { full, wait }: { full?: boolean; wait: boolean }): Promise<void> {
  const { job: started } = await context.lake.backups.createBackup({ full });
  const job = await followJob({ ...context, project: "lake", format: "table" }, started, wait);
  for await (const backup of job ? backupsOf(context) : []) {
    if (backup.jobId !== job?.id) continue;
    note("No backup holds the lake's keys (in a dev lake, keys.json). Keep a copy of them somewhere else.");
    if (context.format !== "table") return printMessages(context.format, [backup], fields);
    return printLines([shown(backup.location)]);
  }
}

async function restorePart(
  context: Context,
  path: string,
  { table, schema, as, wait, acknowledgeErasures }: Part,
): Promise<void> {
  const from = table ?? (schema && { schema, table: "" });
  if (!from || !as || !from.table !== !as.table)
    throw new CommandError("Give --table SCHEMA.TABLE --as SCHEMA.TABLE, or --schema SCHEMA --as SCHEMA.");
  const request = {
    ...from,
    project: context.project,
    backup: basename(path),
    newSchema: as.schema,
    newTable: as.table,
    acknowledgeErasures,
  };
  await followJob(context, (await context.lake.backups.createRestore(request)).job, wait);
}

async function restoreLake(path: string, options: RestoreOptions, signal: AbortSignal): Promise<void> {
  const { runTask } = await import("@lakehouse/launcher/backups");
  const { restore } = await import("@lakehouse/launcher/restore");
  const { time, objects, bytes, dir, renewed, erasures } = await runTask(signal, (task) =>
    restore(path, options, task),
  );
  note(
    `Restored the lake as it was at ${time}: both databases, and ${counted(objects, "object")} of ${counted(bytes, "byte")}.`,
  );
  if (renewed) {
    note("warning: The old keys were not at hand. Digest masks give new digests, and named secrets must be set again.");
    if (dir) note("To keep both, restore again into another --dir, with --keys naming the old keys.json.");
  }
  if (erasures) note(`warning: Repeat these erasures: ${erasures}.`);
  note("Before anyone uses it, repeat the erasures, revocations and policy changes that came after that time.");
  if (dir) note(`Start it with: lakehouse dev --dir ${shown(dir)}`);
}

async function runDrill(path: string, signal: AbortSignal): Promise<void> {
  const { runTask } = await import("@lakehouse/launcher/backups");
  const { drill } = await import("@lakehouse/launcher/drill");
  try {
    const result = await runTask(signal, (task) => drill(path, task));
    if (result.faults.length > 0) throw new CommandError(result.faults.join("\n"));
    note(
      `${counted(result.objects, "object")} and ${counted(result.databaseTables, "table")} of Postgres match their checksums.`,
    );
    note(`Among those are the grants (${result.grants}) and the policies (${result.policies}).`);
    const how = result.byChecksum ? "by checksum" : "in number only, since another version of DuckDB hashed them";
    note(`The ${counted(result.rows, "row")} of ${counted(result.tables, "table")} match ${how}.`);
  } catch (error) {
    if (!signal.aborted) await printLines(["DRILL FAILED"]);
    throw error;
  }
  await printLines(["DRILL PASSED"]);
}
