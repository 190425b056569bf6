import { LoadState } from "@lakehouse/proto/v1";
import { Link } from "wouter";
import { lake, useAll } from "../../api/index.ts";
import { useWorkspace } from "../../shell/workspace.ts";
import { itemsIn, useFilters } from "../../ui/form.ts";
import { formatCount } from "../../ui/format.ts";
import { Empty, Select } from "../../ui/index.ts";
import { ListScreen, State, StateFilter, stateNamed, Time, useNewest } from "../parts/index.ts";

export function Loads() {
  const { project } = useWorkspace();
  const [{ source, state }, filter] = useFilters("source", "state");
  const { data: sources = [] } = useAll("sources", lake.sources.listSources, { project });
  const names = new Set([...sources.map(({ name }) => name), ...itemsIn(source)]);
  const request = { project, source, state: stateNamed(LoadState, state) };
  return (
    <ListScreen
      title="Loads"
      description="Each file that arrived, and what became of it."
      filters={
        <>
          <Select aria-label="Source" options={[["", "Any source"], ...names]} {...filter("source")} />
          <StateFilter of={LoadState} {...filter("state")} />
        </>
      }
      {...useNewest("loads", lake.loads.listLoads, request, (load) => load.state === LoadState.LANDED)}
      rowKey={({ id }) => id}
      columns={{
        file: ({ id, fileName }) => (
          <Link className="rest" href={`/loads/${id}`}>
            {fileName || id}
          </Link>
        ),
        state: (load) => <State of={LoadState} value={load.state} />,
        source: (load) => load.source || <span className="muted">An import</span>,
        table: ({ table }) => table,
        rows: ({ rowCount }) => formatCount(rowCount),
        landed: ({ landTime }) => <Time of={landTime} />,
      }}
      numbers={["rows"]}
      empty={
        <Empty
          title={source || state ? "No load matches" : "No loads yet"}
          action={<Link href="/sources">Go to the sources</Link>}
        >
          You see the loads of tables that you may read whole.
        </Empty>
      }
    />
  );
}
