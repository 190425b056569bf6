/** What would stop working, or change, if a thing were deleted or disabled. */
import type { ListDependentsResponse } from "@lakehouse/proto/v1";
import { lake, useLoadOnce } from "../api/index.ts";
import { useWorkspace } from "../shell/workspace.ts";
import { DataTable } from "./DataTable.tsx";
import { counted, formatCount } from "./format.ts";

export interface Thing {
  kind: "principal" | "group" | "secret" | "remote" | "source" | "share" | "tag policy" | "schema" | "table";
  name: string;
  project?: string;
}

export const useDependents = (thing: Thing | undefined) =>
  useLoadOnce(thing && ((call) => lake.dependents.listDependents(thing, call)));

export function DependentList({ dependents, hiddenCount }: ListDependentsResponse) {
  const { project: current } = useWorkspace();
  const total = dependents.length + hiddenCount;
  if (total === 0) return <p className="muted">Nothing depends on it.</p>;
  return (
    <>
      <strong>
        {counted(total, "thing")} {total === 1 ? "depends" : "depend"} on it
        {hiddenCount > 0 && `, of which you may not see ${formatCount(hiddenCount)}`}.
      </strong>
      {dependents.length > 0 && (
        <DataTable
          label="Dependents"
          rows={dependents}
          columns={{
            kind: ({ kind }) => kind,
            name: ({ project, name }) => (project && project !== current ? `${name}, in ${project}` : name),
            "what becomes of it": ({ effect }) => effect,
          }}
        />
      )}
    </>
  );
}
