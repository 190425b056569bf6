/** What a policy or a tag does to derived tables and to their writers: before it is saved, and after. */
import type { CallOptions } from "@lakehouse/client";
import type { Impact, ReachedTable } from "@lakehouse/proto/v1";
import { useState } from "react";
import { useLoadOnce } from "../api/index.ts";
import { counted } from "../ui/format.ts";
import { Button, DataTable, Loaded, Notice, toast } from "../ui/index.ts";

interface Answer {
  impact?: Impact;
  warnings?: string[];
}

const maxNames = 5;
const maxRows = 100;
const nameOf = ({ schema, table }: ReachedTable): string => `${schema}.${table}`;

function listed(names: string[], hiddenCount = 0): string {
  const shown = names.slice(0, maxNames);
  const rest = names.length - shown.length + hiddenCount;
  return [...shown, ...(rest > 0 ? [counted(rest, "other")] : [])].join(", ");
}

function warningsOf({ impact, warnings = [] }: Answer): string[] {
  const { tables = [], writers = [], hiddenWriterCount = 0 } = impact ?? {};
  const held = listed(tables.filter((table) => table.held).map(nameOf));
  const stopped = listed(
    writers.map(({ kind, name }) => `${kind} ${name}`),
    hiddenWriterCount,
  );
  return [held && `Held until released: ${held}.`, stopped && `Writers that it stops: ${stopped}.`, ...warnings].filter(
    Boolean,
  );
}

export function toastImpact(done: string, answer: Answer): void {
  const count = answer.impact?.tables.length;
  toast(count ? `${done} It reaches ${counted(count, "derived table")}.` : done, warningsOf(answer));
}

function effectsOf({ held, filtered, maskedColumns, blankedColumns }: ReachedTable): string {
  const effects = [
    held && "Held",
    filtered && "Filtered rows",
    maskedColumns.length > 0 && `Masked: ${maskedColumns.join(", ")}`,
    blankedColumns.length > 0 && `Blank: ${blankedColumns.join(", ")}`,
  ];
  return effects.filter(Boolean).join(" · ");
}

type DryRun = (call: CallOptions) => Promise<Answer[]>;

/** Offers a dry run of a form's `values`, and shows its answers until those change. */
export function CheckImpact({ values, dryRun }: { values: unknown; dryRun: DryRun }) {
  const [asked, setAsked] = useState({ values: "", times: 0 });
  const typed = JSON.stringify(values);
  return (
    <>
      <div className="row">
        <Button onClick={() => setAsked({ values: typed, times: asked.times + 1 })}>Check what it reaches</Button>
      </div>
      <div className="stack" aria-live="polite">
        {asked.values === typed && <Answers key={asked.times} dryRun={dryRun} />}
      </div>
    </>
  );
}

function Answers({ dryRun }: { dryRun: DryRun }) {
  return (
    <Loaded load={useLoadOnce(dryRun)}>
      {(answers) => {
        const tables = answers.flatMap(({ impact }) => impact?.tables ?? []);
        const warnings = answers.flatMap(warningsOf);
        return (
          <>
            {warnings.length > 0 && <Notice tone="warning">{warnings.join(" ")}</Notice>}
            <p>It would reach {counted(new Set(tables.map(nameOf)).size, "derived table")}.</p>
            {tables.length > 0 && (
              <DataTable
                label="Derived tables"
                rows={tables.slice(0, maxRows)}
                columns={{ table: nameOf, effect: effectsOf }}
              />
            )}
          </>
        );
      }}
    </Loaded>
  );
}
