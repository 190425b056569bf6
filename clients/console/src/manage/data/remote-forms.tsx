import { Privilege, type Remote } from "@lakehouse/proto/v1";
import { useState } from "react";
import { lake, useAll } from "../../api/index.ts";
import { useWorkspace } from "../../shell/workspace.ts";
import { granteeHint, useForm } from "../../ui/form.ts";
import { CheckField, FormDialog, Input, Lines, Select, SelectField, TextField } from "../../ui/index.ts";

export function EditRemote({ remote }: { remote?: Remote }) {
  const { project } = useWorkspace();
  const { data: secrets = [] } = useAll("secrets", lake.secrets.listSecrets, {});
  const secretNames = secrets.map(({ name }) => name);
  const [name, setName] = useState(remote?.name ?? "");
  const [isIceberg, setIceberg] = useState(!!remote?.iceberg);
  const [storage, ofStorage] = useForm({
    location: "",
    endpoint: "",
    region: "",
    secret: "",
    ...remote?.storage,
    $typeName: undefined,
  });
  const [iceberg, ofIceberg] = useForm({
    endpoint: "",
    warehouse: "",
    secret: "",
    ...remote?.iceberg,
    $typeName: undefined,
  });
  const save = () =>
    lake.mounts.setRemote({ project, name: name.trim(), storage, iceberg: isIceberg ? iceberg : undefined });
  return (
    <FormDialog title={remote ? `Remote ${name}` : "New remote"} verb="Save" wide onSubmit={save}>
      <div className="columns">
        {!remote && <TextField label="Name" required value={name} onChange={setName} />}
        <TextField
          label="Location"
          placeholder="s3://bucket/prefix"
          hint="Nothing outside it is read."
          required
          {...ofStorage("location")}
        />
      </div>
      <div className="columns">
        <TextField label="Endpoint" hint="Empty for AWS." {...ofStorage("endpoint")} />
        <TextField label="Region" placeholder="us-east-1" {...ofStorage("region")} />
        <SelectField
          label="Secret"
          hint="With access_key_id and secret_access_key."
          options={[["", "Choose one"], ...secretNames]}
          required
          {...ofStorage("secret")}
        />
      </div>
      <CheckField label="It has an Iceberg REST catalog" value={isIceberg} onChange={setIceberg} />
      {isIceberg && (
        <div className="columns">
          <TextField label="Catalog's URL" hint="Where /v1/config is served." required {...ofIceberg("endpoint")} />
          <TextField label="Warehouse" {...ofIceberg("warehouse")} />
          <SelectField
            label="Catalog's secret"
            hint="With token, or client_id and client_secret."
            options={[["", "None"], ...secretNames]}
            {...ofIceberg("secret")}
          />
        </div>
      )}
    </FormDialog>
  );
}

const privileges = [
  [Privilege.READ, "Mount it"],
  [Privilege.WRITE, "Mount it and publish to it"],
] as const;

export function RemoteGrants({ remote: { name, grants } }: { remote: Remote }) {
  const { project } = useWorkspace();
  const [lines, setLines] = useState(grants.map(({ grantee, privilege }) => ({ grantee, privilege })));
  async function save(): Promise<void> {
    for (const { grantee, privilege } of lines) {
      if (!grants.some((grant) => grant.grantee === grantee && grant.privilege === privilege))
        await lake.mounts.grantRemote({ project, name, grantee, privilege });
    }
    for (const { grantee } of grants)
      if (!lines.some((line) => line.grantee === grantee)) await lake.mounts.revokeRemote({ project, name, grantee });
  }
  return (
    <FormDialog title={`Access to ${name}`} verb="Save" wide onSubmit={save}>
      <p className="muted">{granteeHint} A mount can be read only while its owner has a grant.</p>
      <Lines
        legend="Grants"
        noun="grant"
        blank={{ grantee: "", privilege: Privilege.READ as Privilege }}
        value={lines}
        onChange={setLines}
      >
        {(part) => (
          <>
            <Input required {...part("grantee", "Grantee")} />
            <Select<Privilege> options={privileges} {...part("privilege", "Privilege")} />
          </>
        )}
      </Lines>
    </FormDialog>
  );
}
