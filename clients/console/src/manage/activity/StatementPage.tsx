import { type Statement, StatementState } from "@lakehouse/proto/v1";
import { SquareTerminal } from "lucide-react";
import { Link } from "wouter";
import { lake, useLoad } from "../../api/index.ts";
import { useTabs } from "../../query/tabs.ts";
import { formatCount, formatDuration, formatTime } from "../../ui/format.ts";
import { ActionButton, Button, Facts, Loaded, Notice, Page, toast } from "../../ui/index.ts";
import { State } from "../parts/index.ts";
import { isRunning } from "./History.tsx";
import { Provenance } from "./Provenance.tsx";

export function StatementPage({ id }: { id: string }) {
  const tabs = useTabs();
  const asked = useLoad(
    ["statement", id],
    async (call) => (await lake.history.getStatement({ statementId: id }, call)).statement as Statement,
    { refetchInterval: ({ state }) => isRunning(state.data) && 500 },
  );
  const statement = asked.data;
  const cancel = () => lake.history.cancelStatement({ statementId: id }).then(() => toast("Asked it to stop."));
  return (
    <Page
      title={statement?.question || "Statement"}
      above={<Link href="/history">Query history</Link>}
      beside={statement && <State of={StatementState} value={statement.state} />}
      actions={
        statement && (
          <>
            {isRunning(statement) && (
              <ActionButton tone="danger" act={cancel}>
                Stop
              </ActionButton>
            )}
            <Button
              icon={SquareTerminal}
              onClick={() =>
                tabs.show({ sql: statement.sql, project: statement.project, question: statement.question || undefined })
              }
            >
              Open in a tab
            </Button>
          </>
        )
      }
    >
      <Loaded load={asked}>{(loaded) => <Details statement={loaded} />}</Loaded>
    </Page>
  );
}

function Details({ statement }: { statement: Statement }) {
  const { traceId, replayOf, errorMessage, fingerprint, tablesWritten } = statement;
  const succeeded = statement.state === StatementState.SUCCEEDED;
  return (
    <>
      <pre>{statement.sql}</pre>
      {errorMessage && <Notice tone="danger">{errorMessage}</Notice>}
      <Facts
        facts={{
          Started: formatTime(statement.startTime),
          Took: formatDuration(statement.durationMs),
          Rows: succeeded ? formatCount(statement.rowCount) : undefined,
          Snapshot: succeeded ? String(statement.snapshotId) : undefined,
          [succeeded ? "Wrote" : "Writes to"]: tablesWritten.join(", ") || undefined,
          Trace: traceId ? (
            <Link className="mono" href={`/history?traceId=${traceId}`}>
              {traceId}
            </Link>
          ) : undefined,
          Replays: replayOf ? <Link href={`/history/${replayOf}`}>An earlier read</Link> : undefined,
        }}
      />
      {fingerprint && !replayOf && <Provenance statement={statement} />}
    </>
  );
}
