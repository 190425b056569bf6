import { InvalidArgumentError } from "@commander-js/extra-typings";
import { foldName, quoteName, quoteText } from "@lakehouse/sql";
import type { TableName } from "../arguments.ts";
import type { Program } from "../command.ts";
import { type Context, interruptible } from "../context.ts";
import { note } from "../output/print.ts";
import { runStatement } from "../sql/run-statement.ts";

export function addTableCommands(program: Program): void {
  const table = program.subcommand("table", "List tables, and see and go back in their history");

  table
    .subcommand("list", "List the tables and views that you may read, with any that miss files marked")
    .withLake((context) => send(context, listing));
  table
    .subcommand("constraints <schema.table>", "List a table's keys and CHECK constraints")
    .withLake(async (context, name) => {
      // This fails for a table that is not there, where the listing would be empty.
      await context.lake.query(`DESCRIBE ${quoted(name)}`, { project: context.project });
      await send(context, constraintsOf(name));
    });
  table
    .subcommand("history <schema.table>", "List a table's versions")
    .withLake((context, name) => send(context, `DESCRIBE HISTORY ${quoted(name)}`));
  table
    .subcommand("restore <schema.table>", "Make an earlier version the newest, in a new commit")
    .argument("<version>", "a snapshot id from the table's history", version)
    .withLake((context, name, id) => send(context, `RESTORE TABLE ${quoted(name)} TO VERSION ${id}`));
  table
    .subcommand("undrop <schema.table>", "Bring back a table that was dropped")
    .withLake((context, name) => send(context, `UNDROP TABLE ${quoted(name)}`));
  table
    .subcommand(
      "reopen <schema[.table]>",
      "Open what a failover has closed, once you have checked its policies and grants",
    )
    .withLake(async ({ lake, project }, name) => {
      const { reopened } = await lake.tables.reopenTables({ project, ...name });
      note(reopened.length > 0 ? `Reopened ${reopened.join(", ")}.` : "Nothing of that name was closed by a failover.");
    });
}

const listing = `SELECT table_schema || '.' || table_name AS name, if(table_type = 'VIEW', 'view', 'table') AS kind,
  coalesce(status, '') AS status, rows_lost FROM information_schema.tables`;

const constraintsOf = ({ schema, table }: TableName): string =>
  `SELECT constraint_name AS name, constraint_definition AS definition, enforced = 'YES' AS enforced
   FROM information_schema.table_constraints
   WHERE table_schema = ${quoteText(foldName(schema))} AND table_name = ${quoteText(foldName(table))}`;

const quoted = ({ schema, table }: TableName) => quoteName(schema, table);

const send = (context: Context, sql: string) => interruptible((signal) => runStatement(context, sql, {}, signal));

function version(text: string): string {
  if (/^\d+$/.test(text)) return text;
  throw new InvalidArgumentError("Expected a snapshot id.");
}
