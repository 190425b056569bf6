import { type MaterializedView, RefreshOutcome, RefreshSchedule } from "@lakehouse/proto/v1";
import { finish, lake, reloadAll, useAll } from "../../api/index.ts";
import { useWrites } from "../../catalog/loads.ts";
import { useWorkspace } from "../../shell/workspace.ts";
import { placeIn, tableRule, useForm } from "../../ui/form.ts";
import { Empty, FormDialog, SelectField, TextArea, TextField, toastFailure } from "../../ui/index.ts";
import { Act, Add, End, ListScreen, Open, State, TableLink, Time, tell } from "../parts/index.ts";

const schedules = [
  [RefreshSchedule.MANUAL, "Only when asked"],
  [RefreshSchedule.ON_CHANGE, "When what it reads changes"],
  [RefreshSchedule.HOURLY, "Hourly"],
  [RefreshSchedule.DAILY, "Daily"],
  [RefreshSchedule.WEEKLY, "Weekly"],
] as const;

const fullName = ({ schema, name }: MaterializedView) => `${schema}.${name}`;

export function MaterializedViews() {
  const { project } = useWorkspace();
  const writes = useWrites(project);
  return (
    <ListScreen
      title="Materialized views"
      description="Saved queries whose results are kept as tables."
      button={writes && <Add dialog={<EditView />}>New view</Add>}
      load={useAll("views", lake.materializedViews.listMaterializedViews, { project })}
      rowKey={fullName}
      columns={{
        name: (view) => <TableLink name={fullName(view)} />,
        schedule: ({ refresh }) => schedules.find(([each]) => each === refresh)?.[1],
        "last refresh": (view) => <LastRefresh view={view} />,
        "runs as": ({ owner }) => owner,
      }}
      // Its SQL is kept from mere readers.
      actions={(view) => view.sql && <ViewActions view={view} />}
      empty={
        <Empty title="No materialized views yet">
          Save a query as a view, with a schedule, to keep its result at hand.
        </Empty>
      }
    />
  );
}

function LastRefresh({ view: { outcome, refreshTime, error } }: { view: MaterializedView }) {
  return (
    <>
      <div className="row">
        {!!outcome && <State of={RefreshOutcome} value={outcome} />}
        <Time of={refreshTime} otherwise="None yet" />
      </div>
      {error && <small>{error.message}</small>}
    </>
  );
}

function ViewActions({ view }: { view: MaterializedView }) {
  const { project } = useWorkspace();
  const place = { project, schema: view.schema, name: view.name };
  async function refresh(): Promise<string> {
    await finish(project, await lake.materializedViews.refreshMaterializedView(place));
    return `${fullName(view)} is up to date.`;
  }
  return (
    <>
      <Act act={refresh}>Refresh</Act>
      <Open dialog={<EditView view={view} />}>Edit</Open>
      <End verb="Delete" what={fullName(view)} onConfirm={() => lake.materializedViews.deleteMaterializedView(place)}>
        It is no longer refreshed. Its table stays.
      </End>
    </>
  );
}

function EditView({ view }: { view?: MaterializedView }) {
  const { project } = useWorkspace();
  const [{ into, sql, refresh }, field] = useForm({
    into: view ? fullName(view) : "",
    sql: view?.sql ?? "",
    refresh: (view?.refresh ?? RefreshSchedule.MANUAL) as RefreshSchedule,
  });
  async function save(): Promise<void> {
    const { schema, table: name } = placeIn(into);
    const request = { project, schema, name, refresh };
    const saved = await (view
      ? // Sending the same SQL would make the caller its owner.
        lake.materializedViews.updateMaterializedView({ ...request, sql: sql === view.sql ? undefined : sql })
      : lake.materializedViews.createMaterializedView({ ...request, sql }));
    tell(`Saved ${into}.`, saved.warnings);
    finish(project, saved).catch(toastFailure).then(reloadAll);
  }
  return (
    <FormDialog title={view ? into : "New materialized view"} verb="Save" wide onSubmit={save}>
      {!view && <TextField label="Name" {...tableRule} {...field("into")} />}
      <TextArea
        label="Query"
        hint="It runs with the grants and policies of whoever last changed it. Whoever may read its table sees the rows."
        rows={8}
        required
        {...field("sql")}
      />
      <SelectField<RefreshSchedule> label="Schedule" options={schedules} {...field("refresh")} />
    </FormDialog>
  );
}
