import { listItems } from "@lakehouse/client";
import { durationIn } from "../arguments.ts";
import type { Program } from "../command.ts";
import { CommandError } from "../failure.ts";
import { collectColumnMask, keepingDormant, maskText, partsOf } from "../masks.ts";
import { note, printLines, printList, printMessages, printRows, warn } from "../output/print.ts";
import { confirm, dependentsOf, findNamed, noteRemoved, versionOf, yesHelp } from "../safety.ts";

const recipientFields = ["label", "recipientId", "lastUseTime", "expireTime", "revokeTime"];

export function addShareCommands(program: Program): void {
  const family = program.subcommand("share", "Share your tables with outsiders, over Delta Sharing");
  const onShare = (name: string, description: string) =>
    family.subcommand(name, description).argument("<name>", "the share");
  const printsProfile = (name: string, description: string, method: "createRecipient" | "rotateRecipient") =>
    onShare(name, description)
      .argument("<label>", "who they are, in the audit trail and as @me")
      .option(
        "--lifetime <time>",
        "how long the token lasts, such as 365d; if not given, 90d or what the recipient had",
        durationIn("s"),
      )
      .withLake(async ({ lake, project }, share, label, options) => {
        const { profile } = await lake.shares[method]({ project, share, label, lifetimeSeconds: options.lifetime });
        await printLines([profile]);
      });

  onShare("create", "Create a share").withLake(async ({ lake, project }, name) => {
    const { share } = await lake.shares.createShare({ project, name });
    note(`Created the share ${share?.name}.`);
  });
  family
    .subcommand("list", "List your shares; all of them for an administrator")
    .withLake(async ({ lake, project, format }) => {
      const fields = ["name", "owner", "tableCount", "recipientCount", "problem"];
      await printList(format, lake.shares.listShares, { project }, fields);
    });
  onShare("add", "Add a table or a view that you own")
    .argument("<schema.table>")
    .option("--filter <expr>", "share only rows where this is true; @me and @user_id stand for the recipient")
    .option("--mask <column=mask>", "blank, digest or an expression; repeat it for more", collectColumnMask)
    .option("--replace", "if the share has the table, replace its filter and masks there")
    .withLake(async ({ lake, project }, share, name, { filter, mask, replace }) => {
      // A script's unset variable must not share every row.
      if (filter === "") throw new CommandError("The filter is empty.");
      const all = listItems(lake.shares.listSharedTables, { project, share });
      const before = await findNamed(all, ({ schema, table }) => `${schema}.${table}`, `${name.schema}.${name.table}`);
      if (before && !replace)
        throw new CommandError(
          `The share ${share} already has ${name.schema}.${name.table}.`,
          "Give --replace to replace its filter and masks there.",
        );
      const masks = keepingDormant(mask, before?.policies ?? []);
      const { table, warnings } = await lake.shares.setSharedTable({
        project,
        share,
        ...name,
        filter,
        masks,
        ifVersion: versionOf(before),
      });
      noteRemoved(partsOf(before?.policies ?? []), partsOf(table?.policies ?? []));
      note(`The share ${share} serves ${name.schema}.${name.table}.`);
      warn(warnings);
    });
  onShare("remove", "Take a table out of a share")
    .argument("<schema.table>")
    .withLake(async ({ lake, project }, share, name) => {
      await lake.shares.removeSharedTable({ project, share, ...name });
      note(`Took ${name.schema}.${name.table} out of the share ${share}.`);
    });
  onShare("show", "List a share's tables, and say why any isn't served").withLake(
    async ({ lake, project, format }, share) => {
      const all = listItems(lake.shares.listSharedTables, { project, share });
      if (format === "json") return printMessages(format, all, []);
      const rows = await Array.fromAsync(all, ({ schema, table, policies, filtered, maskedColumns, problem }) => [
        `${schema}.${table}`,
        policies.flatMap(({ filter }) => filter || []).join("; "),
        policies.flatMap(({ masks }) => masks.map((mask) => `${mask.column}=${maskText(mask)}`)).join(", "),
        problem,
        filtered,
        maskedColumns.join(", "),
      ]);
      await printRows(format, ["table", "filter", "masks", "problem", "filtered", "maskedColumns"], rows);
    },
  );
  printsProfile(
    "recipient",
    "Add a recipient and print their profile file. It can't be shown again",
    "createRecipient",
  );
  onShare("recipients", "List a share's recipients").withLake(async ({ lake, project, format }, share) => {
    await printList(format, lake.shares.listRecipients, { project, share }, recipientFields);
  });
  printsProfile("rotate", "End a recipient's token, and print a profile file with a new one", "rotateRecipient");
  onShare("revoke", "End a recipient's token at once")
    .argument("[label]", "every recipient's if not given")
    .option("--yes", yesHelp)
    .withLake(async (context, share, label, options) => {
      const { lake, project } = context;
      if (label === undefined) await confirm(await dependentsOf(context, "share", share), options);
      if (label === undefined) await lake.shares.revokeShare({ project, share });
      else await lake.shares.revokeRecipient({ project, share, label });
      note(`Revoked ${label ?? "every recipient"} of the share ${share}.`);
    });
  onShare("delete", "Revoke every recipient, and delete the share")
    .option("--yes", yesHelp)
    .withLake(async (context, share, options) => {
      await confirm(await dependentsOf(context, "share", share), options);
      await context.lake.shares.deleteShare({ project: context.project, share });
      note(`Deleted the share ${share}.`);
    });
}
