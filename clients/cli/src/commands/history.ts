import { listItems } from "@lakehouse/client";
import { StatementState } from "@lakehouse/proto/v1";
import { pointInTime, positiveInteger, wordsOf } from "../arguments.ts";
import type { Program } from "../command.ts";
import type { Context } from "../context.ts";
import { note, printMessages } from "../output/print.ts";

const states = wordsOf(StatementState);

export function addHistoryCommands(program: Program): void {
  filtered(program, "history", "List your own statements, newest first")
    .option("--text <text>", "only statements whose SQL or question holds this")
    .option("--trace-id <id>", "only the statements of this trace")
    .withLake(async (context, options) => {
      const all = listItems(context.lake.history.listStatements, requestOf(context, options));
      const fields = [
        "statementId",
        "startTime",
        "state",
        "rowCount",
        "durationMs",
        "errorReason",
        "sql",
        "question",
        "label",
      ];
      await printMessages(context.format, upTo(options.limit, all), fields);
    });
  program
    .subcommand("cancel", "Stop a running statement")
    .argument("<id>", "its id, from `history`")
    .withLake(async ({ lake }, statementId) => {
      const { wasRunning } = await lake.history.cancelStatement({ statementId });
      note(wasRunning ? "Asked the statement to stop." : "The statement had already ended.");
    });
  filtered(program, "audit", "List the audit trail, newest first")
    .option("--principal <name>", "only what this principal did")
    .option("--downloads", "only statements whose result was downloaded as a file")
    .option("--action <action>", "only this action, or those under it, such as lakehouse.grant")
    .withLake(async (context, options) => {
      const fields = [
        "time",
        "principal",
        "action",
        "project",
        "target",
        "details",
        "statement.state",
        "statement.sql",
      ];
      const all = listItems(context.lake.audit.listAuditRecords, requestOf(context, options));
      await printMessages(context.format, upTo(options.limit, all), fields);
    });
}

function filtered(program: Program, name: "history" | "audit", description: string) {
  return program
    .subcommand(name, description)
    .choice("--state <state>", "only statements in this state", states.keys())
    .option("--table <schema.table>", "only what touched this table")
    .option("--since <time>", "from this time, such as 2030-01-31, or this long ago, such as 2h", pointInTime)
    .option("--until <time>", "up to this time", pointInTime)
    .option("--limit <n>", "the most to list", positiveInteger, 50);
}

type Filters = { state?: string; limit: number };

function requestOf<Options extends Filters>({ projectFilter }: Context, { state = "", limit, ...filters }: Options) {
  return { ...filters, project: projectFilter, state: states.get(state), pageSize: Math.min(limit + 1, 1000) };
}

async function* upTo<Item>(limit: number, items: AsyncIterable<Item>): AsyncGenerator<Item> {
  let count = 0;
  for await (const item of items) {
    if (++count > limit) return note(`These are the newest ${limit}. Raise --limit for more.`);
    yield item;
  }
}
