import { Argument } from "@commander-js/extra-typings";
import { listItems } from "@lakehouse/client";
import { type Dataset, Privilege, type Remote } from "@lakehouse/proto/v1";
import { count } from "../arguments.ts";
import type { Program } from "../command.ts";
import type { Context } from "../context.ts";
import { CommandError } from "../failure.ts";
import { counted, note, printList, printMessages, printRows, warn } from "../output/print.ts";
import { failWithFlags, withFlags } from "../read-options.ts";
import { confirm, dependentsOf, findNamed, noteRemoved, versionOf, yesHelp } from "../safety.ts";

export function addMountCommands(program: Program): void {
  const remote = program.subcommand("remote", "Register others' object storage and Iceberg catalogs");
  remote
    .subcommand("set <name>", "Register a remote, or replace its settings")
    .requiredOption("--location <url>", "s3://BUCKET/PREFIX; nothing outside it is read")
    .requiredOption("--secret <name>", "a secret with access_key_id and secret_access_key")
    .option("--endpoint <url>", "an S3-compatible store, if not AWS")
    .option("--region <name>", "the bucket's region, if not us-east-1")
    .option("--iceberg <url>", "the Iceberg REST catalog whose tables are in that location")
    .option("--warehouse <name>", "the catalog's warehouse")
    .option("--iceberg-secret <name>", "a secret with token, or with client_id and client_secret")
    .withLake(async ({ lake, project }, name, options) => {
      const { location, secret, endpoint, region, iceberg, warehouse, icebergSecret } = options;
      if (!iceberg && (warehouse || icebergSecret))
        throw new CommandError("--warehouse and --iceberg-secret need --iceberg.");
      const before = await findRemote({ lake, project }, name);
      const { remote, namespaces } = await lake.mounts.setRemote({
        project,
        name,
        storage: { location, secret, endpoint, region },
        iceberg: iceberg ? { endpoint: iceberg, warehouse, secret: icebergSecret } : undefined,
        ifVersion: versionOf(before),
      });
      noteRemoved(settingsOf(before), settingsOf(remote));
      const holding = iceberg ? ` It has ${counted(namespaces.length, "namespace")}.` : "";
      note(`Registered the remote ${remote?.name}.${holding}`);
      warn(remote?.problem ? [remote.problem] : []);
    });
  remote.subcommand("list", "List remotes, and show which are failing").withLake(({ lake, project, format }) => {
    const fields = ["name", "storage.location", "iceberg.endpoint", "problem"];
    return printList(format, lake.mounts.listRemotes, { project }, fields);
  });
  remote
    .subcommand("crawl <name>", "Show the datasets that a mount would hold, or a catalog's namespaces")
    .option("--namespace <name>", "of an Iceberg catalog")
    .withLake(async (context, name, { namespace }) => {
      const { lake, project, format } = context;
      const { datasets, namespaces } = await lake.mounts.crawlRemote({ project, name, namespace });
      if (namespaces.length === 0) return printDatasets(context, datasets);
      const rows = namespaces.map((each) => [each]);
      await printRows(format, ["namespace"], rows);
    });
  remote
    .subcommand("grant", "Let someone mount a remote or, with write, also publish to it")
    .addArgument(new Argument("<privilege>").choices(["read", "write"]))
    .argument("<name>")
    .argument("<grantee>", "EMAIL or group:NAME")
    .withLake(async ({ lake, project }, word, name, grantee) => {
      const privilege = word === "write" ? Privilege.WRITE : Privilege.READ;
      const before = (await findRemote({ lake, project }, name))?.grants.find(
        (each) => each.grantee === grantee.toLowerCase(),
      );
      await lake.mounts.grantRemote({ project, name, grantee, privilege, ifVersion: versionOf(before) });
      if (before?.privilege === Privilege.WRITE && word === "read") noteRemoved(["their grant to write"], []);
      note(`Granted ${word} on the remote ${name} to ${grantee}.`);
    });
  remote
    .subcommand("revoke <name>", "Take a grant away, which stops the mounts that its holder owns")
    .argument("<grantee>", "EMAIL or group:NAME")
    .withLake(async ({ lake, project }, name, grantee) => {
      await lake.mounts.revokeRemote({ project, name, grantee });
      note(`Revoked the grant of ${grantee} on the remote ${name}.`);
    });
  remote
    .subcommand("delete <name>", "Delete a remote, which stops its mounts")
    .option("--yes", yesHelp)
    .withLake(async (context, name, options) => {
      await confirm(await dependentsOf(context, "remote", name), options);
      await context.lake.mounts.deleteRemote({ project: context.project, name });
      note(`Deleted the remote ${name}.`);
    });

  const mount = program.subcommand("mount", "Read a remote's datasets in place. DROP SCHEMA removes a mount");
  mount
    .subcommand("create <schema>", "Make a read-only schema with a view for each dataset")
    .requiredOption("--remote <name>", "the remote to mount")
    .option("--namespace <name>", "of an Iceberg catalog")
    .withLake(async (context, schema, options) => {
      const { datasets } = await context.lake.mounts.createMount({ project: context.project, schema, ...options });
      await printDatasets(context, datasets);
      note(`Mounted ${counted(datasets.filter(({ problem }) => !problem).length, "dataset")} as the schema ${schema}.`);
    });
  mount
    .subcommand("refresh <schema>", "Crawl again, for new datasets and columns")
    .optionsGroup("Read options for the CSV files of one dataset, which replace those that it has:")
    .option("--dataset <name>", "the dataset; by itself, it has everything detected again")
    .option("--header", "the first row names the columns")
    .option("--no-header", "the first row is data")
    .option("--skip-rows <n>", "the lines above the table", count)
    .option("--skip-after-header <n>", "the rows between the header and the data, such as units", count)
    .option("--keep-footer", "read last rows that look like totals or notes as data")
    .withLake(async (context, schema, { dataset, ...options }) => {
      if (!dataset && Object.keys(options).length > 0) throw new CommandError("Read options need --dataset.");
      const csv = dataset ? { [dataset]: options } : {};
      const { datasets, warnings } = await context.lake.mounts
        .refreshMount({ project: context.project, schema, csv })
        .catch(failWithFlags);
      await printDatasets(context, datasets);
      warn(warnings);
      const broken = datasets.filter(({ problem }) => problem).length;
      note(
        `Found ${counted(datasets.length - broken, "dataset")}${broken > 0 ? `, and ${broken} that can't be read` : ""}.`,
      );
    });
  mount.subcommand("list", "List mounts").withLake(({ lake, project, format }) => {
    return printList(format, lake.mounts.listMounts, { project }, ["schema", "remote", "namespace", "owner"]);
  });
  mount
    .subcommand("import <mount.dataset> <schema.table>", "Copy a dataset into a table")
    .option("--replace", "if a table has the name, replace it")
    .withLake(async ({ lake, project }, from, to, { replace }) => {
      const source = { project, schema: from.schema, dataset: from.table };
      const target = { targetSchema: to.schema, targetTable: to.table, replace };
      const { rowCount, warnings } = await lake.mounts.importDataset({ ...source, ...target });
      warn(warnings);
      note(`Imported ${counted(rowCount, "row")} into ${to.schema}.${to.table}.`);
    });
}

function findRemote({ lake, project }: Pick<Context, "lake" | "project">, name: string): Promise<Remote | undefined> {
  return findNamed(listItems(lake.mounts.listRemotes, { project }), (each) => each.name, name);
}

function settingsOf(remote: Remote | undefined): string[] {
  const { location, endpoint, region, secret } = remote?.storage ?? {};
  const { endpoint: iceberg, warehouse, secret: icebergSecret } = remote?.iceberg ?? {};
  const settings = { location, endpoint, region, secret, iceberg, warehouse, "iceberg-secret": icebergSecret };
  return Object.entries(settings).flatMap(([flag, value]) => (value ? `--${flag} ${value}` : []));
}

function printDatasets({ format }: Context, datasets: Dataset[]): Promise<void> {
  return printMessages(
    format,
    datasets.map((each) => ({ ...each, problem: withFlags(each.problem) })),
    ["name", "format", "origin", "problem"],
  );
}
