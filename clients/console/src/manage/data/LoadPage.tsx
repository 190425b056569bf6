import { type Load, LoadState } from "@lakehouse/proto/v1";
import { RotateCcw } from "lucide-react";
import { Link } from "wouter";
import { lake, useLoad } from "../../api/index.ts";
import { useWorkspace } from "../../shell/workspace.ts";
import { formatBytes, formatCount, formatTime } from "../../ui/format.ts";
import { DataTable, Empty, Facts, Loaded, Page, Section } from "../../ui/index.ts";
import { Act, State, TableLink } from "../parts/index.ts";

export function LoadPage({ id }: { id: string }) {
  const { project } = useWorkspace();
  const asked = useLoad(
    ["load", project, id],
    async (call) => (await lake.loads.getLoad({ project, id }, call)).load as Load,
    { refetchInterval: ({ state }) => state.data?.state === LoadState.LANDED && 500 },
  );
  const { fileName, state, source } = asked.data ?? {};
  const retry = () => lake.loads.retryLoad({ project, id, noWait: true }).then(() => "It goes through the gate again.");
  return (
    <Page
      title={fileName || "Load"}
      above={<Link href="/loads">Loads</Link>}
      beside={state && <State of={LoadState} value={state} />}
      actions={
        source &&
        (state === LoadState.REFUSED || state === LoadState.DUPLICATE) && (
          <Act tone={undefined} icon={RotateCcw} act={retry}>
            {state === LoadState.REFUSED ? "Try again" : "Load it anyway"}
          </Act>
        )
      }
    >
      <Loaded load={asked}>{(load) => <Report load={load} />}</Loaded>
    </Page>
  );
}

function Report({ load }: { load: Load }) {
  const loaded = load.state === LoadState.LOADED;
  return (
    <>
      <Facts
        facts={{
          Table: loaded ? <TableLink name={load.table} /> : load.table,
          Source: load.source || "An import",
          Size: formatBytes(load.sizeBytes),
          Rows: loaded ? formatCount(load.rowCount) : undefined,
          "Sent by": load.sender || undefined,
          Landed: formatTime(load.landTime),
          "Same as": load.duplicateOf ? <Link href={`/loads/${load.duplicateOf}`}>An earlier load</Link> : undefined,
        }}
      />
      {load.state === LoadState.REFUSED && (
        <Section title="Why it was refused" description={`Nothing of it was loaded. ${load.hint}`}>
          <DataTable
            label="Findings"
            rows={load.findings}
            columns={{
              line: ({ line }) => line || <span className="muted">The file</span>,
              column: ({ column }) => column,
              value: ({ value }) => <code>{value}</code>,
              problem: ({ reason }) => reason,
            }}
            empty={<Empty title="The report is for those who may write the table" />}
          />
        </Section>
      )}
      {load.notes.length > 0 && (
        <Section title="Notes">
          <ul>
            {load.notes.map((note) => (
              <li key={note}>{note}</li>
            ))}
          </ul>
        </Section>
      )}
    </>
  );
}
