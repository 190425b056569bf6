import type { Secret } from "@lakehouse/proto/v1";
import { lake, useAll } from "../../api/index.ts";
import { useWorkspace } from "../../shell/workspace.ts";
import { useForm } from "../../ui/form.ts";
import { Empty, FormDialog, Input, Lines, TextField } from "../../ui/index.ts";
import { Add, End, ListScreen, Open, Time } from "../parts/index.ts";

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
            <End verb="Delete" what={secret.name} onConfirm={() => lake.secrets.deleteSecret({ name: secret.name })}>
              Its values can't be recovered.
            </End>
          </>
        ))
      }
      empty={<Empty title="No secrets yet">A remote needs one, with the keys of its storage.</Empty>}
    />
  );
}

function SetSecret({ secret }: { secret?: Secret }) {
  const [{ name, lines }, field] = useForm({
    name: secret?.name ?? "",
    lines: (secret?.fields ?? ["access_key_id", "secret_access_key"]).map((key) => ({ key, value: "" })),
  });
  const values = Object.fromEntries(lines.map(({ key, value }) => [key.trim(), value]));
  return (
    <FormDialog
      title={secret ? `Replace ${name}` : "New secret"}
      verb="Save"
      onSubmit={() => lake.secrets.setSecret({ name: name.trim(), values })}
    >
      {!secret && (
        <TextField label="Name" hint="A secret that already has it is replaced." required {...field("name")} />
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
    </FormDialog>
  );
}
