import type { CallOptions } from "@lakehouse/client";
import { type MaterializedView, RefreshOutcome, RefreshSchedule } from "@lakehouse/proto/v1";
import { absent, findItem, finish, lake, useAll } from "../../api/index.ts";
import { useWrites } from "../../catalog/loads.ts";
import { actsAs, useWorkspace } from "../../shell/workspace.ts";
import { placeIn, tableRule } from "../../ui/form.ts";
import { counted, labelIn, yesOrNo } from "../../ui/format.ts";
import {
  ActionButton,
  Badge,
  CheckField,
  ConfirmButton,
  EditDialog,
  Empty,
  follow,
  SelectField,
  TextArea,
  TextField,
  toast,
  useEdit,
} from "../../ui/index.ts";
import { Add, ListScreen, Open, State, TableLink, Time } from "../parts/index.ts";

const schedules = [
  [RefreshSchedule.MANUAL, "Only when asked"],
  [RefreshSchedule.ON_CHANGE, "When what it reads changes"],
  [RefreshSchedule.HOURLY, "Hourly"],
  [RefreshSchedule.DAILY, "Daily"],
  [RefreshSchedule.WEEKLY, "Weekly"],
  [RefreshSchedule.CRON, "By a cron expression"],
] as const;

function scheduleText(refresh: RefreshSchedule, { expression = "", timeZone = "" } = {}): string {
  return refresh === RefreshSchedule.CRON
    ? `${expression} (${timeZone})`
    : labelIn<RefreshSchedule>(schedules, refresh);
}

const fullName = ({ schema, name }: MaterializedView) => `${schema}.${name}`;

export function MaterializedViews() {
  const { project } = useWorkspace();
  const writes = useWrites(project);
  return (
    <ListScreen
      title="Materialized views"
      description="Saved queries whose results are kept as tables."
      button={writes.anywhere && <Add dialog={<EditView />}>New view</Add>}
      // Schedules and other people refresh them too.
      load={useAll(
        "views",
        lake.materializedViews.listMaterializedViews,
        { project },
        { staleTime: 0, refetchInterval: 3000 },
      )}
      rowKey={fullName}
      columns={{
        name: (view) => <TableLink name={fullName(view)} />,
        schedule: ({ refresh, cron }) => scheduleText(refresh, cron),
        "last refresh": (view) => <LastRefresh view={view} />,
        "runs as": ({ owner }) => owner,
      }}
      actions={(view) => <ViewActions view={view} />}
      empty={
        <Empty title="No materialized views yet">
          Save a query as a view, with a schedule, to keep its result at hand.
        </Empty>
      }
    />
  );
}

function LastRefresh({ view: { outcome, refreshTime, error, stale, staleSince } }: { view: MaterializedView }) {
  return (
    <>
      <div className="row">
        {!!outcome && <State of={RefreshOutcome} value={outcome} />}
        {stale && <Badge tone="warning">stale</Badge>}
        <Time of={refreshTime} otherwise="None yet" />
      </div>
      {staleSince && (
        <div>
          <small>
            The oldest change that it lacks: <Time of={staleSince} />
          </small>
        </div>
      )}
      {error && <small>{error.message}</small>}
    </>
  );
}

function ViewActions({ view }: { view: MaterializedView }) {
  const { me, project } = useWorkspace();
  const writes = useWrites(project);
  const { schema, name, version } = view;
  const place = { project, schema, name };
  const refreshes = writes.onTable(schema, name);
  async function refresh(): Promise<void> {
    const job = await finish(project, await lake.materializedViews.refreshMaterializedView(place));
    toast(`${fullName(view)} is up to date.`, job?.notes);
  }
  const edits = refreshes && writes.inSchema(schema);
  return (
    <>
      {refreshes && <ActionButton act={refresh}>Refresh</ActionButton>}
      {edits && <Open dialog={<EditView view={view} />}>Edit</Open>}
      {(edits || me.administrator || actsAs(me, view.owner)) && (
        <ConfirmButton
          verb="Delete"
          what={fullName(view)}
          survey={(call) => readersOf(project, view, call)}
          onConfirm={() => lake.materializedViews.deleteMaterializedView({ ...place, ifVersion: version })}
        >
          It is no longer refreshed. Its table stays, with the rows that it has.
        </ConfirmButton>
      )}
    </>
  );
}

/** Those that depend on its table go on working, so only their names matter. */
async function readersOf(project: string, view: MaterializedView, call: CallOptions): Promise<string> {
  const found = await lake.dependents.listDependents({ kind: "table", name: fullName(view), project }, call);
  const count = found.dependents.length + found.hiddenCount;
  if (count === 0) return "Nothing depends on it.";
  const names = found.dependents.map(({ kind, name }) => `${kind} ${name}`).join(", ");
  return `Those rows grow old for ${counted(count, "dependent")}${names && `: ${names}`}.`;
}

function EditView({ view }: { view?: MaterializedView }) {
  const { project } = useWorkspace();
  const { listMaterializedViews, createMaterializedView, updateMaterializedView } = lake.materializedViews;
  const { field, edit } = useEdit({
    saved: view,
    read: () => findItem(listMaterializedViews, { project }, (each) => !!view && fullName(each) === fullName(view)),
    valuesOf: (saved) => ({
      into: saved ? fullName(saved) : "",
      sql: saved?.sql ?? "",
      refresh: (saved?.refresh ?? RefreshSchedule.MANUAL) as RefreshSchedule,
      expression: saved?.cron?.expression ?? "",
      timeZone: saved?.cron?.timeZone ?? Intl.DateTimeFormat().resolvedOptions().timeZone,
      acceptsNarrowed: saved?.acceptsNarrowed ?? false,
    }),
    describe: ({ sql, refresh, expression, timeZone, acceptsNarrowed }) => ({
      Query: sql,
      Schedule: scheduleText(refresh, { expression, timeZone }),
      "Accepts narrowed data": yesOrNo(acceptsNarrowed),
    }),
    async save({ into, expression, timeZone, ...definition }, { ifVersion, changes }) {
      const cron = definition.refresh === RefreshSchedule.CRON ? { expression, timeZone } : undefined;
      const { schema, table: name } = placeIn(into);
      const place = { project, schema, name };
      const saved = await (ifVersion === absent
        ? createMaterializedView({ ...place, ...definition, cron })
        : // Sending the same SQL would make the caller its owner.
          updateMaterializedView({
            ...place,
            sql: changes.sql,
            refresh: changes.refresh,
            cron,
            acceptsNarrowed: changes.acceptsNarrowed,
            ifVersion,
          }));
      follow(project, saved, `Saved ${into}.`);
    },
  });
  return (
    <EditDialog title={view ? fullName(view) : "New materialized view"} wide edit={edit}>
      {!view && <TextField label="Name" {...tableRule} {...field("into")} />}
      <TextArea
        label="Query"
        hint="It runs with the grants and policies of whoever last changed it. Its table inherits its sources' policies."
        rows={8}
        required
        {...field("sql")}
      />
      <SelectField<RefreshSchedule> label="Schedule" options={schedules} {...field("refresh")} />
      {field("refresh").value === RefreshSchedule.CRON && (
        <>
          <TextField
            label="Cron expression"
            hint="Minute, hour, day of the month, month and weekday, as in 30 6 * * MON-FRI."
            required
            {...field("expression")}
          />
          <TextField label="Time zone" required {...field("timeZone")} />
        </>
      )}
      <CheckField
        label="Accepts narrowed data"
        hint="Without this, a refresh fails if it reads what a policy filters or masks for the view's owner."
        {...field("acceptsNarrowed")}
      />
    </EditDialog>
  );
}
