import { type Principal, PrincipalKind } from "@lakehouse/proto/v1";
import { useState } from "react";
import { lake, useAll } from "../../api/index.ts";
import { useWorkspace } from "../../shell/workspace.ts";
import { useFilters, useForm } from "../../ui/form.ts";
import { Badge, CheckField, Empty, FormDialog, Search, TextField } from "../../ui/index.ts";
import { Act, Add, End, ListScreen, Open, Time } from "../parts/index.ts";

export const usePrincipals = () => useAll("principals", lake.identity.listPrincipals, {});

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
  const { name } = user;
  const setDisabled = (disabled: boolean) => lake.identity.updatePrincipal({ name, disabled });
  return (
    <>
      <Open dialog={<EditUser user={user} />}>Edit</Open>
      {user.disabled ? (
        <Act act={() => setDisabled(false).then(() => `Enabled ${name}.`)}>Enable</Act>
      ) : (
        <End verb="Disable" what={name} onConfirm={() => setDisabled(true)}>
          Their tokens are revoked, and their running statements stop.
        </End>
      )}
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

function EditUser({ user: { name, administrator, auditor, defaultSchema } }: { user: Principal }) {
  const [before] = useState({ administrator, auditor, defaultSchema });
  const [values, field] = useForm(before);
  // A role that came from a group must not become the user's own by being sent back.
  const changes = Object.fromEntries(
    Object.entries(values).filter(([key, value]) => before[key as keyof typeof before] !== value),
  );
  return (
    <FormDialog title={name} verb="Save" onSubmit={() => lake.identity.updatePrincipal({ name, ...changes })}>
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
    </FormDialog>
  );
}
