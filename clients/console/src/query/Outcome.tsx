/** How a tab's last run stands. Give it a `key` for each run. */
import type { QueryResult } from "@lakehouse/client";
import { Ban, CircleCheck, Rows3 } from "lucide-react";
import { lazy, Suspense, useEffect, useState } from "react";
import { isUnanswered } from "../api/index.ts";
import { Grid } from "../results/Grid.tsx";
import { Plan } from "../results/Plan.tsx";
import { counted, formatDuration } from "../ui/format.ts";
import { Badge, Choices, Empty, Failure, Loading, Notice } from "../ui/index.ts";
import { Export } from "./Export.tsx";
import { usePresentation } from "./presentation.ts";
import type { Run } from "./runs.ts";
import { countsRows, versionLabel } from "./statements.ts";

const Chart = lazy(async () => ({ default: (await import("../results/Chart.tsx")).Chart }));

export function Outcome({ run }: { run: Run | undefined }) {
  const { result, error, cancelled } = run?.end ?? {};
  return (
    <section className="outcome" aria-label="Outcome">
      {!run && (
        <Empty icon={Rows3} title="Results appear here">
          Write a query and press Ctrl+Enter, or use Ask to draft one from a question.
        </Empty>
      )}
      {run && <Ran run={run} />}
      {run && !run.end && <Running since={run.startedAt} />}
      {cancelled && (
        <Empty icon={Ban} title="Cancelled">
          A write that was already committing may still have landed. History says how it ended.
        </Empty>
      )}
      <Failure error={error} />
      {isUnanswered(error) && (
        <Notice>A write may have landed all the same. If you run it again next, it is applied only once.</Notice>
      )}
      {result?.warnings.map((warning) => (
        <Notice key={warning} tone="warning">
          {warning}
        </Notice>
      ))}
      {run && result && <Result run={run} result={result} />}
    </section>
  );
}

/** Names the statement, since the editor may hold many, and may have changed since. */
function Ran({ run: { tab, statement } }: { run: Run }) {
  const line = tab.sql.slice(0, statement.start).split("\n").length;
  return (
    <p className="ran">
      <span className="muted">From line {line}</span>{" "}
      <code className="clipped" title={statement.sql.slice(0, 2000)}>
        {statement.sql.slice(0, 300)}
      </code>
    </p>
  );
}

function Running({ since }: { since: number }) {
  const [seconds, setSeconds] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setSeconds(Math.floor((performance.now() - since) / 1000)), 250);
    return () => clearInterval(timer);
  }, [since]);
  return <Loading>Running… {seconds > 0 && <span aria-hidden>{seconds} s</span>}</Loading>;
}

function Result({ run, result }: { run: Run; result: QueryResult }) {
  const [{ view, chart }, present] = usePresentation(run.tab.id, result);
  const { sql } = run.statement;
  const { columns, rows, rowsAffected, snapshotId, truncated, cached, retries } = result;
  const took = formatDuration(run.end?.ms ?? 0);
  const retried = retries > 0 && (
    <Badge title="Lakehouse ran it again by itself">Retried {counted(retries, "time")}</Badge>
  );
  if (run.explains) return <Plan result={result} />;
  if (columns.length === 0) {
    const counts = rowsAffected > 0 || countsRows(sql);
    return (
      <Empty icon={CircleCheck} title={counts ? `Done: ${counted(rowsAffected, "row")} affected` : "Done"}>
        It took {took}, and the lake is at version {snapshotId}. {retried}
      </Empty>
    );
  }
  return (
    <>
      <div className="toolbar">
        <Choices label="View" choices={["Rows", "Chart"]} value={view} onChange={(view) => present({ view })} />
        <output className="row muted">
          <span>{`${truncated ? "First " : ""}${counted(rows.length, "row")} · ${took} · ${versionLabel(sql, snapshotId)}`}</span>
          {truncated && (
            <Badge tone="warning" title="There are more rows. Raise the limit, or export them all">
              Truncated
            </Badge>
          )}
          {cached && <Badge title="Nothing that it reads has changed since it last ran">Cached</Badge>}
          {retried}
          {run.tab.engine === "spark" && <Badge tone="accent">Spark</Badge>}
        </output>
        <span className="spacer" />
        <Export tab={run.tab} sql={sql} />
      </div>
      <Suspense fallback={<Loading />}>
        {view === "Rows" ? (
          <Grid label="Result" result={result} />
        ) : (
          <Chart result={result} chosen={chart} onChoose={(chart) => present({ chart })} />
        )}
      </Suspense>
    </>
  );
}
