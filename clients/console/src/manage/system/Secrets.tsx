import type { Secret } from "@lakehouse/proto/v1";
import { findItem, lake, useAll } from "../../api/index.ts";
import { useWorkspace } from "../../shell/workspace.ts";
import { counted, formatTime } from "../../ui/format.ts";
import { ConfirmButton, EditDialog, Empty, Input, Lines, TextField, useDependents, useEdit } from "../../ui/index.ts";
import { Add, ListScreen, Open, Time } from "../parts/index.ts";

export function Secrets() {
  const { me } = useWorkspace();
  return (
    <ListScreen
      title="Secrets"
      description="Credentials for outside systems. They are stored encrypted, and never shown."
      button={me.administrator && <Add dialog={<SetSecret />}>New secret</Add>}
      load={useAll("secrets", lake.secrets.listSecrets, {})}
      rowKey={({ name }) => name}
      columns={{
        name: ({ name }) => name,
        fields: ({ fields }) => <code>{fields.join(", ")}</code>,
        set: ({ updateTime }) => <Time of={updateTime} />,
      }}
      actions={
        me.administrator &&
        ((secret) => (
          <>
            <Open dialog={<SetSecret secret={secret} />}>Replace</Open>
            <ConfirmButton
              verb="Delete"
              what={secret.name}
              dependentsOf={{ kind: "secret", name: secret.name }}
              onConfirm={() => lake.secrets.deleteSecret({ name: secret.name, ifVersion: secret.version })}
            >
              Its {counted(secret.fields.length, "value")} can't be recovered.
            </ConfirmButton>
          </>
        ))
      }
      empty={<Empty title="No secrets yet">A remote needs one, with the keys of its storage.</Empty>}
    />
  );
}

function SetSecret({ secret }: { secret?: Secret }) {
  const users = useDependents(secret && { kind: "secret", name: secret.name }).data?.dependents ?? [];
  const { field, edit } = useEdit({
    saved: secret,
    read: () => findItem(lake.secrets.listSecrets, {}, ({ name }) => name === secret?.name),
    taken: "That name is taken. Choose another, or replace the secret that has it.",
    valuesOf: (saved) => ({
      name: saved?.name ?? "",
      setAt: formatTime(saved?.updateTime),
      lines: (saved?.fields ?? ["access_key_id", "secret_access_key"]).map((key) => ({ key, value: "" })),
    }),
    describe: ({ lines, setAt }) => ({ Fields: lines.map(({ key }) => key).join(", "), "Last set": setAt }),
    save({ name, lines }, { ifVersion }) {
      const values = Object.fromEntries(lines.map(({ key, value }) => [key.trim(), value]));
      return lake.secrets.setSecret({ name: name.trim(), values, ifVersion });
    },
  });
  return (
    <EditDialog title={secret ? `Replace ${secret.name}` : "New secret"} edit={edit}>
      {secret ? (
        <p>
          Saving replaces its {counted(secret.fields.length, "value")}, which can't be recovered.
          {users.length > 0 && ` It is used by ${users.map(({ kind, name }) => `the ${kind} ${name}`).join(", ")}.`}
        </p>
      ) : (
        <TextField label="Name" required {...field("name")} />
      )}
      <Lines legend="Fields" noun="field" blank={{ key: "", value: "" }} {...field("lines")}>
        {(part) => (
          <>
            <Input placeholder="Name" required {...part("key", "Key")} />
            <Input
              type="password"
              autoComplete="new-password"
              placeholder="Value"
              required
              {...part("value", "Value")}
            />
          </>
        )}
      </Lines>
    </EditDialog>
  );
}
