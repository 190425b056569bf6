import { type Load, LoadState } from "@lakehouse/proto/v1";
import { Link } from "wouter";
import { lake, useLoad } from "../../api/index.ts";
import { useWorkspace } from "../../shell/workspace.ts";
import { counted, formatBytes, formatCount, formatTime } from "../../ui/format.ts";
import { inConsoleWords } from "../../ui/hints.ts";
import { DataTable, Empty, Facts, Loaded, Page, Section } from "../../ui/index.ts";
import { State, TableLink } from "../parts/index.ts";
import { LoadActions } from "./LoadActions.tsx";

export function LoadPage({ id }: { id: string }) {
  const { project } = useWorkspace();
  const asked = useLoad(
    ["load", project, id],
    async (call) => (await lake.loads.getLoad({ project, id }, call)).load as Load,
    { refetchInterval: ({ state }) => state.data?.state === LoadState.LANDED && 500 },
  );
  const { fileName, state } = asked.data ?? {};
  return (
    <Page
      title={fileName || "Load"}
      above={<Link href="/loads">Loads</Link>}
      beside={state && <State of={LoadState} value={state} />}
      actions={asked.data && <LoadActions load={asked.data} />}
    >
      <Loaded load={asked}>{(load) => <Report load={load} />}</Loaded>
    </Page>
  );
}

function Report({ load }: { load: Load }) {
  const loaded = load.state === LoadState.LOADED;
  const shown = new Set(load.findings.flatMap(({ line }) => line || [])).size;
  const faults =
    load.badRowCount > 0 &&
    `It has ${counted(load.badRowCount, "bad row")}${load.badRowCount > shown ? `, and this report shows ${shown}` : ""}.`;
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
        <Section
          title="Why it was refused"
          description={["Nothing of it was loaded.", faults, inConsoleWords(load.hint)].filter(Boolean).join(" ")}
        >
          <DataTable
            label="Findings"
            rows={load.findings}
            columns={{
              line: ({ line }) => line || <span className="muted">The file</span>,
              column: ({ column }) => column,
              value: ({ value }) => <code>{value}</code>,
              problem: ({ reason }) => inConsoleWords(reason),
            }}
            empty={<Empty title="The report is for those who may write the table" />}
          />
        </Section>
      )}
      {load.notes.length > 0 && (
        <Section title="Notes">
          <ul>
            {load.notes.map((note) => (
              <li key={note}>{inConsoleWords(note)}</li>
            ))}
          </ul>
        </Section>
      )}
    </>
  );
}
