import { listItems } from "@lakehouse/client";
import { quoteName } from "@lakehouse/sql";
import type { Change } from "../apply/changes.ts";
import type { TableName } from "../arguments.ts";
import type { Program } from "../command.ts";
import type { Context } from "../context.ts";
import { CommandError } from "../failure.ts";
import { counted, note, printList, printMessages, printRows } from "../output/print.ts";

export function addLayoutCommands(program: Program): void {
  program
    .command("apply <file>")
    .description(
      "Bring the project in line with a YAML file of its layout, schemas, grants, sources, checks, policies and publications",
    )
    .option("--dry-run", "list the changes, and make none")
    .option("--prune", "also remove what the file's sections leave out; never a schema or a table")
    .withLake(apply);
  program.subcommand("layout", "List the project's layers").withLake(async ({ lake, project, format }) => {
    const { layout } = await lake.layouts.getLayout({ project });
    await printMessages(format, layout?.layers ?? [], ["name", "raw", "pattern"]);
  });
  program
    .subcommand("lint", "Report tables and columns that break the conventions")
    .withLake(({ lake, project, format }) => {
      const fields = ["table", "column", "rule", "message"];
      return printList(format, lake.layouts.lintProject, { project, pageSize: 1000 }, fields);
    });
  program
    .subcommand("check <schema.table>", "Run a table's checks on its present rows, and fail if a blocking one does")
    .withLake(check);
  program.subcommand("names <schema.table>", "Show what other tools call a table").withLake(names);
}

async function apply(context: Context, path: string, { dryRun = false, prune = false }): Promise<void> {
  // These bring the YAML parser, which no other command should wait for.
  const { readProjectFile } = await import("../apply/project-file.ts");
  const { layoutChanges } = await import("../apply/layout.ts");
  const { checkChanges, grantChanges, policyChanges, publicationChanges, sourceChanges } = await import(
    "../apply/definitions.ts"
  );
  const file = await readProjectFile(path);
  const { structure, owners } = await layoutChanges(context, file);
  const changes: Change[] = [];
  let spared = 0;
  async function carryOut(planned: Change[]): Promise<void> {
    const chosen = planned.filter(({ action }) => prune || action !== "remove");
    spared += planned.length - chosen.length;
    changes.push(...chosen);
    for (const { action, kind, name, make } of dryRun ? [] : chosen) {
      await make().catch((error) => {
        note(`Could not ${action} the ${kind} ${name}. The changes before it stand.`);
        throw error;
      });
    }
  }
  // First, so that what is set on a renamed layer is compared under its new name.
  await carryOut(structure);
  const policies = await policyChanges(context, file, prune);
  await carryOut([
    // Policies come before grants and go after them, so that nobody reads a table unfiltered in between.
    ...policies.filter(({ action }) => action !== "remove"),
    ...(await grantChanges(context, file)),
    ...(await sourceChanges(context, file)),
    ...policies.filter(({ action }) => action === "remove"),
    ...(await checkChanges(context, file)),
    ...(await publicationChanges(context, file)),
    ...owners,
  ]);
  const rows = changes.map(({ action, kind, name }) => [action, kind, name]);
  await printRows(context.format, ["action", "kind", "name"], rows);
  note(`${dryRun ? "Would make" : "Made"} ${counted(rows.length, "change")}.`);
  if (spared > 0) note(`The file leaves out ${counted(spared, "thing")} that --prune would remove.`);
}

async function check({ lake, project, format }: Context, given: TableName): Promise<void> {
  const schema = given.schema.toLowerCase();
  const table = given.table.toLowerCase();
  const all = listItems(lake.layouts.listChecks, { project });
  const found = (await Array.fromAsync(all)).find((each) => each.schema === schema && each.table === table);
  if (!found) throw new CommandError(`"${schema}.${table}" has no checks that you may see.`);
  const rows: [string, string, number][] = [];
  for (const { description, sql, warn } of found.queries) {
    const failures = Number((await lake.query(sql, { project })).rows[0]?.[0]);
    rows.push([description, failures === 0 ? "passed" : warn ? "warning" : "failed", failures]);
  }
  await printRows(format, ["check", "result", "failures"], rows);
  if (rows.some(([, result]) => result === "failed")) throw new CommandError("A blocking check failed.");
}

async function names({ lake, project: givenProject, format }: Context, given: TableName): Promise<void> {
  const project = givenProject.toLowerCase();
  const schema = given.schema.toLowerCase();
  const table = given.table.toLowerCase();
  await lake.query(`DESCRIBE ${quoteName(schema, table)}`, { project });
  const { layout } = await lake.layouts.getLayout({ project });
  const rows = Object.entries({
    storage: `_tables/${schema}/${table}/`,
    published: `${schema}/${table}/`,
    asset_key: `${schema}/${table}`,
    duckdb: `${project}.${schema}.${table}`,
    trino: `${project}.${schema}.${table}`,
    glue: `${layout?.environment}_${schema}.${table}`,
  });
  await printRows(format, ["where", "name"], rows);
}
