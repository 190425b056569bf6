import { timestampDate } from "@bufbuild/protobuf/wkt";
import { type Job, type MaterializedView, RefreshSchedule } from "@lakehouse/proto/v1";
import { type TableName, wordsOf } from "../arguments.ts";
import type { Program } from "../command.ts";
import type { Context } from "../context.ts";
import { CommandError, withSql } from "../failure.ts";
import { followJob } from "../jobs.ts";
import { note, printList, printMessages, warn } from "../output/print.ts";
import { noteRemoved } from "../safety.ts";

const schedules = wordsOf(RefreshSchedule);
const fields = ["schema", "name", "refresh", "owner", "outcome", "refreshTime", "rebuildTime"];
const timing = ["staleSince", "nextRefreshTime", "cron.expression", "cron.timeZone"];
const cronHelp = 'refresh it at these times, such as "30 6 * * MON-FRI"';
const zoneHelp = "the time zone of --cron, at first UTC";
const narrowedHelp = "build it even from what policies have filtered or masked for its owner";

export function addMaterializedViewCommands(program: Program): void {
  const matview = program.subcommand("matview", "Keep the results of queries as tables");
  const refreshing = (name: string, description: string) =>
    matview
      .subcommand(`${name} <schema.name>`, description)
      .option("--no-wait", "print the job's id, and don't wait for it");

  refreshing("create", "Save a query, and build its table")
    .requiredOption("--sql <query>", "it runs with your grants and policies")
    .choice("--refresh <when>", "when it is refreshed, by default only on request", schedules.keys())
    .option("--cron <expression>", cronHelp)
    .option("--time-zone <name>", zoneHelp)
    .option("--replace-table", "if a table has the name, replace its rows")
    .option("--accepts-narrowed", narrowedHelp)
    .withLake(async (context, name, { refresh = "", cron, timeZone, wait, ...settings }) => {
      const { sql } = settings;
      const request = {
        ...named(context, name),
        ...settings,
        refresh: schedules.get(refresh),
        cron: cronOf(cron, timeZone),
      };
      const answer = await context.lake.materializedViews.createMaterializedView(request).catch(withSql(sql));
      note(`Created the materialized view ${name.schema}.${name.table}.`);
      await follow(context, name, answer, wait);
    });
  refreshing("refresh", "Rebuild a view's table, unless nothing has changed")
    .option("--force", "rebuild it even so")
    .withLake(async (context, name, { force, wait }) => {
      const answer = await context.lake.materializedViews.refreshMaterializedView({ ...named(context, name), force });
      await follow(context, name, answer, wait);
    });
  refreshing("update", "Change a view's query or schedule")
    .option("--sql <query>", "you become the view's owner, and its table is rebuilt")
    .choice("--refresh <when>", "when it is refreshed", schedules.keys())
    .option("--cron <expression>", cronHelp)
    .option("--time-zone <name>", zoneHelp)
    .option("--accepts-narrowed", narrowedHelp)
    .option("--no-accepts-narrowed", "have such a refresh fail again")
    .withLake(async (context, name, { sql, refresh = "", cron, timeZone, acceptsNarrowed, wait }) => {
      const { view: before } = await context.lake.materializedViews.getMaterializedView(named(context, name));
      const request = {
        ...named(context, name),
        sql,
        acceptsNarrowed,
        refresh: schedules.get(refresh),
        cron:
          (cron ?? timeZone) !== undefined
            ? cronOf(cron ?? before?.cron?.expression, timeZone ?? before?.cron?.timeZone)
            : undefined,
        ifVersion: before?.version,
      };
      const answer = await context.lake.materializedViews.updateMaterializedView(request).catch(withSql(sql ?? ""));
      noteRemoved(partsOf(before), partsOf(answer.view));
      note(`Changed the materialized view ${name.schema}.${name.table}.`);
      await follow(context, name, answer, wait);
    });
  matview.subcommand("list", "List materialized views").withLake(({ lake, project, format }) => {
    return printList(format, lake.materializedViews.listMaterializedViews, { project }, [
      ...fields,
      "sql",
      "stale",
      "staleSince",
    ]);
  });
  matview.subcommand("show <schema.name>", "Show a view's query, and why its last refresh failed").withLake(show);
  matview.subcommand("delete <schema.name>", "Delete a view, and leave its table").withLake(async (context, name) => {
    await context.lake.materializedViews.deleteMaterializedView(named(context, name));
    note(`Deleted the materialized view. The table ${name.schema}.${name.table} stays.`);
  });
}

function cronOf(expression: string | undefined, timeZone: string | undefined) {
  if (expression !== undefined) return { expression, timeZone };
  if (timeZone !== undefined)
    throw new CommandError("--time-zone is for a view with a cron expression.", "Give --cron too.");
  return undefined;
}

function partsOf(view: MaterializedView | undefined): string[] {
  const word = [...schedules].find(([, value]) => value === view?.refresh)?.[0];
  const schedule = view?.cron ? `"${view.cron.expression}" in ${view.cron.timeZone}` : word;
  return view ? [`the query ${view.sql}`, `the schedule ${schedule}`, `the ownership of ${view.owner}`] : [];
}

const named = ({ project }: Context, { schema, table }: TableName) => ({ project, schema, name: table });

/** A job's error is one that anyone may read, so a failure is told in the view's own words. */
async function follow(
  context: Context,
  name: TableName,
  { job, warnings = [] }: { job?: Job; warnings?: string[] },
  wait: boolean,
): Promise<void> {
  warn(warnings);
  await followJob(context, job, wait).catch(async (failure) => {
    const ended = await context.lake.jobs.getJob({ project: context.project, id: job?.id });
    if (!ended.job?.steps.some((step) => step.name === "refresh" && step.error)) throw failure;
    const error = (await context.lake.materializedViews.getMaterializedView(named(context, name))).view?.error;
    throw error ? new CommandError(error.message, error.hint) : failure;
  });
}

async function show(context: Context, name: TableName): Promise<void> {
  const { view } = await context.lake.materializedViews.getMaterializedView(named(context, name));
  if (!view) return;
  const whole = context.format === "table" ? fields : [...fields, "sql", "error.message", ...timing];
  await printMessages(context.format, [view], whole);
  if (context.format !== "table") return;
  const { cron, staleSince, nextRefreshTime } = view;
  if (cron) note(`It is refreshed at "${cron.expression}", in ${cron.timeZone}.`);
  if (view.stale) note("It is stale: its rows are not what its query would give now.");
  if (staleSince) note(`They lack the changes since ${timestampDate(staleSince).toISOString()}.`);
  if (nextRefreshTime) note(`Its next turn is at ${timestampDate(nextRefreshTime).toISOString()}.`);
  if (view.sql) note(view.sql);
  if (view.error) note(`The last refresh failed: ${view.error.message} ${view.error.hint}`.trim());
}
