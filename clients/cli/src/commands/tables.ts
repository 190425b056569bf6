import { quoteName } from "@lakehouse/sql";
import { type Command, InvalidArgumentError } from "commander";
import { type TableName, tableName } from "../arguments.ts";
import { type Context, interruptible, withLake } from "../context.ts";
import { runStatement } from "../sql/run-statement.ts";

export function addTableCommands(program: Command): void {
  const table = program.command("table").description("List tables, and see and go back in their history");
  const onTable = (name: string, description: string) =>
    table.command(name).description(description).argument("<schema.table>", "", tableName);

  table
    .command("list")
    .description("List the tables and views that you may read, with any that miss files marked")
    .action(withLake((context) => send(context, listing)));
  onTable("history", "List a table's versions").action(
    withLake((context, name: TableName) => send(context, `DESCRIBE HISTORY ${quoted(name)}`)),
  );
  onTable("restore", "Make an earlier version the newest, in a new commit")
    .argument("<version>", "a snapshot id from the table's history", version)
    .action(
      withLake((context, name: TableName, id: string) =>
        send(context, `RESTORE TABLE ${quoted(name)} TO VERSION ${id}`),
      ),
    );
  onTable("undrop", "Bring back a table that was dropped").action(
    withLake((context, name: TableName) => send(context, `UNDROP TABLE ${quoted(name)}`)),
  );
}

const listing = `SELECT table_schema || '.' || table_name AS name, if(table_type = 'VIEW', 'view', 'table') AS kind,
  coalesce(status, '') AS status, rows_lost FROM information_schema.tables`;

const quoted = ({ schema, table }: TableName) => quoteName(schema, table);

const send = (context: Context, sql: string) => interruptible((signal) => runStatement(context, sql, {}, signal));

function version(text: string): string {
  if (/^\d+$/.test(text)) return text;
  throw new InvalidArgumentError("Expected a snapshot id.");
}
