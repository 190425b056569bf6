import { timestampFromDate } from "@bufbuild/protobuf/wkt";
import { type AuditRecord, StatementState } from "@lakehouse/proto/v1";
import { lake } from "../../api/index.ts";
import { useFilters } from "../../ui/form.ts";
import { formatTime } from "../../ui/format.ts";
import { Button, Dialog, Empty, Facts, Input, openDialog, Search, Select } from "../../ui/index.ts";
import { Exported, ListScreen, State, StateFilter, stateNamed, Time, useNewest } from "../parts/index.ts";

const prefix = "lakehouse.";

const subjectOf = ({ statement, target }: AuditRecord): string => statement?.sql.slice(0, 300) ?? target;

/** The start of a day in the browser's time zone, or of a later one. */
function startOf(day: string, daysLater = 0) {
  const date = new Date(`${day}T00:00`);
  date.setDate(date.getDate() + daysLater);
  return date.getFullYear() >= 1970 && date.getFullYear() < 9999 ? timestampFromDate(date) : undefined;
}

export function Audit() {
  const [filters, filter] = useFilters("principal", "action", "table", "state", "only", "from", "to");
  const { principal, table, state, only, from, to } = filters;
  const action = filters.action.trim().toLowerCase();
  const request = {
    principal,
    table,
    action: action && prefix + action.replace(prefix, ""),
    state: stateNamed(StatementState, state),
    downloads: only === "exports",
    since: startOf(from),
    until: startOf(to, 1),
  };
  return (
    <ListScreen
      title="Audit trail"
      description="Every statement and every change of governance, in all projects."
      filters={
        <>
          <Search label="Who" placeholder="Who: a whole name" {...filter("principal")} />
          <Search label="Action" placeholder="Action, such as grant" {...filter("action")} />
          <Search label="Table" placeholder="schema.table" {...filter("table")} />
          <StateFilter of={StatementState} {...filter("state")} />
          <Select
            aria-label="Kind"
            options={[
              ["", "Any record"],
              ["exports", "Exports only"],
            ]}
            {...filter("only")}
          />
          <Input type="date" aria-label="From" {...filter("from")} />
          <span className="muted">to</span>
          <Input type="date" aria-label="To" {...filter("to")} />
        </>
      }
      label="Audit records"
      {...useNewest("audit", lake.audit.listAuditRecords, request)}
      rowKey={({ id }) => id}
      columns={{
        time: ({ time }) => <Time of={time} />,
        who: (record) => record.principal || <span className="muted">Lakehouse</span>,
        action: (record) => (
          <>
            {record.action.replace(prefix, "")} <Exported statement={record.statement} />
          </>
        ),
        on: (record) => <code className="rest">{subjectOf(record)}</code>,
        state: ({ statement }) => statement && <State of={StatementState} value={statement.state} />,
        details: (record) => (
          <Button tone="quiet" aria-haspopup="dialog" onClick={() => openDialog(<Details record={record} />)}>
            Details
          </Button>
        ),
      }}
      buttons="details"
      empty={<Empty title="No record matches">Names must be whole. An action may be cut at a dot.</Empty>}
    />
  );
}

function Details({ record }: { record: AuditRecord }) {
  const { action, time, principal, project, target, details = {}, statement } = record;
  const refused = statement?.state === StatementState.REFUSED;
  const facts = {
    Time: formatTime(time),
    Who: principal,
    Project: project,
    On: target,
    [refused ? "Tried to read" : "Read"]: statement?.tablesRead.join(", "),
    [refused ? "Tried to write" : "Wrote"]: statement?.tablesWritten.join(", "),
    Failure: statement?.errorMessage || statement?.errorReason,
    Trace: statement?.traceId,
  };
  return (
    <Dialog title={action} wide>
      <div className="stack">
        <Facts facts={Object.fromEntries(Object.entries(facts).filter(([, value]) => value))} />
        {statement && <pre>{statement.sql}</pre>}
        {Object.keys(details).length > 0 && <pre>{JSON.stringify(details, null, 2)}</pre>}
      </div>
    </Dialog>
  );
}
