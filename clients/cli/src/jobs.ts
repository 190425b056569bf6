/** How a command that starts long work waits for it. */
import { type Job, JobState, type JobStep } from "@lakehouse/proto/v1";
import { wordsOf } from "./arguments.ts";
import type { Context } from "./context.ts";
import { CommandError } from "./failure.ts";
import { note, printLines, printMessages } from "./output/print.ts";

export const jobFields = ["id", "createTime", "kind", "table", "state", "requester", "endTime"];

export const stateWord = (state: JobState): string =>
  [...wordsOf(JobState)].find(([, value]) => value === state)?.[0] ?? "unknown";

export function describeStep({ name, state, counts, error }: JobStep): string {
  const words = (key: string): string => key.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
  // Counts come in no order of their own.
  const rank = (key: string): string => key.replace(/Before$/, "0");
  const ordered = Object.entries(counts).sort(([a], [b]) => (rank(a) < rank(b) ? -1 : 1));
  const figures = ordered.map(([key, count]) => `${words(key)} ${count.toLocaleString("en-US")}`);
  const standing = error ? `failed: ${error.message}` : state !== JobState.SUCCEEDED && stateWord(state);
  return `${name}: ${[standing, ...figures].filter(Boolean).join(", ") || "done"}`;
}

/** Shows each line of a job's progress once. */
export function showProgress(prefix = ""): (job: Job) => void {
  const shown = new Set<string>();
  return ({ steps, notes }) => {
    for (const line of [...steps.map(describeStep), ...notes])
      if (!shown.has(line) && shown.add(line)) note(prefix + line);
  };
}

/** Shows the job's progress until it ends, and throws unless it succeeded. Without `wait`, it prints the id. */
export async function followJob(
  { lake, project, format }: Context,
  started: Pick<Job, "id"> | undefined,
  wait: boolean,
): Promise<Job | undefined> {
  if (!started) return undefined;
  if (!wait) return void (await printLines([started.id]));
  const job = await lake.waitForJob(started.id, { project, onProgress: showProgress() });
  if (format !== "table") await printMessages(format, [job], jobFields);
  if (job.state === JobState.SUCCEEDED) return job;
  throw new CommandError(job.error?.message ?? "The job was cancelled.", job.error?.hint);
}
