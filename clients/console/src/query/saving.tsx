/** Keeps a tab and its saved query in step, and never lets either replace text that the user hasn't seen. */
import { timestampMs } from "@bufbuild/protobuf/wkt";
import type { SavedQuery } from "@lakehouse/proto/v1";
import { useEffect, useEffectEvent, useState } from "react";
import { absent, findItem, isConflict, lake, useAll } from "../api/index.ts";
import { BothSides, Button, FormDialog, openDialog, TextField, toast, useClose } from "../ui/index.ts";
import { type Tab, useTabs } from "./tabs.ts";

/** It is loaded again whenever a tab is shown, since another browser may have saved. */
export const useSavedQueries = () => useAll("saved queries", lake.savedQueries.listSavedQueries, {}, { staleTime: 0 });

const baseOf = ({ version, sql, updateTime }: SavedQuery): Tab["base"] => ({
  version,
  sql,
  savedAt: updateTime ? timestampMs(updateTime) : 0,
});

export function tabOf(query: SavedQuery): Tab {
  const { id, name, project, sql, engine } = query;
  return { id, name, project, sql, engine, base: baseOf(query) };
}

/** The tab's saved query, if it has one. A tab with no unsaved SQL takes a newer version of it. */
export function useSavedAs(tab: Tab): SavedQuery | undefined {
  const tabs = useTabs();
  const saved = useSavedQueries().data?.find(({ id }) => id === tab.id);
  const catchUp = useEffectEvent((query: SavedQuery) => {
    const newer = tabOf(query);
    // The list may still be the one from before this tab's last save.
    if ((newer.base?.savedAt ?? 0) <= (tab.base?.savedAt ?? 0)) return;
    if (tab.sql === tab.base?.sql || tab.sql === query.sql) tabs.update(tab.id, newer);
  });
  useEffect(() => void (saved && catchUp(saved)), [saved]);
  return saved;
}

export function useSaveTab() {
  const tabs = useTabs();
  return async function save(tab: Tab, ifVersion = tab.base?.version ?? absent): Promise<void> {
    const { id, name, project, sql, engine } = tab;
    try {
      const { query } = await lake.savedQueries.setSavedQuery({ id, name, project, sql, engine, ifVersion });
      tabs.update(id, { name, base: query && baseOf(query) });
      toast(`Saved ${name}.`);
    } catch (error) {
      if (!isConflict(error)) throw error;
      const theirs = await findItem(lake.savedQueries.listSavedQueries, {}, (query) => query.id === id);
      if (theirs) openDialog(<SavedElsewhere tab={tab} theirs={theirs} />);
      else if (ifVersion === absent) throw error;
      else await save(tab, absent);
    }
  };
}

const describe = ({ name, project, engine, sql }: Tab | SavedQuery) => ({
  Name: name,
  Project: project,
  Engine: engine,
  SQL: sql,
});

function SavedElsewhere({ tab, theirs }: { tab: Tab; theirs: SavedQuery }) {
  const tabs = useTabs();
  const save = useSaveTab();
  const close = useClose();
  function keepBoth(): void {
    tabs.update(tab.id, tabOf(theirs));
    tabs.show({ project: tab.project, engine: tab.engine, sql: tab.sql });
    close();
  }
  return (
    <FormDialog
      title={`${theirs.name} was saved elsewhere`}
      verb="Replace it with mine"
      tone="danger"
      wide
      onSubmit={() => save(tab, theirs.version)}
    >
      <p>It was changed after you opened it, so nothing was saved.</p>
      <BothSides theirs={describe(theirs)} mine={describe(tab)} />
      <div className="row">
        <Button onClick={keepBoth}>Keep it, and move mine to a new tab</Button>
      </div>
    </FormDialog>
  );
}

export function NameQuery({ tab }: { tab: Tab }) {
  const save = useSaveTab();
  const [name, setName] = useState(tab.name);
  return (
    <FormDialog title="Save query" verb="Save" onSubmit={() => save({ ...tab, name })}>
      <TextField
        label="Name"
        hint="Only you see it."
        required
        maxLength={200}
        value={name}
        onChange={setName}
        onFocus={({ target }) => target.select()}
      />
    </FormDialog>
  );
}
