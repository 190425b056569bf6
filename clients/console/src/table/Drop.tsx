import type { MaterializedView } from "@lakehouse/proto/v1";
import { useLocation } from "wouter";
import { lake } from "../api/index.ts";
import { traitsOf } from "../catalog/kinds.ts";
import { browsePath } from "../catalog/names.ts";
import { counted } from "../ui/format.ts";
import { Confirm, toast } from "../ui/index.ts";
import type { Subject } from "./subject.ts";

interface Props extends Subject {
  rowCount: bigint | undefined;
  /** If the table is a materialized view's. */
  view: MaterializedView | undefined;
}

export function Drop({ table, place: { project, schema }, sqlName, rowCount, view }: Props) {
  const [, navigate] = useLocation();
  const { stored } = traitsOf(table.kind);
  const name = `${schema}.${table.name}`;
  async function drop(): Promise<void> {
    // Its next refresh would make the table again.
    if (view)
      await lake.materializedViews.deleteMaterializedView({
        project,
        schema,
        name: view.name,
        ifVersion: view.version,
      });
    const { warnings } = await lake.query(`DROP ${stored ? "TABLE" : "VIEW"} ${sqlName}`, { project });
    toast(`Dropped ${name}.`, warnings);
    navigate(browsePath(project, schema));
  }
  return (
    <Confirm
      title={`Drop ${name}?`}
      verb="Drop"
      name={name}
      dependentsOf={{ kind: "table", name, project }}
      onSubmit={drop}
    >
      Whatever reads it will fail. {view && "Its query and schedule are deleted. "}
      {stored &&
        `UNDROP TABLE brings its ${rowCount === undefined ? "rows" : counted(rowCount, "row")} back for as long as its history is kept.`}
    </Confirm>
  );
}
