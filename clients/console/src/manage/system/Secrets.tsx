import type { Secret } from "@lakehouse/proto/lakehouse/v1/secrets_pb";
import { lake } from "../../api/lake.ts";
import { useWorkspace } from "../../shell/workspace.ts";
import { FormDialog } from "../../ui/dialogs.tsx";
import { Input, TextField } from "../../ui/fields.tsx";
import { Page } from "../../ui/layout.tsx";
import { Empty } from "../../ui/states.tsx";
import { Add, type Closing, End, Open } from "../parts/buttons.tsx";
import { Time } from "../parts/cells.tsx";
import { useForm } from "../parts/form.ts";
import { Lines } from "../parts/Lines.tsx";
import { List, useAll } from "../parts/lists.tsx";

export function Secrets() {
  const { me } = useWorkspace();
  return (
    <Page
      title="Secrets"
      description="Credentials for outside systems. They are stored encrypted, and never shown."
      actions={me.administrator && <Add form={SetSecret}>New secret</Add>}
    >
      <List
        label="Secrets"
        load={useAll("secrets", lake.secrets.listSecrets, {}, (page) => page.secrets)}
        rowKey={({ name }) => name}
        columns={[
          { header: "Name", cell: ({ name }) => name },
          { header: "Fields", cell: ({ fields }) => <code>{fields.join(", ")}</code> },
          { header: "Set", cell: ({ updateTime }) => <Time of={updateTime} /> },
        ]}
        actions={
          me.administrator &&
          ((secret) => (
            <>
              <Open form={SetSecret} given={{ secret }}>
                Replace
              </Open>
              <End verb="Delete" what={secret.name} onConfirm={() => lake.secrets.deleteSecret({ name: secret.name })}>
                Its values can't be recovered.
              </End>
            </>
          ))
        }
        empty={<Empty title="No secrets yet">A remote needs one, with the keys of its storage.</Empty>}
      />
    </Page>
  );
}

function SetSecret({ secret, onClose }: Closing & { secret?: Secret }) {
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
      onClose={onClose}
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
