import { useEffect, useEffectEvent, useState } from "react";
import { Link, useParams } from "wouter";
import { CatalogTree } from "../catalog/CatalogTree.tsx";
import { Choices, Empty, Loaded, Sidebar } from "../ui/index.ts";
import { RecentQueries } from "./RecentQueries.tsx";
import { SavedQueries } from "./SavedQueries.tsx";
import { tabOf, useSavedQueries } from "./saving.tsx";
import { TabStrip } from "./TabStrip.tsx";
import { linkedTab, useTabs } from "./tabs.ts";
import { Worksheet } from "./Worksheet.tsx";

const panels = { Catalog: CatalogTree, Saved: SavedQueries, History: RecentQueries };

export function Query() {
  const { id } = useParams<{ id?: string }>();
  const tabs = useTabs();
  const saved = useSavedQueries();
  const [panel, setPanel] = useState<keyof typeof panels>("Catalog");
  const Panel = panels[panel];
  const tab = tabs.open.find((each) => each.id === id);
  const savedQuery = saved.data?.find((each) => each.id === id);

  const arrive = useEffectEvent(() => {
    const last = tabs.open.find((each) => each.id === tabs.lastShown) ?? tabs.open.at(-1);
    tabs.show(id ? (tab ?? (savedQuery && tabOf(savedQuery))) : (linkedTab() ?? last), { replace: true });
  });
  const destination = id ? (tab ?? savedQuery)?.id : "any";
  useEffect(() => void (destination && arrive()), [destination]);

  return (
    <>
      <Sidebar label="Catalog and queries">
        <Choices label="Panel" choices={["Catalog", "Saved", "History"]} value={panel} onChange={setPanel} />
        <Panel />
      </Sidebar>
      <div className="workbench">
        <title>{`${tab?.name ?? "Query"} · Lakehouse`}</title>
        <h1 className="unseen">Query</h1>
        <TabStrip shown={id} />
        {tab && <Worksheet key={tab.id} tab={tab} />}
        {!destination && (
          <Loaded load={saved}>
            {() => (
              <Empty title="This query isn't here" action={<Link href="/query">Go to your queries</Link>}>
                It was closed or deleted, or it is someone else's. They can send it to you with Copy link.
              </Empty>
            )}
          </Loaded>
        )}
      </div>
    </>
  );
}
