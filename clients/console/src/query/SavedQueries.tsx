import type { SavedQuery } from "@lakehouse/proto/v1";
import { FileCode2, Trash2 } from "lucide-react";
import { useState } from "react";
import { lake, useAll } from "../api/index.ts";
import { Confirm, DialogButton, Empty, FormDialog, Loaded, NavLink, TextField } from "../ui/index.ts";
import { type Tab, useTabs } from "./tabs.ts";

export const useSavedQueries = () => useAll("saved queries", lake.savedQueries.listSavedQueries, {});

export const tabOf = ({ id, name, project, sql, engine }: SavedQuery | Tab): Tab => ({
  id,
  name,
  project,
  sql,
  engine,
});

export const saveQuery = (tab: Tab) => lake.savedQueries.setSavedQuery(tabOf(tab));

export function SavedQueries() {
  return (
    <Loaded load={useSavedQueries()}>
      {(queries) =>
        queries.length === 0 ? (
          <Empty title="No saved queries">Save one with Ctrl+S, and it follows you to any browser.</Empty>
        ) : (
          <ul className="listing">
            {queries.map(({ id, name }) => (
              <li key={id} className="saved">
                <NavLink href={`/query/${id}`}>
                  <FileCode2 />
                  <span className="clipped">{name}</span>
                </NavLink>
                <DialogButton
                  tone="quiet"
                  icon={Trash2}
                  aria-label={`Delete ${name}`}
                  dialog={<Delete id={id} name={name} />}
                />
              </li>
            ))}
          </ul>
        )
      }
    </Loaded>
  );
}

function Delete({ id, name }: Pick<SavedQuery, "id" | "name">) {
  return (
    <Confirm title={`Delete ${name}?`} verb="Delete" onSubmit={() => lake.savedQueries.deleteSavedQuery({ id })}>
      If it is open, its tab keeps the SQL.
    </Confirm>
  );
}

export function NameQuery({ tab, onClose }: { tab: Tab; onClose(): void }) {
  const tabs = useTabs();
  const [name, setName] = useState(tab.name);
  async function save(): Promise<void> {
    await saveQuery({ ...tab, name });
    tabs.update(tab.id, { name });
  }
  return (
    <FormDialog title="Save query" verb="Save" onSubmit={save} onClose={onClose}>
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
