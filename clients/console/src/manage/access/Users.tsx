import { type Principal, PrincipalKind } from "@lakehouse/proto/v1";
import { useState } from "react";
import { findItem, lake } from "../../api/index.ts";
import { useWorkspace } from "../../shell/workspace.ts";
import { useFilters } from "../../ui/form.ts";
import { yesOrNo } from "../../ui/format.ts";
import {
  ActionButton,
  Badge,
  CheckField,
  EditDialog,
  Empty,
  FormDialog,
  Search,
  TextField,
  toast,
  useEdit,
} from "../../ui/index.ts";
import { Add, ListScreen, Open, Time } from "../parts/index.ts";
import { Disable } from "./Disable.tsx";
import { usePrincipals } from "./loads.ts";

export function Users() {
  const { me } = useWorkspace();
  const [{ name: wanted }, filter] = useFilters("name");
  return (
    <ListScreen
      title="Users"
      description="People and service accounts. None of them reads anything without a grant."
      button={me.administrator && <Add dialog={<NewUser />}>New user</Add>}
      filters={<Search label="Find a user" {...filter("name")} />}
      load={usePrincipals()}
      where={({ name }) => name.includes(wanted.trim().toLowerCase())}
      rowKey={({ id }) => id}
      columns={{
        name: ({ name }) => name,
        roles: (user) => <Roles user={user} />,
        groups: ({ groups }) => groups.join(", "),
        created: ({ createTime }) => <Time of={createTime} />,
      }}
      actions={me.administrator && ((user) => <UserActions user={user} />)}
      empty={<Empty title="Nobody has such a name" />}
    />
  );
}

function Roles({ user }: { user: Principal }) {
  return (
    <div className="row">
      {user.kind === PrincipalKind.SERVICE_ACCOUNT && <Badge>service account</Badge>}
      {user.administrator && <Badge tone="accent">administrator</Badge>}
      {user.auditor && <Badge tone="accent">auditor</Badge>}
      {user.disabled && <Badge tone="danger">disabled</Badge>}
    </div>
  );
}

function UserActions({ user }: { user: Principal }) {
  const { me } = useWorkspace();
  const { name, version, disabled } = user;
  async function enable(): Promise<void> {
    await lake.identity.updatePrincipal({ name, disabled: false, ifVersion: version });
    toast(`Enabled ${name}.`);
  }
  return (
    <>
      <Open dialog={<EditUser user={user} />}>Edit</Open>
      {disabled && <ActionButton act={enable}>Enable</ActionButton>}
      {/* Whoever disabled themselves would be signed out before their heir got anything. */}
      {name !== me.name && <Open dialog={<Disable user={user} />}>{disabled ? "Hand over" : "Disable"}</Open>}
    </>
  );
}

function NewUser() {
  const [name, setName] = useState("");
  const kind = name.includes("@") ? PrincipalKind.USER : PrincipalKind.SERVICE_ACCOUNT;
  const verb = name && kind === PrincipalKind.SERVICE_ACCOUNT ? "Create service account" : "Create";
  return (
    <FormDialog
      title="New user"
      verb={verb}
      onSubmit={() => lake.identity.createPrincipal({ name: name.trim(), kind })}
    >
      <TextField
        label="Name"
        hint="A person's email, or a name without @ for a service account."
        required
        value={name}
        onChange={setName}
      />
    </FormDialog>
  );
}

function EditUser({ user }: { user: Principal }) {
  const { name } = user;
  const { field, edit } = useEdit({
    saved: user,
    read: () => findItem(lake.identity.listPrincipals, {}, (each) => each.name === name),
    valuesOf: ({ administrator, auditor, defaultSchema, acceptsNarrowed }: Principal = user) => ({
      acceptsNarrowed,
      administrator,
      auditor,
      defaultSchema,
    }),
    describe: ({ administrator, auditor, defaultSchema, acceptsNarrowed }) => ({
      "Default schema": defaultSchema,
      Administrator: yesOrNo(administrator),
      Auditor: yesOrNo(auditor),
      "Accepts narrowed data": yesOrNo(acceptsNarrowed),
    }),
    // A role that came from a group must not become the user's own by being sent back.
    save: (_, { ifVersion, changes }) => lake.identity.updatePrincipal({ name, ...changes, ifVersion }),
  });
  return (
    <EditDialog title={name} edit={edit}>
      <TextField
        label="Default schema"
        hint="Where their reads look for a table that is named without one."
        {...field("defaultSchema")}
      />
      <CheckField
        label="Administrator"
        hint="Manages users and settings. It gives no access to any table."
        {...field("administrator")}
      />
      <CheckField
        label="Auditor"
        hint="Reads the audit trail, grants and the history of policies."
        {...field("auditor")}
      />
      {user.kind === PrincipalKind.SERVICE_ACCOUNT && (
        <CheckField
          label="Accepts narrowed data"
          hint="Without this, its writes fail if they read what a policy filters or masks for it."
          {...field("acceptsNarrowed")}
        />
      )}
    </EditDialog>
  );
}
