/** One tab: its toolbar, its editor, and the outcome of its last run. */
import { closeCompletion } from "@codemirror/autocomplete";
import type { EditorView } from "@codemirror/view";
import { LakehouseClientError } from "@lakehouse/client";
import type { SavedQuery } from "@lakehouse/proto/v1";
import { Ellipsis, Layers, Link2, Pencil, Play, Save, Sparkles, Square, Workflow } from "lucide-react";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import { useAction } from "../api/index.ts";
import { useWorkspace } from "../shell/workspace.ts";
import { copy } from "../ui/clipboard.ts";
import { counted } from "../ui/format.ts";
import { Button, Menu, Select, toast, toastFailure } from "../ui/index.ts";
import { Ask } from "./Ask.tsx";
import { Editor } from "./Editor.tsx";
import { Outcome } from "./Outcome.tsx";
import { explainPrefix, type Run, rowLimit, startRun, useRuns } from "./runs.ts";
import { SaveAsView } from "./SaveAsView.tsx";
import { NameQuery, saveQuery } from "./SavedQueries.tsx";
import { Split } from "./Split.tsx";
import { faultIn, statementAt } from "./statements.ts";
import { linkTo, type Tab, useTabs } from "./tabs.ts";

const engines = [
  ["duckdb", "DuckDB"],
  ["spark", "Spark"],
] as const;
const limits = [1000, 10_000, 100_000].map((rows) => [rows, counted(rows, "row")] as const);

/** Only while the text is what failed. */
function faultOf(run: Run | undefined, text: string) {
  const error = run?.end?.error;
  if (!run || run.tab.sql !== text || !(error instanceof LakehouseClientError) || error.code === "UNAVAILABLE") return;
  const offset = error.position && error.position.offset - (run.explains ? explainPrefix.length : 0);
  return { ...faultIn(run.statement, offset), message: error.message };
}

export function Worksheet({ tab, saved }: { tab: Tab; saved: SavedQuery | undefined }) {
  const { projects } = useWorkspace();
  const tabs = useTabs();
  const run = useRuns()[tab.id];
  const view = useRef<EditorView>(null);
  const [asking, setAsking] = useState(false);
  const [dialog, setDialog] = useState<"name" | "view">();
  const saving = useAction(() => saveQuery(tab).then(() => toast(`Saved ${tab.name}.`), toastFailure));
  const update = (changed: Partial<Tab>) => tabs.update(tab.id, changed);
  const blank = !tab.sql.trim();

  function statement() {
    const { from: start = 0, to: end = 0 } = view.current?.state.selection.main ?? {};
    return statementAt(tab.sql, { start, end });
  }

  function start(explains: boolean): void {
    const chosen = statement();
    if (view.current) closeCompletion(view.current);
    if (chosen) startRun(tab, chosen, explains);
  }

  const save = () => (saved ? saving.mutate() : setDialog("name"));

  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    if (!(event.ctrlKey || event.metaKey) || document.querySelector("dialog[open]")) return;
    if (event.key === "Enter") start(event.shiftKey);
    else if (event.key === "s") save();
    else return;
    event.preventDefault();
  });
  useEffect(() => {
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, []);

  return (
    <>
      <div className="toolbar">
        {run && !run.end ? (
          // The second half of a double click on Run lands here.
          <Button className="run" icon={Square} onClick={({ detail }) => detail < 2 && run.cancel()}>
            Cancel
          </Button>
        ) : (
          <Button
            className="run"
            tone="primary"
            icon={Play}
            title="Ctrl+Enter"
            disabled={blank}
            onClick={({ detail }) => detail < 2 && start(false)}
          >
            Run
          </Button>
        )}
        <Button
          tone="quiet"
          icon={Workflow}
          title={
            tab.engine === "spark"
              ? "Only DuckDB's plans can be drawn"
              : "Runs the query, and draws its plan (Ctrl+Shift+Enter)"
          }
          disabled={blank || tab.engine === "spark"}
          onClick={() => start(true)}
        >
          Explain
        </Button>
        <Button tone="quiet" icon={Sparkles} aria-expanded={asking} onClick={() => setAsking(!asking)}>
          Ask
        </Button>
        <span className="spacer" />
        {(projects.length > 1 || projects[0] !== tab.project) && (
          <Select
            aria-label="Project of this query"
            options={[...new Set([...projects, tab.project])]}
            value={tab.project}
            onChange={(project) => update({ project })}
          />
        )}
        <Select<string>
          aria-label="Engine"
          options={engines}
          value={tab.engine}
          onChange={(engine) => update({ engine })}
        />
        <Select aria-label="Most rows to show" options={limits} value={rowLimit.use()} onChange={rowLimit.set} />
        <Button icon={Save} title="Ctrl+S" busy={saving.isPending} disabled={blank} onClick={save}>
          Save
        </Button>
        <Menu icon={Ellipsis} aria-label="More" disabled={blank}>
          <Button tone="quiet" icon={Layers} onClick={() => setDialog("view")}>
            Save as view
          </Button>
          <Button tone="quiet" icon={Link2} onClick={() => copy(linkTo(tab), "a link to this SQL")}>
            Copy link
          </Button>
          {saved && (
            <Button tone="quiet" icon={Pencil} onClick={() => setDialog("name")}>
              Rename
            </Button>
          )}
        </Menu>
      </div>
      {(asking || tab.question) && <Ask tab={tab} asking={asking} onDone={() => setAsking(false)} />}
      <Split
        top={
          <Editor
            view={view}
            project={tab.project}
            text={tab.sql}
            fault={faultOf(run, tab.sql)}
            onChange={(sql) => update(sql.trim() ? { sql } : { sql, question: undefined })}
          />
        }
        bottom={<Outcome key={run?.startedAt} run={run} />}
      />
      {dialog === "name" && <NameQuery tab={tab} onClose={() => setDialog(undefined)} />}
      {dialog === "view" && (
        <SaveAsView project={tab.project} sql={statement()?.sql ?? ""} onClose={() => setDialog(undefined)} />
      )}
    </>
  );
}
