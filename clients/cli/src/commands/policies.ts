import { type InheritedRule, Privilege } from "@lakehouse/proto/v1";
import { quoteName } from "@lakehouse/sql";
import { collect, positiveInteger, type TableName } from "../arguments.ts";
import type { Program } from "../command.ts";
import { type Context, interruptible } from "../context.ts";
import { dryRunHelp, reportImpact } from "../impact.ts";
import { collectColumnMask, keepingDormant, maskText, partsOf } from "../masks.ts";
import { note, printList, printMessages, printRows } from "../output/print.ts";
import { confirm, noteRemoved, yesHelp } from "../safety.ts";
import { runStatement } from "../sql/run-statement.ts";
import { addReleaseCommands } from "./releases.ts";

const reachFields = ["schema", "table", "privilege", "owner", "filtered", "maskedColumns", "held"];

export function addPolicyCommands(program: Program): void {
  const policy = program.subcommand("policy", "Filter the rows and mask the columns of your tables");

  policy
    .subcommand("set <schema.table>", "Replace a table's policy")
    .option("--filter <expr>", "show only rows where this is true; it may use @me, @user_id and @groups")
    .option("--mask <column=mask>", "blank, digest or an expression; repeat it for more", collectColumnMask)
    .option("--exempt <group>", "a group that gets the table whole; repeat it for more", collect)
    .option("--dry-run", dryRunHelp)
    .withLake(async ({ lake, project, format }, name, { filter, mask, exempt: exemptGroups, dryRun }) => {
      const { policies, version: ifVersion } = await lake.policies.getPolicy({ project, ...name });
      // Without a rule of the user's, the dormant masks alone would make a policy that hides nothing.
      const masks = filter || mask ? keepingDormant(mask, policies) : [];
      const request = { project, ...name, filter, masks, exemptGroups, ifVersion, dryRun };
      const { policy, impact } = await lake.policies.setPolicy(request);
      if (!dryRun) {
        noteRemoved(partsOf(policies), partsOf(policy ? [policy] : []));
        note(`Set the policy of ${name.schema}.${name.table}.`);
      }
      await reportImpact(format, impact, dryRun);
    });
  policy
    .subcommand("show <schema.table>", "Show a table's own policy")
    .withLake(async ({ lake, project, format }, name) => {
      const { policies, problem } = await lake.policies.getPolicy({ project, ...name });
      const rows = policies.flatMap(({ filter, masks, exemptGroups }) =>
        [
          ...(filter ? [["filter", "", filter]] : []),
          ...masks.map((mask) => [mask.dormant ? "dormant mask" : "mask", mask.column, maskText(mask)]),
        ].map((rule) => [...rule, exemptGroups.join(", ")]),
      );
      if (format === "json") await printMessages(format, policies, []);
      else await printRows(format, ["kind", "column", "rule", "exempt"], rows);
      if (problem) note(`warning: Readers are being refused. ${problem}`);
    });
  policy
    .subcommand("delete <schema.table>", "Delete a table's own policy")
    .option("--yes", yesHelp)
    .withLake(async ({ lake, project }, name, options) => {
      const { policies, version: ifVersion } = await lake.policies.getPolicy({ project, ...name });
      await confirm(
        partsOf(policies).map((part) => `This takes away ${part}.`),
        options,
      );
      await lake.policies.deletePolicy({ project, ...name, ifVersion });
      note(`Deleted the policy of ${name.schema}.${name.table}.`);
    });
  policy
    .subcommand("preview <schema.table> <email>", "Read a table as someone else would see it")
    .option("--max-rows <n>", "print at most this many", positiveInteger)
    .withLake((context, name, previewAs, options) => {
      const sql = `FROM ${quoteName(name.schema, name.table)}`;
      return interruptible((signal) => runStatement(context, sql, { ...options, previewAs }, signal));
    });
  policy.subcommand("explain <schema.table> <email>", "Say what someone gets from a table, and why").withLake(explain);
  policy
    .subcommand("readers <schema.table>", "List everyone who can read a table now, and by what way")
    .withLake(async ({ lake, project, format }, name) => {
      const { paths } = await lake.policies.getTableSecurity({ project, ...name });
      await printMessages(format, paths, ["reader", "kind", "through", "filtered", "maskedColumns", "held"]);
    });
  addReleaseCommands(policy);
  policy
    .subcommand("digest-secret <schema>", "Give a schema a new secret for digest masks; for administrators")
    .option("--same-as <schema>", "take this schema's secret instead, so that their digests join")
    .withLake(async ({ lake, project }, schema, given) => {
      await lake.policies.setDigestSecret({ project, schema, ...given });
      const secret = given.sameAs ? `the digest secret of ${given.sameAs}` : "a new digest secret";
      note(`The schema ${schema} now has ${secret}.`);
    });

  program
    .subcommand("reach", "List the tables and views that someone can read or write")
    .argument("[email]", "yourself if not given")
    .withLake(async ({ lake, project, format }, principal) => {
      await printList(format, lake.policies.listReach, { project, principal }, reachFields);
    });
}

async function explain({ lake, project, format }: Context, name: TableName, principal: string): Promise<void> {
  const answer = await lake.policies.explainAccess({ project, ...name, principal });
  const source = (tag: string): string => (tag ? `the tag ${tag}` : "the table's policy");
  const access = answer.reach?.privilege === Privilege.WRITE ? "write" : answer.reach?.privilege ? "read" : "none";
  const rows = [
    ["access", "", answer.reach?.privilege && answer.reach.held ? "held" : access, answer.reasons.join(" ")],
    ...answer.filters.map(({ filter, tag }) => ["filter", "", filter, source(tag)]),
    ...answer.masks.map(({ mask, tag }) => ["mask", mask?.column ?? "", maskText(mask), source(tag)]),
    ...answer.inherited.map(inheritedRow),
  ];
  if (format === "json") await printMessages(format, [answer], []);
  else await printRows(format, ["kind", "column", "rule", "why"], rows);
  if (answer.problem) note(`warning: ${principal} is being refused. ${answer.problem}`);
}

function inheritedRow({ effect, column, source, sourceColumn, tag, rule, keeper }: InheritedRule): string[] {
  const origin = [source || "a table that you may not see", sourceColumn].filter(Boolean).join(".");
  const why = `${effect}: inherited from ${origin}${tag && ` by the tag ${tag}`}; ${keeper} can release it`;
  return [column ? "mask" : "filter", column, rule, why];
}
