import { InvalidArgumentError } from "@commander-js/extra-typings";
import { listItems } from "@lakehouse/client";
import type { TagPolicy } from "@lakehouse/proto/v1";
import { collect, schemaOrTable, type TableName } from "../arguments.ts";
import type { Program } from "../command.ts";
import { mask, maskText, partsOf } from "../masks.ts";
import { note, printList, printMessages, printRows, warn } from "../output/print.ts";
import { confirm, dependentsOf, findNamed, noteRemoved, versionOf, yesHelp } from "../safety.ts";

type Tagged = TableName & { column: string };

export function addTagCommands(program: Program): void {
  const tag = program.subcommand("tag", "Tag your schemas, tables and columns");
  const onObject = (name: string, description: string) =>
    tag.subcommand(name, description).argument("<schema[.table[.column]]>", "", tagged).argument("<tag>");
  onObject("set", "Set a tag").withLake(async ({ lake, project }, object, tag) => {
    const { warnings } = await lake.policies.setTag({ project, ...object, tag });
    note(`Tagged ${nameOf(object)} with ${tag}.`);
    warn(warnings);
  });
  onObject("remove", "Remove a tag").withLake(async ({ lake, project }, object, tag) => {
    await lake.policies.removeTag({ project, ...object, tag });
    note(`Removed the tag ${tag} from ${nameOf(object)}.`);
  });
  tag
    .subcommand("list", "List the tags on what you may read; all of them for an administrator")
    .argument("[schema[.table]]", "only tags on and in this")
    .option("--tag <tag>", "only this tag")
    .withLake(async ({ lake, project, format }, within, { tag }) => {
      const fields = ["schema", "table", "column", "tag", "dormant"];
      await printList(format, lake.policies.listTags, { project, ...within, tag }, fields);
    });

  const policy = program.subcommand("tag-policy", "Filter and mask all that has a tag; for administrators");
  policy
    .subcommand("set <tag>", "Replace a tag's policy")
    .option("--filter <expr>", "for each table that has the tag, or whose schema has it")
    .option("--mask <mask>", "for each column that has the tag: blank, digest, or an expression of @value", mask)
    .option("--exempt <group>", "a group that it doesn't apply to; repeat it for more", collect)
    .withLake(async ({ lake, project }, tag, { exempt: exemptGroups, ...rules }) => {
      const before = await findNamed(listItems(lake.policies.listTagPolicies, { project }), (each) => each.tag, tag);
      const { tagPolicy, warnings } = await lake.policies.setTagPolicy({
        project,
        tag,
        ...rules,
        exemptGroups,
        ifVersion: versionOf(before),
      });
      noteRemoved(partsOfTagPolicy(before), partsOfTagPolicy(tagPolicy));
      note(`Set the policy of the tag ${tag}.`);
      warn(warnings);
    });
  policy.subcommand("list", "List the project's tag policies").withLake(async ({ lake, project, format }) => {
    const all = listItems(lake.policies.listTagPolicies, { project });
    if (format === "json") return printMessages(format, all, []);

    const rows = await Array.fromAsync(all, (each) => [
      each.tag,
      each.filter,
      maskText(each.mask),
      each.exemptGroups.join(", "),
    ]);
    await printRows(format, ["tag", "filter", "mask", "exempt"], rows);
  });
  policy
    .subcommand("delete <tag>", "Delete a tag's policy")
    .option("--yes", yesHelp)
    .withLake(async (context, tag, options) => {
      await confirm(await dependentsOf(context, "tag policy", tag), options);
      await context.lake.policies.deleteTagPolicy({ project: context.project, tag });
      note(`Deleted the policy of the tag ${tag}.`);
    });
}

function partsOfTagPolicy(policy: TagPolicy | undefined): string[] {
  return partsOf(policy ? [{ ...policy, masks: policy.mask ? [policy.mask] : [] }] : []);
}

function tagged(text: string): Tagged {
  const parts: string[] = text.match(/"(?:[^"]|"")+"|[^".]+/g) ?? [];
  if (!text || parts.length > 3 || parts.join(".") !== text) {
    throw new InvalidArgumentError("Expected SCHEMA, SCHEMA.TABLE or SCHEMA.TABLE.COLUMN.");
  }
  const [schema = "", table = "", column = ""] = parts.map((part) => schemaOrTable(part).schema);
  return { schema, table, column };
}

const nameOf = ({ schema, table, column }: Tagged) => [schema, table, column].filter(Boolean).join(".");
