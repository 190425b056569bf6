import { listItems } from "@lakehouse/client";
import { type Job, JobState } from "@lakehouse/proto/v1";
import { positiveInteger, wordsOf } from "../arguments.ts";
import type { Program } from "../command.ts";
import { describeStep, followJob, jobFields, stateWord } from "../jobs.ts";
import { note, printMessages } from "../output/print.ts";

const states = wordsOf(JobState);

export function addJobCommands(program: Program): void {
  const job = program.subcommand("job", "See, wait for and cancel scheduled and long work");
  job
    .subcommand("list", "List jobs, newest first")
    .option("--kind <kind>", "only those of this kind")
    .option("--table <schema.table>", "only this table's")
    .choice("--state <state>", "only those in this state", states.keys())
    .option("--limit <n>", "how many to list", positiveInteger, 50)
    .withLake(async ({ lake, project, format }, { kind, table, state = "", limit }) => {
      const request = { project, kind, table, state: states.get(state), pageSize: Math.min(limit, 1000) };
      const jobs: Job[] = [];
      for await (const job of listItems(lake.jobs.listJobs, request)) if (jobs.push(job) === limit) break;
      await printMessages(format, jobs, jobFields);
    });
  job.subcommand("show <id>", "Show a job's steps, notes and error").withLake(async ({ lake, project, format }, id) => {
    const { job } = await lake.jobs.getJob({ project, id });
    if (!job) return;
    await printMessages(format, [job], jobFields);
    if (format !== "table") return;
    for (const text of [...job.steps.map(describeStep), ...job.notes, job.error?.message]) if (text) note(text);
  });
  job
    .subcommand("wait <id>", "Wait for a job, and fail if it does")
    .withLake((context, id) => followJob(context, { id }, true));
  job
    .subcommand("cancel <id>", "Stop a job; the steps that it has finished stay done")
    .withLake(async ({ lake, project }, id) => {
      await lake.jobs.cancelJob({ project, id });
      note(`The job is ${stateWord((await lake.waitForJob(id, { project })).state)}.`);
    });
}
