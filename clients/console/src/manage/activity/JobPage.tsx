import { type Job, JobState } from "@lakehouse/proto/v1";
import { Link } from "wouter";
import { lake, useLoad } from "../../api/index.ts";
import { useWorkspace } from "../../shell/workspace.ts";
import { formatCount, formatTime } from "../../ui/format.ts";
import { DataTable, Empty, Facts, Loaded, Notice, Page } from "../../ui/index.ts";
import { State } from "../parts/index.ts";
import { CancelJob, isUnderWay, timeTaken } from "./Jobs.tsx";

export function JobPage({ id }: { id: string }) {
  const { project } = useWorkspace();
  const asked = useLoad(
    ["job", project, id],
    async (call) => (await lake.jobs.getJob({ project, id }, call)).job as Job,
    { refetchInterval: ({ state }) => !!state.data && isUnderWay(state.data) && 1000 },
  );
  const job = asked.data;
  return (
    <Page
      title={job ? `${job.kind} ${job.table}`.trim() : "Job"}
      above={<Link href="/jobs">Jobs</Link>}
      beside={job && <State of={JobState} value={job.state} />}
      actions={job?.cancellable && <CancelJob job={job} />}
    >
      <Loaded load={asked}>{(loaded) => <Progress job={loaded} />}</Loaded>
    </Page>
  );
}

/** `filesBefore: 3` becomes "files before: 3". */
const inWords = (counts: Record<string, bigint>): string =>
  Object.entries(counts)
    .map(([name, count]) => `${name.replace(/[A-Z]/g, " $&").toLowerCase()}: ${formatCount(count)}`)
    .join(", ");

function Progress({ job }: { job: Job }) {
  return (
    <>
      <Facts
        facts={{ "Asked by": job.requester || "A schedule", Created: formatTime(job.createTime), Took: timeTaken(job) }}
      />
      {job.error && (
        <Notice tone="danger">
          {job.error.message} {job.error.hint}
        </Notice>
      )}
      {job.notes.map((note) => (
        <Notice key={note}>{note}</Notice>
      ))}
      <DataTable
        label="Steps"
        rows={job.steps}
        columns={{
          step: ({ name }) => name,
          state: ({ state }) => <State of={JobState} value={state} />,
          "what it did": ({ counts, error }) => error?.message ?? inWords(counts),
        }}
        empty={<Empty title="No step has begun" />}
      />
    </>
  );
}
