import { IntegrityState, JobState } from "@lakehouse/proto/v1";
import type { Program } from "../command.ts";
import type { Context } from "../context.ts";
import { CommandError } from "../failure.ts";
import { jobFields, showProgress } from "../jobs.ts";
import { counted, jsonOf, note, printJson, printLines, printMessages, printRows } from "../output/print.ts";

export function addUpkeepCommands(program: Program): void {
  program
    .command("maintain [schema.table]")
    .summary("Compact tables and expire their history now")
    .description("Run the hourly pass now: on one table, or on all that need it and that you may write")
    .option("--no-wait", "print the jobs' ids, and don't wait for them")
    .withLake(async (context, name, { wait }) => {
      const { lake, project, format } = context;
      const { jobs } = await lake.maintenance.maintain({ project, ...name });
      if (!wait) return printLines(jobs.map(({ id }) => id));
      if (jobs.length === 0) note("No table needs anything.");
      const ended = [];
      for (const { id, table } of jobs)
        ended.push(await lake.waitForJob(id, { project, onProgress: showProgress(`${table || project}: `) }));
      if (format !== "table") await printMessages(format, ended, jobFields);
      const [failed, ...others] = ended.filter(({ state }) => state !== JobState.SUCCEEDED);
      if (!failed) return;
      const more = others.length > 0 ? ` ${counted(others.length, "other job")} also failed.` : "";
      const message = `${failed.table || project}: ${failed.error?.message ?? "The job was cancelled."}${more}`;
      throw new CommandError(message, failed.error?.hint);
    });
  program
    .command("integrity")
    .summary("Check that every table's files are in storage")
    .description("Check that every table's files are in storage. It fails if any is missing, or if that is unknown")
    .option("--last", "show what the last check found, without making another")
    .option("--no-wait", "print the job's id, and don't wait for it")
    .withLake(integrity);
}

async function integrity({ lake, project, format }: Context, { last, wait }: { last?: boolean; wait: boolean }) {
  const started = last ? undefined : (await lake.maintenance.checkIntegrity({ project })).job;
  if (started && !wait) return printLines([started.id]);
  const job = started && (await lake.waitForJob(started.id, { project }));
  const report = await lake.maintenance.getIntegrity({ project });
  const { state, reason, tables, strangerFiles, outsideCommits } = report;
  if (job && job.state !== JobState.SUCCEEDED && state !== IntegrityState.UNKNOWN)
    throw new Error(`Integrity is unknown. ${job.error?.message ?? "The check was cancelled."}`);

  if (format === "json") await printJson(jsonOf(report));
  else if (tables.length > 0 || format === "csv") {
    const names = ["table", "status", "missingFiles", "rowsLost", "changedFiles", "strangerFiles"];
    const rows = tables.map(({ schema, table, missingFiles, rowsLost, changedFiles, strangerFiles }) => [
      `${schema}.${table}`,
      missingFiles > 0 ? "Missing data files" : changedFiles > 0 ? "Files changed in size" : "Strangers' files",
      ...[missingFiles, rowsLost, changedFiles, strangerFiles].map(Number),
    ]);
    await printRows(format, names, rows);
  }
  if (strangerFiles > 0) note(`Under _tables/: ${counted(strangerFiles, "file")} that Lakehouse didn't write.`);
  if (outsideCommits > 0) note(`In the last day: ${counted(outsideCommits, "commit")} that Lakehouse didn't make.`);
  if (state === IntegrityState.INTACT) return note("No file is missing.");
  if (state === IntegrityState.UNKNOWN) throw new CommandError(`Integrity is unknown. ${reason}`, job?.error?.hint);
  const damaged = counted(tables.filter(({ missingFiles }) => missingFiles > 0).length, "table");
  throw new CommandError(`Missing data files, in ${damaged}.`, "The maintenance service's log names the files.");
}
