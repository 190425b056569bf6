import { useState } from "react";
import { lake, useLoad } from "../api/index.ts";
import { useRunQuery } from "../query/use-run-query.ts";
import { recordsOf, timeOf } from "../results/values.ts";
import { formatCount, formatTime } from "../ui/format.ts";
import { Badge, Button, DataTable, Empty, Loaded } from "../ui/index.ts";
import type { Subject } from "./subject.ts";

type Version = Record<"version" | "time" | "operation", string> &
  Record<"principal" | "rows_affected", string | null> & { readable: boolean };

const pageSize = 100;

export function History({ table, place: { project }, sqlName }: Subject) {
  const runQuery = useRunQuery();
  const [shown, setShown] = useState(pageSize);
  const history = useLoad(["table history", project, sqlName], async (call) =>
    recordsOf<Version>(await lake.query(`DESCRIBE HISTORY ${sqlName}`, { project, ...call })),
  );

  function versionCell({ version, readable, operation }: Version) {
    if (!readable)
      return <span className="muted">{`Version ${version}${operation === "drop" ? "" : ", expired"}`}</span>;
    const sql = `SELECT *\nFROM ${sqlName} AT (VERSION => ${version})\nLIMIT 1000`;
    return (
      <button
        type="button"
        className="link"
        onClick={() => runQuery({ name: `${table.name} at ${version}`, project, sql })}
      >
        Version {version}
      </button>
    );
  }

  return (
    <Loaded load={history}>
      {(versions) => (
        <>
          <DataTable
            label="Versions"
            rows={versions.slice(0, shown)}
            rowKey={({ version, operation }) => `${version} ${operation}`}
            columns={{
              "click to query": versionCell,
              time: ({ time }) => formatTime(new Date(timeOf(time))),
              change: ({ operation }) => <Badge>{operation}</Badge>,
              by: ({ principal }) => principal,
              rows: ({ rows_affected: rows }) => rows && formatCount(BigInt(rows)),
            }}
            numbers={["rows"]}
            empty={<Empty title="No versions are on record">The next write will be listed here.</Empty>}
          />
          {versions.length > shown && (
            <div className="row">
              <Button onClick={() => setShown(shown + pageSize)}>Show older versions</Button>
            </div>
          )}
        </>
      )}
    </Loaded>
  );
}
