import { useState } from "react";
import { lake } from "../../api/index.ts";
import { useWorkspace } from "../../shell/workspace.ts";
import { counted } from "../../ui/format.ts";
import { CheckField, ConfirmButton, Empty, FormDialog, Loaded, Search, TextField } from "../../ui/index.ts";
import { Add, ListScreen, Open } from "../parts/index.ts";
import { useGroups, usePrincipals } from "./loads.ts";

export function Groups() {
  const { me } = useWorkspace();
  return (
    <ListScreen
      title="Groups"
      description="Grants, ownership and policies can name a group in place of its members."
      button={me.administrator && <Add dialog={<NewGroup />}>New group</Add>}
      load={useGroups()}
      rowKey={({ name }) => name}
      columns={{
        name: ({ name }) => name,
        members: ({ members }) => members.join(", ") || <span className="muted">None</span>,
      }}
      actions={
        me.administrator &&
        ((group) => (
          <>
            <Open dialog={<Members group={group.name} />}>Members</Open>
            <ConfirmButton
              verb="Delete"
              what={group.name}
              dependentsOf={{ kind: "group", name: group.name }}
              onConfirm={() => lake.identity.deleteGroup({ name: group.name, ifVersion: group.version })}
            >
              What was granted to it is taken from its {counted(group.members.length, "member")}.
            </ConfirmButton>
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

function Members({ group }: { group: string }) {
  const members = useGroups().data?.find(({ name }) => name === group)?.members ?? [];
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
