import { LoadState } from "@lakehouse/proto/lakehouse/v1/loads_pb";
import { Link } from "wouter";
import { lake } from "../../api/lake.ts";
import { useWorkspace } from "../../shell/workspace.ts";
import { Select } from "../../ui/fields.tsx";
import { formatCount } from "../../ui/format.ts";
import { Page } from "../../ui/layout.tsx";
import { Empty } from "../../ui/states.tsx";
import { State, StateFilter, stateNamed, Time } from "../parts/cells.tsx";
import { itemsIn, useFilters } from "../parts/form.ts";
import { List, useAll, useNewest } from "../parts/lists.tsx";

export function Loads() {
  const { project } = useWorkspace();
  const [{ source, state }, filter] = useFilters("source", "state");
  const { data: sources = [] } = useAll("sources", lake.sources.listSources, { project }, (page) => page.sources);
  const names = new Set([...sources.map(({ name }) => name), ...itemsIn(source)]);
  const request = { project, source, state: stateNamed(LoadState, state) };
  return (
    <Page title="Loads" description="Each file that arrived, and what became of it.">
      <div className="row filters">
        <Select aria-label="Source" options={[["", "Any source"], ...names]} {...filter("source")} />
        <StateFilter of={LoadState} {...filter("state")} />
      </div>
      <List
        label="Loads"
        {...useNewest(
          "loads",
          lake.loads.listLoads,
          request,
          (page) => page.loads,
          (load) => load.state === LoadState.LANDED,
        )}
        rowKey={({ id }) => id}
        columns={[
          {
            header: "File",
            cell: ({ id, fileName }) => (
              <Link className="rest" href={`/loads/${id}`}>
                {fileName || id}
              </Link>
            ),
          },
          { header: "State", cell: (load) => <State of={LoadState} value={load.state} /> },
          { header: "Source", cell: (load) => load.source || <span className="muted">An import</span> },
          { header: "Table", cell: ({ table }) => table },
          { header: "Rows", kind: "number", cell: ({ rowCount }) => formatCount(rowCount) },
          { header: "Landed", cell: ({ landTime }) => <Time of={landTime} /> },
        ]}
        empty={
          <Empty
            title={source || state ? "No load matches" : "No loads yet"}
            action={<Link href="/sources">Go to the sources</Link>}
          >
            You see the loads of tables that you may read whole.
          </Empty>
        }
      />
    </Page>
  );
}
