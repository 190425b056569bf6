import { listAll } from "@lakehouse/client";
import { TagPolicySchema, TagSchema } from "@lakehouse/proto/lakehouse/v1/policies_pb";
import { type Command, InvalidArgumentError } from "commander";
import { collect, schemaOrTable, type TableName } from "../arguments.ts";
import { type Context, withLake } from "../context.ts";
import { mask, maskText, type TypedMask } from "../masks.ts";
import { note, printMessages, printRows } from "../output/print.ts";

type Tagged = TableName & { column: string };

export function addTagCommands(program: Command): void {
  const tag = program.command("tag").description("Tag your schemas, tables and columns");
  const onObject = (name: string, description: string) =>
    tag.command(name).description(description).argument("<schema[.table[.column]]>", "", tagged).argument("<tag>");
  onObject("set", "Set a tag").action(withLake(setTag));
  onObject("remove", "Remove a tag").action(withLake(removeTag));
  tag
    .command("list")
    .description("List the tags on what you may read; all of them for an administrator")
    .argument("[schema[.table]]", "only tags on and in this", schemaOrTable)
    .option("--tag <tag>", "only this tag")
    .action(withLake(listTags));

  const policy = program.command("tag-policy").description("Filter and mask all that has a tag; for administrators");
  policy
    .command("set <tag>")
    .description("Replace a tag's policy")
    .option("--filter <expr>", "for each table that has the tag, or whose schema has it")
    .option("--mask <mask>", "for each column that has the tag: blank, digest, or an expression of @value", mask)
    .option("--exempt <group>", "a group that it doesn't apply to; repeat it for more", collect)
    .action(withLake(setPolicy));
  policy.command("list").description("List the project's tag policies").action(withLake(listPolicies));
  policy.command("delete <tag>").description("Delete a tag's policy").action(withLake(deletePolicy));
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

async function setTag({ lake, project }: Context, object: Tagged, tag: string): Promise<void> {
  const { warnings } = await lake.policies.setTag({ project, ...object, tag });
  note(`Tagged ${nameOf(object)} with ${tag}.`);
  for (const warning of warnings) note(`warning: ${warning}`);
}

async function removeTag({ lake, project }: Context, object: Tagged, tag: string): Promise<void> {
  await lake.policies.removeTag({ project, ...object, tag });
  note(`Removed the tag ${tag} from ${nameOf(object)}.`);
}

async function listTags(
  { lake, project, format }: Context,
  within: TableName | undefined,
  { tag }: { tag?: string },
): Promise<void> {
  const all = listAll(
    (pageToken) => lake.policies.listTags({ project, ...within, tag, pageToken }),
    (page) => page.tags,
  );
  await printMessages(format, TagSchema, all, ["schema", "table", "column", "tag", "dormant"]);
}

async function setPolicy(
  { lake, project }: Context,
  tag: string,
  { exempt: exemptGroups, ...rules }: { filter?: string; mask?: TypedMask; exempt?: string[] },
): Promise<void> {
  const { warnings } = await lake.policies.setTagPolicy({ project, tag, ...rules, exemptGroups });
  note(`Set the policy of the tag ${tag}.`);
  for (const warning of warnings) note(`warning: ${warning}`);
}

async function listPolicies({ lake, project, format }: Context): Promise<void> {
  const all = listAll(
    (pageToken) => lake.policies.listTagPolicies({ project, pageToken }),
    (page) => page.tagPolicies,
  );
  if (format === "json") return printMessages(format, TagPolicySchema, all, []);
  const columns = ["tag", "filter", "mask", "exempt"].map((name) => ({ name }));
  const rows = await Array.fromAsync(all, (each) => [
    each.tag,
    each.filter,
    maskText(each.mask),
    each.exemptGroups.join(", "),
  ]);
  await printRows(format, { columns, rows });
}

async function deletePolicy({ lake, project }: Context, tag: string): Promise<void> {
  await lake.policies.deleteTagPolicy({ project, tag });
  note(`Deleted the policy of the tag ${tag}.`);
}
