import { LoaderCircle, Plus, X } from "lucide-react";
import { Link, useLocation } from "wouter";
import { Button, Confirm, openDialog } from "../ui/index.ts";
import { forgetEditor } from "./Editor.tsx";
import { forgetRun, useRuns } from "./runs.ts";
import { useSavedQueries } from "./saving.tsx";
import { type Tab, useTabs } from "./tabs.ts";

export function TabStrip({ shown }: { shown: string | undefined }) {
  const tabs = useTabs();
  const runs = useRuns();
  const saved = useSavedQueries().data;
  const [, navigate] = useLocation();
  const savedSql = (tab: Tab) => saved?.find(({ id }) => id === tab.id)?.sql;
  /** A tab that is behind its saved query holds nothing of its own. */
  const isChanged = (tab: Tab) => savedSql(tab) !== undefined && ![savedSql(tab), tab.base?.sql].includes(tab.sql);

  /** Why closing it needs a question, if it does. */
  function lossOf(tab: Tab): string | undefined {
    const run = runs[tab.id];
    if (run && !run.end) return "Its statement is still running, and will be cancelled.";
    // Only a statement that reached the lake is in the history.
    const recorded = run?.end?.result || (run?.end?.error as { statementId?: string } | undefined)?.statementId;
    const isKept =
      (savedSql(tab) !== undefined && !isChanged(tab)) || (recorded && run?.statement.sql.trim() === tab.sql.trim());
    return isKept || !tab.sql.trim() ? undefined : "It has SQL that you haven't saved.";
  }

  function askToClose(tab: Tab): void {
    const loss = lossOf(tab);
    if (!loss) close(tab);
    else {
      openDialog(
        <Confirm title={`Close ${tab.name}?`} verb="Discard" onSubmit={() => close(tab)}>
          {loss}
        </Confirm>,
      );
    }
  }

  async function close(tab: Tab): Promise<void> {
    const index = tabs.open.findIndex(({ id }) => id === tab.id);
    const neighbour = tabs.open[index + 1] ?? tabs.open[index - 1];
    forgetRun(tab.id);
    forgetEditor(tab.id);
    tabs.close(tab.id);
    if (tab.id === shown) navigate(`/query/${neighbour?.id ?? ""}`, { replace: true });
  }

  return (
    <nav className="tab-strip" aria-label="Open queries">
      {tabs.open.map((tab) => (
        <div key={tab.id} className="tab">
          <Link href={`/query/${tab.id}`} aria-current={tab.id === shown ? "page" : undefined}>
            {runs[tab.id] && !runs[tab.id]?.end && <LoaderCircle className="spinning" />}
            <span className="clipped">{tab.name}</span>
            {isChanged(tab) && <span className="unsaved" role="img" aria-label="changed since it was saved" />}
          </Link>
          <Button tone="quiet" icon={X} aria-label={`Close ${tab.name}`} onClick={() => askToClose(tab)} />
        </div>
      ))}
      <Button tone="quiet" icon={Plus} aria-label="New query" onClick={() => tabs.show()} />
    </nav>
  );
}
