import { listAll } from "@lakehouse/client";
import {
  type CsvOptions,
  type Dataset,
  DatasetSchema,
  MountSchema,
  RemoteSchema,
} from "@lakehouse/proto/lakehouse/v1/mounts_pb";
import { Privilege } from "@lakehouse/proto/lakehouse/v1/projects_pb";
import { Argument, type Command } from "commander";
import { count, type TableName, tableName } from "../arguments.ts";
import { type Context, withLake } from "../context.ts";
import { CommandError } from "../failure.ts";
import { counted, note, printMessages, printRows } from "../output/print.ts";

type RemoteOptions = Record<"location" | "secret", string> &
  Partial<Record<"endpoint" | "region" | "iceberg" | "warehouse" | "icebergSecret", string>>;

type RefreshOptions = { dataset?: string } & Partial<Omit<CsvOptions, `$${string}`>>;

export function addMountCommands(program: Command): void {
  const remote = program.command("remote").description("Register others' object storage and Iceberg catalogs");
  const onRemote = (name: string, description: string) =>
    remote.command(name).description(description).argument("<name>");
  onRemote("set", "Register a remote, or replace its settings")
    .requiredOption("--location <url>", "s3://BUCKET/PREFIX; nothing outside it is read")
    .requiredOption("--secret <name>", "a secret with access_key_id and secret_access_key")
    .option("--endpoint <url>", "an S3-compatible store, if not AWS")
    .option("--region <name>", "the bucket's region, if not us-east-1")
    .option("--iceberg <url>", "the Iceberg REST catalog whose tables are in that location")
    .option("--warehouse <name>", "the catalog's warehouse")
    .option("--iceberg-secret <name>", "a secret with token, or with client_id and client_secret")
    .action(withLake(setRemote));
  remote.command("list").description("List remotes, and show which are failing").action(withLake(listRemotes));
  onRemote("crawl", "Show the datasets that a mount would hold, or a catalog's namespaces")
    .option("--namespace <name>", "of an Iceberg catalog")
    .action(withLake(crawl));
  remote
    .command("grant")
    .description("Let someone mount a remote or, with write, also publish to it")
    .addArgument(new Argument("<privilege>").choices(["read", "write"]))
    .argument("<name>")
    .argument("<grantee>", "EMAIL or group:NAME")
    .action(
      withLake(async ({ lake, project }: Context, word: string, name: string, grantee: string) => {
        const privilege = word === "write" ? Privilege.WRITE : Privilege.READ;
        await lake.mounts.grantRemote({ project, name, grantee, privilege });
        note(`Granted ${word} on the remote ${name} to ${grantee}.`);
      }),
    );
  onRemote("revoke", "Take a grant away, which stops the mounts that its holder owns")
    .argument("<grantee>", "EMAIL or group:NAME")
    .action(
      withLake(async ({ lake, project }: Context, name: string, grantee: string) => {
        await lake.mounts.revokeRemote({ project, name, grantee });
        note(`Revoked the grant of ${grantee} on the remote ${name}.`);
      }),
    );
  onRemote("delete", "Delete a remote, which stops its mounts").action(
    withLake(async ({ lake, project }: Context, name: string) => {
      await lake.mounts.deleteRemote({ project, name });
      note(`Deleted the remote ${name}.`);
    }),
  );

  const mount = program.command("mount").description("Read a remote's datasets in place. DROP SCHEMA removes a mount");
  mount
    .command("create")
    .description("Make a read-only schema with a view for each dataset")
    .argument("<schema>")
    .requiredOption("--remote <name>", "the remote to mount")
    .option("--namespace <name>", "of an Iceberg catalog")
    .action(withLake(createMount));
  mount
    .command("refresh")
    .description("Crawl again, for new datasets and columns")
    .argument("<schema>")
    .optionsGroup("Read options for the CSV files of one dataset, which replace those that it has:")
    .option("--dataset <name>", "the dataset; by itself, it has everything detected again")
    .option("--header", "the first row names the columns")
    .option("--no-header", "the first row is data")
    .option("--skip-rows <n>", "the lines above the table", count)
    .option("--skip-after-header <n>", "the rows between the header and the data, such as units", count)
    .option("--keep-footer", "read last rows that look like totals or notes as data")
    .action(withLake(refreshMount));
  mount.command("list").description("List mounts").action(withLake(listMounts));
  mount
    .command("import")
    .description("Copy a dataset into a table")
    .argument("<mount.dataset>", "", tableName)
    .argument("<schema.table>", "", tableName)
    .option("--replace", "if a table has the name, replace it")
    .action(withLake(importDataset));
}

