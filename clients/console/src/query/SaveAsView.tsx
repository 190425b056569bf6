import { RefreshSchedule } from "@lakehouse/proto/v1";
import { useState } from "react";
import { lake } from "../api/index.ts";
import { useCatalog, useRights } from "../catalog/loads.ts";
import { nameRule, sqlName } from "../catalog/names.ts";
import { CheckField, FormDialog, follow, Notice, SelectField, TextField, toast } from "../ui/index.ts";

const plain = -1;
const schedules = [
  [plain, "Each time it is read (a plain view)"],
  [RefreshSchedule.ON_CHANGE, "When what it reads changes"],
  [RefreshSchedule.HOURLY, "Hourly"],
  [RefreshSchedule.DAILY, "Daily"],
  [RefreshSchedule.WEEKLY, "Weekly"],
  [RefreshSchedule.MANUAL, "Only when asked"],
] as const;

type Schedule = (typeof schedules)[number][0];

export function SaveAsView({ project, sql }: { project: string; sql: string }) {
  const { createsIn } = useRights(project);
  const catalog = useCatalog(project).data ?? [];
  const schemas = catalog.filter(createsIn).map(({ name }) => name);
  const [chosen, setChosen] = useState<string>();
  const [name, setName] = useState("");
  const [refresh, setRefresh] = useState<Schedule>(plain);
  const [acceptsNarrowed, setAcceptsNarrowed] = useState(false);
  const schema = chosen ?? schemas[0] ?? "";
  const fullName = sqlName(schema, name.toLowerCase());

  async function create(): Promise<void> {
    if (refresh === plain) {
      const { warnings } = await lake.query(`CREATE VIEW ${fullName} AS ${sql}`, { project });
      return toast(`Created ${fullName}.`, warnings);
    }
    const created = await lake.materializedViews.createMaterializedView({
      project,
      schema,
      name,
      sql,
      refresh,
      acceptsNarrowed,
    });
    follow(project, created, `Created ${fullName}.`);
  }

  return (
    <FormDialog title="Save as view" verb="Create" disabled={!schema} onSubmit={create}>
      {schemas.length === 0 ? (
        <Notice tone="warning">
          You can't create tables in any schema of {project}. Ask an owner for write on theirs.
        </Notice>
      ) : (
        <>
          <div className="columns">
            <SelectField label="Schema" options={schemas} value={schema} onChange={setChosen} />
            <TextField label="Name" value={name} onChange={setName} {...nameRule} />
          </div>
          <SelectField<Schedule>
            label="Refresh"
            hint={
              refresh !== plain &&
              "Its rows are kept as a table, built with your grants and policies. That table inherits its sources' policies."
            }
            options={schedules}
            value={refresh}
            onChange={setRefresh}
          />
          {refresh !== plain && (
            <CheckField
              label="Accepts narrowed data"
              hint="Without this, it can't be built from what a policy filters or masks for you."
              value={acceptsNarrowed}
              onChange={setAcceptsNarrowed}
            />
          )}
        </>
      )}
      <pre>{sql.length > 600 ? `${sql.slice(0, 600)}…` : sql}</pre>
    </FormDialog>
  );
}
