import { type Statement, StatementState } from "@lakehouse/proto/v1";
import { Link } from "wouter";
import { lake } from "../../api/index.ts";
import { useFilters } from "../../ui/form.ts";
import { formatCount, formatDuration } from "../../ui/format.ts";
import { Badge, Empty, Search } from "../../ui/index.ts";
import { Exported, ListScreen, State, StateFilter, stateNamed, Time, useNewest } from "../parts/index.ts";

export const isRunning = (statement?: Statement): boolean => statement?.state === StatementState.RUNNING;

export function History() {
  const [{ state, ...filters }, filter] = useFilters("text", "table", "traceId", "state");
  const request = { ...filters, state: stateNamed(StatementState, state) };
  const filtered = state || Object.values(filters).some(Boolean);
  return (
    <ListScreen
      title="Query history"
      description="Your own statements, from any client. Open a read to replay it."
      filters={
        <>
          <Search label="Text" placeholder="Text or question" {...filter("text")} />
          <Search label="Table" placeholder="schema.table" {...filter("table")} />
          <Search label="Trace id" {...filter("traceId")} />
          <StateFilter of={StatementState} {...filter("state")} />
        </>
      }
      label="Statements"
      {...useNewest("statements", lake.history.listStatements, request, isRunning)}
      rowKey={({ statementId }) => statementId}
      columns={{
        statement: (statement) => <StatementLink statement={statement} />,
        state: (statement) => (
          <>
            <State of={StatementState} value={statement.state} /> {statement.cached && <Badge>cached</Badge>}
            {statement.replayOf && <Badge>replay</Badge>}
            <Exported statement={statement} />
          </>
        ),
        rows: ({ rowCount }) => formatCount(rowCount),
        took: ({ durationMs }) => formatDuration(durationMs),
        started: ({ startTime }) => <Time of={startTime} />,
      }}
      numbers={["rows", "took"]}
      empty={
        <Empty
          title={filtered ? "No statement matches" : "You haven't run anything yet"}
          action={<Link href="~/query">Write a query</Link>}
        />
      }
    />
  );
}

export function StatementLink({ statement: { statementId, question, sql } }: { statement: Statement }) {
  return (
    <Link className="rest" href={`/history/${statementId}`}>
      {question || <code>{sql.slice(0, 300) || "(empty)"}</code>}
    </Link>
  );
}
