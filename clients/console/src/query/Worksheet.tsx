/** One tab: its toolbar, its editor, and the outcome of its last run. */
import { closeCompletion } from "@codemirror/autocomplete";
import type { EditorView } from "@codemirror/view";
import { LakehouseClientError } from "@lakehouse/client";
import { Ellipsis, Layers, Link2, Pencil, Play, Save, Sparkles, Square, Workflow } from "lucide-react";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import { useAction } from "../api/index.ts";
import { useWrites } from "../catalog/loads.ts";
import { useWorkspace } from "../shell/workspace.ts";
import { copy } from "../ui/clipboard.ts";
import { counted } from "../ui/format.ts";
import { Button, DialogButton, Menu, openDialog, Select, toast, toastFailure } from "../ui/index.ts";
import { Ask } from "./Ask.tsx";
import { chosenStatement, Editor } from "./Editor.tsx";
import { Outcome } from "./Outcome.tsx";
import { explainPrefix, type Run, rowLimit, startRun, useRuns } from "./runs.ts";
import { SaveAsView } from "./SaveAsView.tsx";
import { Split } from "./Split.tsx";
import { NameQuery, useSavedAs, useSaveTab } from "./saving.tsx";
import { faultIn } from "./statements.ts";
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

export function Worksheet({ tab }: { tab: Tab }) {
  const { projects, token } = useWorkspace();
  const writes = useWrites(tab.project).anywhere && !token.readOnly;
  const tabs = useTabs();
  const run = useRuns()[tab.id];
  const view = useRef<EditorView>(null);
  const [asking, setAsking] = useState(false);
  const saved = useSavedAs(tab);
  const saveTab = useSaveTab();
  const saving = useAction(() => saveTab(tab), toastFailure);
  const update = (changed: Partial<Tab>) => tabs.update(tab.id, changed);
  const blank = !tab.sql.trim();

  const statement = () => (view.current ? chosenStatement(view.current.state) : undefined);

  function start(explains: boolean): void {
    const chosen = statement();
    if (view.current) closeCompletion(view.current);
    if (chosen) startRun(tab, chosen, explains);
    else if (!blank) toast("There is no statement at the cursor.");
  }

  function save(): void {
    if (token.readOnly || blank) return;
    if (saved) saving.run();
    else openDialog(<NameQuery tab={tab} />);
  }

  const saveAsView = () => openDialog(<SaveAsView project={tab.project} sql={statement()?.sql ?? ""} />);

  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    if (!(event.ctrlKey || event.metaKey) || document.querySelector("dialog[open]")) return;
    if (event.key !== "Enter" && event.key !== "s") return;
    event.preventDefault();
    // A key that is held down would run a write again as soon as it had ended.
    if (event.repeat) return;
    if (event.key === "s") save();
    else start(event.shiftKey);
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
        {!token.readOnly && (
          <Button icon={Save} title="Ctrl+S" busy={saving.isPending} disabled={blank} onClick={save}>
            Save
          </Button>
        )}
        <Menu icon={Ellipsis} aria-label="More" disabled={blank}>
          {writes && (
            <Button tone="quiet" icon={Layers} onClick={saveAsView}>
              Save as view
            </Button>
          )}
          <Button tone="quiet" icon={Link2} onClick={() => copy(linkTo(tab), "a link to this SQL")}>
            Copy link
          </Button>
          {saved && (
            <DialogButton tone="quiet" icon={Pencil} dialog={<NameQuery tab={tab} />}>
              Rename
            </DialogButton>
          )}
        </Menu>
      </div>
      {(asking || tab.question) && <Ask tab={tab} asking={asking} onDone={() => setAsking(false)} />}
      <Split
        top={
          <Editor
            tabId={tab.id}
            view={view}
            project={tab.project}
            text={tab.sql}
            fault={faultOf(run, tab.sql)}
            onChange={(sql) => update(sql.trim() ? { sql } : { sql, question: undefined })}
          />
        }
        bottom={<Outcome key={run?.startedAt} run={run} />}
      />
    </>
  );
}
