import { listAll } from "@lakehouse/client";
import { RecipientSchema, SharedTableSchema, ShareSchema } from "@lakehouse/proto/lakehouse/v1/shares_pb";
import type { Command } from "commander";
import { durationIn, type TableName, tableName } from "../arguments.ts";
import { type Context, withLake } from "../context.ts";
import { CommandError } from "../failure.ts";
import { type ColumnMask, collectColumnMask, maskText } from "../masks.ts";
import { note, printLines, printMessages, printRows } from "../output/print.ts";

export function addShareCommands(program: Command): void {
  const family = program.command("share").description("Share your tables with outsiders, over Delta Sharing");
  const onShare = (name: string, description: string) =>
    family.command(name).description(description).argument("<name>", "the share");
  const printsProfile = (name: string, description: string, method: "createRecipient" | "rotateRecipient") =>
    onShare(name, description)
      .argument("<label>", "who they are, in the audit trail and as @me")
      .option("--lifetime <time>", "how long the token lasts, such as 365d; 90d if not given", durationIn("s"))
      .action(
        withLake(async ({ lake, project }, share: string, label: string, options: { lifetime?: number }) => {
          const { profile } = await lake.shares[method]({ project, share, label, lifetimeSeconds: options.lifetime });
          await printLines([profile]);
        }),
      );

  onShare("create", "Create a share").action(withLake(create));
  family.command("list").description("List your shares; all of them for an administrator").action(withLake(list));
  onShare("add", "Add a table or a view that you own, or replace its filter and masks in the share")
    .argument("<schema.table>", "", tableName)
    .option("--filter <expr>", "share only rows where this is true; @me and @user_id stand for the recipient")
    .option("--mask <column=mask>", "blank, digest or an expression; repeat it for more", collectColumnMask)
    .action(withLake(add));
  onShare("remove", "Take a table out of a share").argument("<schema.table>", "", tableName).action(withLake(remove));
  onShare("show", "List a share's tables, and say why any isn't served").action(withLake(show));
  printsProfile(
    "recipient",
    "Add a recipient and print their profile file. It can't be shown again",
    "createRecipient",
  );
  onShare("recipients", "List a share's recipients").action(withLake(recipients));
  printsProfile("rotate", "End a recipient's token, and print a profile file with a new one", "rotateRecipient");
  onShare("revoke", "End a recipient's token at once")
    .argument("[label]", "every recipient's if not given")
    .action(withLake(revoke));
  onShare("delete", "Revoke every recipient, and delete the share").action(withLake(deleteShare));
}

async function create({ lake, project }: Context, name: string): Promise<void> {
  const { share } = await lake.shares.createShare({ project, name });
  note(`Created the share ${share?.name}.`);
}

async function list({ lake, project, format }: Context): Promise<void> {
  const all = listAll(
    (pageToken) => lake.shares.listShares({ project, pageToken }),
    (page) => page.shares,
  );
  await printMessages(format, ShareSchema, all, ["name", "owner", "tableCount", "recipientCount", "problem"]);
}

async function add(
  { lake, project }: Context,
  share: string,
  name: TableName,
  { filter, mask: masks }: { filter?: string; mask?: ColumnMask[] },
): Promise<void> {
  // A script's unset variable must not share every row.
  if (filter === "") throw new CommandError("The filter is empty.");
  const { warnings } = await lake.shares.setSharedTable({ project, share, ...name, filter, masks });
  note(`The share ${share} serves ${name.schema}.${name.table}.`);
  for (const warning of warnings) note(`warning: ${warning}`);
}

async function remove({ lake, project }: Context, share: string, name: TableName): Promise<void> {
  await lake.shares.removeSharedTable({ project, share, ...name });
  note(`Took ${name.schema}.${name.table} out of the share ${share}.`);
}

async function show({ lake, project, format }: Context, share: string): Promise<void> {
  const all = listAll(
    (pageToken) => lake.shares.listSharedTables({ project, share, pageToken }),
    (page) => page.tables,
  );
  if (format === "json") return printMessages(format, SharedTableSchema, all, []);
  const rows = await Array.fromAsync(all, ({ schema, table, policies, problem }) => [
    `${schema}.${table}`,
    policies.flatMap(({ filter }) => filter || []).join("; "),
    policies.flatMap(({ masks }) => masks.map((mask) => `${mask.column}=${maskText(mask)}`)).join(", "),
    problem,
  ]);
  await printRows(format, { columns: ["table", "filter", "masks", "problem"].map((name) => ({ name })), rows });
}

async function recipients({ lake, project, format }: Context, share: string): Promise<void> {
  const all = listAll(
    (pageToken) => lake.shares.listRecipients({ project, share, pageToken }),
    (page) => page.recipients,
  );
  await printMessages(format, RecipientSchema, all, [
    "label",
    "recipientId",
    "lastUseTime",
    "expireTime",
    "revokeTime",
  ]);
}

async function revoke({ lake, project }: Context, share: string, label: string | undefined): Promise<void> {
  if (label === undefined) await lake.shares.revokeShare({ project, share });
  else await lake.shares.revokeRecipient({ project, share, label });
  note(`Revoked ${label ?? "every recipient"} of the share ${share}.`);
}

async function deleteShare({ lake, project }: Context, share: string): Promise<void> {
  await lake.shares.deleteShare({ project, share });
  note(`Deleted the share ${share}.`);
}
