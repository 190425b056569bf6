import { FileCode2, Trash2 } from "lucide-react";
import { lake } from "../api/index.ts";
import { Confirm, DialogButton, Empty, Loaded, NavLink } from "../ui/index.ts";
import { useSavedQueries } from "./saving.tsx";

export function SavedQueries() {
  return (
    <Loaded load={useSavedQueries()}>
      {(queries) =>
        queries.length === 0 ? (
          <Empty title="No saved queries">Save one with Ctrl+S, and it follows you to any browser.</Empty>
        ) : (
          <ul className="listing">
            {queries.map(({ id, name, version }) => (
              <li key={id} className="saved">
                <NavLink href={`/query/${id}`}>
                  <FileCode2 />
                  <span className="clipped">{name}</span>
                </NavLink>
                <DialogButton
                  tone="quiet"
                  icon={Trash2}
                  aria-label={`Delete ${name}`}
                  dialog={
                    <Confirm
                      title={`Delete ${name}?`}
                      verb="Delete"
                      onSubmit={() => lake.savedQueries.deleteSavedQuery({ id, ifVersion: version })}
                    >
                      If it is open, its tab keeps the SQL.
                    </Confirm>
                  }
                />
              </li>
            ))}
          </ul>
        )
      }
    </Loaded>
  );
}
