import { listAll } from "@lakehouse/client";
import { ExplainAccessResponseSchema, PolicySchema, ReachSchema } from "@lakehouse/proto/lakehouse/v1/policies_pb";
import { Privilege } from "@lakehouse/proto/lakehouse/v1/projects_pb";
import { quoteName } from "@lakehouse/sql";
import type { Command } from "commander";
import { collect, positiveInteger, type TableName, tableName } from "../arguments.ts";
import { type Context, interruptible, withLake } from "../context.ts";
import { type ColumnMask, collectColumnMask, maskText } from "../masks.ts";
import { note, printMessages, printRows } from "../output/print.ts";
import { runStatement } from "../sql/run-statement.ts";

export function addPolicyCommands(program: Command): void {
  const policy = program.command("policy").description("Filter the rows and mask the columns of your tables");
  const onTable = (name: string, description: string) =>
    policy.command(name).description(description).argument("<schema.table>", "", tableName);

  onTable("set", "Replace a table's policy")
    .option("--filter <expr>", "show only rows where this is true; it may use @me, @user_id and @groups")
    .option("--mask <column=mask>", "blank, digest or an expression; repeat it for more", collectColumnMask)
    .option("--exempt <group>", "a group that gets the table whole; repeat it for more", collect)
    .action(withLake(set));
  onTable("show", "Show a table's own policy").action(withLake(show));
  onTable("delete", "Delete a table's own policy").action(withLake(deletePolicy));
  onTable("preview", "Read a table as someone else would see it")
    .argument("<email>")
    .option("--max-rows <n>", "print at most this many", positiveInteger)
    .action(withLake(preview));
  onTable("explain", "Say what someone gets from a table, and why").argument("<email>").action(withLake(explain));
  policy
    .command("digest-secret <schema>")
    .description("Give a schema a new secret for digest masks; for administrators")
    .option("--same-as <schema>", "take this schema's secret instead, so that their digests join")
    .action(withLake(setDigestSecret));

  program
    .command("reach")
    .description("List the tables and views that someone can read or write")
    .argument("[email]", "yourself if not given")
    .action(withLake(reach));
}

async function set(
  { lake, project }: Context,
  name: TableName,
  { filter, mask: masks, exempt: exemptGroups }: { filter?: string; mask?: ColumnMask[]; exempt?: string[] },
): Promise<void> {
  await lake.policies.setPolicy({ project, ...name, filter, masks, exemptGroups });
  note(`Set the policy of ${name.schema}.${name.table}.`);
}

async function show({ lake, project, format }: Context, name: TableName): Promise<void> {
  const { policies, problem } = await lake.policies.getPolicy({ project, ...name });
  const rows = policies.flatMap(({ filter, masks, exemptGroups }) =>
    [
      ...(filter ? [["filter", "", filter]] : []),
      ...masks.map((mask) => [mask.dormant ? "dormant mask" : "mask", mask.column, maskText(mask)]),
    ].map((rule) => [...rule, exemptGroups.join(", ")]),
  );
  if (format === "json") await printMessages(format, PolicySchema, policies, []);
  else await printRows(format, { columns: columnsNamed("kind", "column", "rule", "exempt"), rows });
  if (problem) note(`warning: Readers are being refused. ${problem}`);
}

async function deletePolicy({ lake, project }: Context, name: TableName): Promise<void> {
  await lake.policies.deletePolicy({ project, ...name });
  note(`Deleted the policy of ${name.schema}.${name.table}.`);
}

function preview(context: Context, name: TableName, previewAs: string, options: { maxRows?: number }): Promise<void> {
  const sql = `FROM ${quoteName(name.schema, name.table)}`;
  return interruptible((signal) => runStatement(context, sql, { ...options, previewAs }, signal));
}

async function explain({ lake, project, format }: Context, name: TableName, principal: string): Promise<void> {
  const answer = await lake.policies.explainAccess({ project, ...name, principal });
  const source = (tag: string): string => (tag ? `the tag ${tag}` : "the table's policy");
  const access = answer.reach?.privilege === Privilege.WRITE ? "write" : answer.reach?.privilege ? "read" : "none";
  const rows = [
    ["access", "", access, answer.reasons.join(" ")],
    ...answer.filters.map(({ filter, tag }) => ["filter", "", filter, source(tag)]),
    ...answer.masks.map(({ mask, tag }) => ["mask", mask?.column ?? "", maskText(mask), source(tag)]),
  ];
  if (format === "json") await printMessages(format, ExplainAccessResponseSchema, [answer], []);
  else await printRows(format, { columns: columnsNamed("kind", "column", "rule", "why"), rows });
  if (answer.problem) note(`warning: ${principal} is being refused. ${answer.problem}`);
}

async function setDigestSecret({ lake, project }: Context, schema: string, given: { sameAs?: string }): Promise<void> {
  await lake.policies.setDigestSecret({ project, schema, ...given });
  note(
    `The schema ${schema} now has ${given.sameAs ? `the digest secret of ${given.sameAs}` : "a new digest secret"}.`,
  );
}

async function reach({ lake, project, format }: Context, principal: string | undefined): Promise<void> {
  const all = listAll(
    (pageToken) => lake.policies.listReach({ project, principal, pageToken }),
    (page) => page.reach,
  );
  await printMessages(format, ReachSchema, all, ["schema", "table", "privilege", "owner", "filtered", "maskedColumns"]);
}

const columnsNamed = (...names: string[]) => names.map((name) => ({ name }));
