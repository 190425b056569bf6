import { timestampMs } from "@bufbuild/protobuf/wkt";
import { type Job, JobState } from "@lakehouse/proto/v1";
import { Link } from "wouter";
import { lake } from "../../api/index.ts";
import { useWrites } from "../../catalog/loads.ts";
import { useWorkspace } from "../../shell/workspace.ts";
import { useFilters } from "../../ui/form.ts";
import { counted, formatDuration } from "../../ui/format.ts";
import { ActionButton, ConfirmButton, Empty, Search, toast } from "../../ui/index.ts";
import { ListScreen, State, StateFilter, stateNamed, Time, useNewest } from "../parts/index.ts";

export const isUnderWay = ({ state }: Job): boolean => state === JobState.QUEUED || state === JobState.RUNNING;

export const timeTaken = ({ startTime, endTime }: Job): string | undefined =>
  startTime && endTime && formatDuration(timestampMs(endTime) - timestampMs(startTime));

export function Jobs() {
  const { project } = useWorkspace();
  const writes = useWrites(project).anywhere;
  const [{ table, state }, filter] = useFilters("table", "state");
  const request = { project, table: table.trim(), state: stateNamed(JobState, state) };
  const maintain = async () =>
    toast(`Started ${counted((await lake.maintenance.maintain({ project })).jobs.length, "job")}.`);
  return (
    <ListScreen
      title="Jobs"
      description="Scheduled and long work: upkeep, refreshes, backups and erasures."
      button={
        writes && (
          <ActionButton tone={undefined} act={maintain}>
            Run upkeep now
          </ActionButton>
        )
      }
      filters={
        <>
          <Search label="Table" placeholder="schema.table" {...filter("table")} />
          <StateFilter of={JobState} {...filter("state")} />
        </>
      }
      {...useNewest("jobs", lake.jobs.listJobs, request, isUnderWay)}
      rowKey={({ id }) => id}
      columns={{
        job: ({ id, kind }) => <Link href={`/jobs/${id}`}>{kind}</Link>,
        table: (job) => job.table,
        state: (job) => <State of={JobState} value={job.state} />,
        "asked by": ({ requester }) => requester || <span className="muted">A schedule</span>,
        created: ({ createTime }) => <Time of={createTime} />,
        took: timeTaken,
      }}
      numbers={["took"]}
      actions={(job) => job.cancellable && <CancelJob job={job} />}
      empty={
        <Empty title={table || state ? "No job matches" : "No jobs yet"}>
          You see those that you asked for, and those on tables that you may write.
        </Empty>
      }
    />
  );
}

export function CancelJob({ job: { id, kind, steps } }: { job: Job }) {
  const { project } = useWorkspace();
  const finished = steps.filter(({ state }) => state === JobState.SUCCEEDED).length;
  return (
    <ConfirmButton verb="Stop" what={`this ${kind} job`} onConfirm={() => lake.jobs.cancelJob({ project, id })}>
      It has finished {counted(finished, "step")}. Whatever is finished stays done.
    </ConfirmButton>
  );
}
