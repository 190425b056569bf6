import { listItems } from "@lakehouse/client";
import type { TagPolicy } from "@lakehouse/proto/v1";
import { collect, dotted, schemaTableOrColumn } from "../arguments.ts";
import type { Program } from "../command.ts";
import { dryRunHelp, reportImpact } from "../impact.ts";
import { mask, maskText, partsOf } from "../masks.ts";
import { note, printList, printMessages, printRows, warn } from "../output/print.ts";
import { confirm, dependentsOf, findNamed, noteRemoved, versionOf, yesHelp } from "../safety.ts";

export function addTagCommands(program: Program): void {
  const tag = program.subcommand("tag", "Tag your schemas, tables and columns");
  const onObject = (name: string, description: string) =>
    tag.subcommand(name, description).argument("<schema[.table[.column]]>", "", schemaTableOrColumn).argument("<tag>");
  onObject("set", "Set a tag")
    .option("--dry-run", dryRunHelp)
    .withLake(async ({ lake, project, format }, object, tag, { dryRun }) => {
      const { warnings, impact } = await lake.policies.setTag({ project, ...object, tag, dryRun });
      if (!dryRun) note(`Tagged ${dotted(object)} with ${tag}.`);
      await reportImpact(format, impact, dryRun);
      warn(warnings);
    });
  onObject("remove", "Remove a tag").withLake(async ({ lake, project }, object, tag) => {
    await lake.policies.removeTag({ project, ...object, tag });
    note(`Removed the tag ${tag} from ${dotted(object)}.`);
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
    .option("--dry-run", dryRunHelp)
    .withLake(async ({ lake, project, format }, tag, { exempt: exemptGroups, dryRun, ...rules }) => {
      const before = await findNamed(listItems(lake.policies.listTagPolicies, { project }), (each) => each.tag, tag);
      const { tagPolicy, warnings, impact } = await lake.policies.setTagPolicy({
        project,
        tag,
        ...rules,
        exemptGroups,
        dryRun,
        ifVersion: versionOf(before),
      });
      if (!dryRun) {
        noteRemoved(partsOfTagPolicy(before), partsOfTagPolicy(tagPolicy));
        note(`Set the policy of the tag ${tag}.`);
      }
      await reportImpact(format, impact, dryRun);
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
