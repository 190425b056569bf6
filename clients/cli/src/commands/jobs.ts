import { listAll } from "@lakehouse/client";
import { type Job, JobSchema, JobState } from "@lakehouse/proto/lakehouse/v1/jobs_pb";
import { type Command, Option } from "commander";
import { positiveInteger, wordsOf } from "../arguments.ts";
import { type Context, withLake } from "../context.ts";
import { describeStep, followJob, jobFields, stateWord } from "../jobs.ts";
import { note, printMessages } from "../output/print.ts";

const states = wordsOf(JobState);

export function addJobCommands(program: Command): void {
  const job = program.command("job").description("See, wait for and cancel scheduled and long work");
  const onJob = (name: string, description: string) => job.command(name).description(description).argument("<id>");
  job
    .command("list")
    .description("List jobs, newest first")
    .option("--kind <kind>", "only those of this kind")
    .option("--table <schema.table>", "only this table's")
    .addOption(new Option("--state <state>", "only those in this state").choices([...states.keys()]))
    .option("--limit <n>", "how many to list", positiveInteger, 50)
    .action(withLake(list));
  onJob("show", "Show a job's steps, notes and error").action(withLake(show));
  onJob("wait", "Wait for a job, and fail if it does").action(
    withLake((context: Context, id: string) => followJob(context, { id }, true)),
  );
  onJob("cancel", "Stop a job; the steps that it has finished stay done").action(
    withLake(async ({ lake, project }: Context, id: string) => {
      await lake.jobs.cancelJob({ project, id });
      note(`The job is ${stateWord((await lake.waitForJob(id, { project })).state)}.`);
    }),
  );
}

async function list(
  { lake, project, format }: Context,
  { kind, table, state = "", limit }: { kind?: string; table?: string; state?: string; limit: number },
): Promise<void> {
  const request = { project, kind, table, state: states.get(state), pageSize: Math.min(limit, 1000) };
  const jobs: Job[] = [];
  for await (const job of listAll(
    (pageToken) => lake.jobs.listJobs({ ...request, pageToken }),
    (page) => page.jobs,
  ))
    if (jobs.push(job) === limit) break;
  await printMessages(format, JobSchema, jobs, jobFields);
}

async function show({ lake, project, format }: Context, id: string): Promise<void> {
  const { job } = await lake.jobs.getJob({ project, id });
  if (!job) return;
  await printMessages(format, JobSchema, [job], jobFields);
  if (format !== "table") return;
  for (const text of [...job.steps.map(describeStep), ...job.notes, job.error?.message]) if (text) note(text);
}
