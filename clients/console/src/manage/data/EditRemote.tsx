import type { Remote } from "@lakehouse/proto/v1";
import { findItem, lake, useAll } from "../../api/index.ts";
import { useWorkspace } from "../../shell/workspace.ts";
import { CheckField, EditDialog, SelectField, TextField, useEdit } from "../../ui/index.ts";

export const readRemote = (project: string, name: string | undefined) =>
  findItem(lake.mounts.listRemotes, { project }, (remote) => remote.name === name);

const valuesOf = (remote: Remote | undefined) => ({
  name: remote?.name ?? "",
  location: remote?.storage?.location ?? "",
  endpoint: remote?.storage?.endpoint ?? "",
  region: remote?.storage?.region ?? "",
  secret: remote?.storage?.secret ?? "",
  isIceberg: !!remote?.iceberg,
  catalog: remote?.iceberg?.endpoint ?? "",
  warehouse: remote?.iceberg?.warehouse ?? "",
  catalogSecret: remote?.iceberg?.secret ?? "",
});

export function EditRemote({ remote }: { remote?: Remote }) {
  const { project } = useWorkspace();
  const secrets = useAll("secrets", lake.secrets.listSecrets, {}).data?.map(({ name }) => name) ?? [];
  const { values, field, edit } = useEdit({
    saved: remote,
    read: () => readRemote(project, remote?.name),
    taken: "That name is taken. Choose another, or edit the remote that has it.",
    valuesOf,
    describe: (it) => ({
      Location: it.location,
      Endpoint: it.endpoint,
      Region: it.region,
      Secret: it.secret,
      "Catalog's URL": it.isIceberg ? it.catalog : "",
      Warehouse: it.warehouse,
      "Catalog's secret": it.catalogSecret,
    }),
    save({ name, isIceberg, catalog, warehouse, catalogSecret, ...storage }, { ifVersion }) {
      const iceberg = isIceberg ? { endpoint: catalog, warehouse, secret: catalogSecret } : undefined;
      return lake.mounts.setRemote({ project, name: name.trim(), storage, iceberg, ifVersion });
    },
  });
  return (
    <EditDialog title={remote ? `Remote ${remote.name}` : "New remote"} wide edit={edit}>
      <div className="columns">
        {!remote && <TextField label="Name" required {...field("name")} />}
        <TextField
          label="Location"
          placeholder="s3://bucket/prefix"
          hint="Nothing outside it is read."
          required
          {...field("location")}
        />
      </div>
      <div className="columns">
        <TextField label="Endpoint" hint="Empty for AWS." {...field("endpoint")} />
        <TextField label="Region" placeholder="us-east-1" {...field("region")} />
        <SelectField
          label="Secret"
          hint="With access_key_id and secret_access_key."
          options={[["", "Choose one"], ...secrets]}
          required
          {...field("secret")}
        />
      </div>
      <CheckField label="It has an Iceberg REST catalog" {...field("isIceberg")} />
      {values.isIceberg && (
        <div className="columns">
          <TextField label="Catalog's URL" hint="Where /v1/config is served." required {...field("catalog")} />
          <TextField label="Warehouse" {...field("warehouse")} />
          <SelectField
            label="Catalog's secret"
            hint="With token, or client_id and client_secret."
            options={[["", "None"], ...secrets]}
            {...field("catalogSecret")}
          />
        </div>
      )}
    </EditDialog>
  );
}