async function setRemote({ lake, project }: Context, name: string, options: RemoteOptions): Promise<void> {
  const { location, secret, endpoint, region, iceberg, warehouse, icebergSecret } = options;
  if (!iceberg && (warehouse || icebergSecret))
    throw new CommandError("--warehouse and --iceberg-secret need --iceberg.");
  const { remote, namespaces } = await lake.mounts.setRemote({
    project,
    name,
    storage: { location, secret, endpoint, region },
    iceberg: iceberg ? { endpoint: iceberg, warehouse, secret: icebergSecret } : undefined,
  });
  note(`Registered the remote ${remote?.name}.${iceberg ? ` It has ${counted(namespaces.length, "namespace")}.` : ""}`);
}

function listRemotes({ lake, project, format }: Context): Promise<void> {
  const all = listAll(
    (pageToken) => lake.mounts.listRemotes({ project, pageToken }),
    (page) => page.remotes,
  );
  return printMessages(format, RemoteSchema, all, ["name", "storage.location", "iceberg.endpoint", "problem"]);
}

function printDatasets({ format }: Context, datasets: Dataset[]): Promise<void> {
  return printMessages(format, DatasetSchema, datasets, ["name", "format", "origin", "problem"]);
}

async function crawl(context: Context, name: string, { namespace }: { namespace?: string }): Promise<void> {
  const { lake, project, format } = context;
  const { datasets, namespaces } = await lake.mounts.crawlRemote({ project, name, namespace });
  if (namespaces.length === 0) return printDatasets(context, datasets);
  await printRows(format, { columns: [{ name: "namespace" }], rows: namespaces.map((each) => [each]) });
}

async function createMount(context: Context, schema: string, options: { remote: string; namespace?: string }) {
  const { datasets } = await context.lake.mounts.createMount({ project: context.project, schema, ...options });
  await printDatasets(context, datasets);
  note(`Mounted ${counted(datasets.filter(({ problem }) => !problem).length, "dataset")} as the schema ${schema}.`);
}

async function refreshMount(context: Context, schema: string, { dataset, ...options }: RefreshOptions): Promise<void> {
  if (!dataset && Object.keys(options).length > 0) throw new CommandError("Read options need --dataset.");
  const csv = dataset ? { [dataset]: options } : {};
  const { datasets, warnings } = await context.lake.mounts.refreshMount({ project: context.project, schema, csv });
  await printDatasets(context, datasets);
  for (const warning of warnings) note(`warning: ${warning}`);
}

function listMounts({ lake, project, format }: Context): Promise<void> {
  const all = listAll(
    (pageToken) => lake.mounts.listMounts({ project, pageToken }),
    (page) => page.mounts,
  );
  return printMessages(format, MountSchema, all, ["schema", "remote", "namespace", "owner"]);
}

async function importDataset(
  { lake, project }: Context,
  from: TableName,
  to: TableName,
  { replace }: { replace?: boolean },
) {
  const target = { targetSchema: to.schema, targetTable: to.table, replace };
  const { rowCount, warnings } = await lake.mounts.importDataset({
    project,
    schema: from.schema,
    dataset: from.table,
    ...target,
  });
  for (const warning of warnings) note(`warning: ${warning}`);
  note(`Imported ${counted(rowCount, "row")} into ${to.schema}.${to.table}.`);
}
