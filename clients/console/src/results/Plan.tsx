/** Draws the rows of EXPLAIN ANALYZE as a tree, with the result on the left and the scans on the right. */
import type { QueryResult } from "@lakehouse/client";
import { counted, formatCount, formatDuration } from "../ui/format.ts";
import { Facts, Notice } from "../ui/index.ts";
import { recordsOf } from "./values.ts";

interface Step {
  id: number;
  parent: number | null;
  operator: string;
  detail: string | null;
  rows_returned: string | null;
  rows_scanned: string | null;
  files_opened: number | null;
  time_ms: number | null;
}

const countOf = (count: string | number | null) => (count === null ? undefined : formatCount(BigInt(count)));

export function Plan({ result }: { result: QueryResult }) {
  const [whole, ...steps] = recordsOf<Step>(result);
  if (!whole) return null;
  const totalMs = steps.reduce((sum, step) => sum + (step.time_ms ?? 0), 0);

  function branch(parent: number) {
    const inputs = steps.filter((step) => step.parent === parent);
    if (inputs.length === 0) return null;
    return (
      <ul>
        {inputs.map((step) => (
          <li key={step.id}>
            <Operator step={step} share={(step.time_ms ?? 0) / (totalMs || 1)} />
            {branch(step.id)}
          </li>
        ))}
      </ul>
    );
  }

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
    <section className="plan" aria-label="Plan" tabIndex={0}>
      <Facts
        facts={{
          "Rows scanned":
            countOf(whole.rows_scanned) ?? (steps.length > 0 ? "Not counted, since a scan filters" : undefined),
          Files: countOf(whole.files_opened),
          Time: formatDuration(whole.time_ms ?? 0),
          "Rows returned": countOf(whole.rows_returned),
        }}
      />
      {whole.detail && <Notice>{whole.detail}</Notice>}
      {branch(whole.id)}
    </section>
  );
}

function Operator({ step, share }: { step: Step; share: number }) {
  const { operator, detail, rows_returned, files_opened, time_ms } = step;
  return (
    <div className="operator">
      <strong>{operator.replaceAll("_", " ").toLowerCase()}</strong>
      {detail && <small title={detail}>{detail}</small>}
      <div className="row spread">
        <span>
          {counted(BigInt(rows_returned ?? 0), "row")}
          {files_opened !== null && `, ${counted(files_opened, "file")}`}
        </span>
        <span className="muted">{formatDuration(time_ms ?? 0)}</span>
      </div>
      <div className="share" style={{ width: `${100 * share}%` }} />
    </div>
  );
}
