import type { Group } from "@lakehouse/proto/v1";
import { useState } from "react";
import { lake, useAll } from "../../api/index.ts";
import { useWorkspace } from "../../shell/workspace.ts";
import { CheckField, Empty, FormDialog, Loaded, Search, TextField } from "../../ui/index.ts";
import { Add, End, ListScreen, Open } from "../parts/index.ts";
import { usePrincipals } from "./Users.tsx";

export function Groups() {
  const { me } = useWorkspace();
  return (
    <ListScreen
      title="Groups"
      description="Grants, ownership and policies can name a group in place of its members."
      button={me.administrator && <Add dialog={<NewGroup />}>New group</Add>}
      load={useAll("groups", lake.identity.listGroups, {})}
      rowKey={({ name }) => name}
      columns={{
        name: ({ name }) => name,
        members: ({ members }) => members.join(", ") || <span className="muted">None</span>,
      }}
      actions={
        me.administrator &&
        ((group) => (
          <>
            <Open dialog={<Members group={group} />}>Members</Open>
            <End verb="Delete" what={group.name} onConfirm={() => lake.identity.deleteGroup({ name: group.name })}>
              Its members lose what was granted to it.
            </End>
          </>
        ))
      }
      empty={<Empty title="No groups yet">Make one for each team, and grant access to that.</Empty>}
    />
  );
}

function NewGroup() {
  const [name, setName] = useState("");
  return (
    <FormDialog title="New group" verb="Create" onSubmit={() => lake.identity.createGroup({ name: name.trim() })}>
      <TextField label="Name" required value={name} onChange={setName} />
    </FormDialog>
  );
}

function Members({ group: { name: group, members } }: { group: Group }) {
  const principals = usePrincipals();
  const [wanted, setWanted] = useState("");
  /** Only those whose box was clicked, so that another administrator's changes stay. */
  const [chosen, setChosen] = useState(new Map<string, boolean>());
  async function save(): Promise<void> {
    for (const [principal, member] of chosen) {
      if (member !== members.includes(principal))
        await (member ? lake.identity.addGroupMember : lake.identity.removeGroupMember)({ group, principal });
    }
  }
  return (
    <FormDialog title={`Members of ${group}`} verb="Save" onSubmit={save}>
      <Search label="Find a user" value={wanted} onChange={setWanted} />
      <Loaded load={principals}>
        {(all) =>
          all
            .filter(({ name }) => name.includes(wanted.trim().toLowerCase()))
            .map(({ name }) => (
              <CheckField
                key={name}
                label={name}
                value={chosen.get(name) ?? members.includes(name)}
                onChange={(member) => setChosen(new Map(chosen).set(name, member))}
              />
            ))
        }
      </Loaded>
    </FormDialog>
  );
}
