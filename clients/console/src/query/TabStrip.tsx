import { LoaderCircle, Plus, X } from "lucide-react";
import { useState } from "react";
import { Link, useLocation } from "wouter";
import { Button, Confirm } from "../ui/index.ts";
import { forgetRun, useRuns } from "./runs.ts";
import { useSavedQueries } from "./SavedQueries.tsx";
import { type Tab, useTabs } from "./tabs.ts";

export function TabStrip({ shown }: { shown: string | undefined }) {
  const tabs = useTabs();
  const runs = useRuns();
  const saved = useSavedQueries().data;
  const [closing, setClosing] = useState<Tab>();
  const [, navigate] = useLocation();
  const savedSql = (tab: Tab) => saved?.find(({ id }) => id === tab.id)?.sql;
  /** What has been run is in the history. */
  const wouldBeLost = (tab: Tab) =>
    ![savedSql(tab), runs[tab.id]?.statement.sql, ""].some((sql) => sql?.trim() === tab.sql.trim());

  async function close(tab: Tab): Promise<void> {
    const index = tabs.open.findIndex(({ id }) => id === tab.id);
    const neighbour = tabs.open[index + 1] ?? tabs.open[index - 1];
    forgetRun(tab.id);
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
            {(savedSql(tab) ?? tab.sql) !== tab.sql && (
              <span className="unsaved" role="img" aria-label="changed since it was saved" />
            )}
          </Link>
          <Button
            tone="quiet"
            icon={X}
            aria-label={`Close ${tab.name}`}
            onClick={() => (wouldBeLost(tab) ? setClosing(tab) : close(tab))}
          />
        </div>
      ))}
      <Button tone="quiet" icon={Plus} aria-label="New query" onClick={() => tabs.show()} />
      {closing && (
        <Confirm
          title={`Close ${closing.name}?`}
          verb="Discard"
          onSubmit={() => close(closing)}
          onClose={() => setClosing(undefined)}
        >
          It has SQL that you haven't saved.
        </Confirm>
      )}
    </nav>
  );
}
