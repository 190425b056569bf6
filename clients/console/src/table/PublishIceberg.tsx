import { CopyChoice, Privilege } from "@lakehouse/proto/v1";
import { useState } from "react";
import { hasReason, lake, useAll } from "../api/index.ts";
import { copyChoices } from "../catalog/kinds.ts";
import { useSizes } from "../catalog/loads.ts";
import type { Place } from "../catalog/names.ts";
import { useForm } from "../ui/form.ts";
import { counted } from "../ui/format.ts";
import {
  DialogButton,
  FormDialog,
  Loaded,
  Notice,
  Section,
  SelectField,
  TextField,
  toast,
  useClose,
} from "../ui/index.ts";

export function Iceberg({ place, allowed }: { place: Place; allowed: boolean }) {
  const remotes = useAll("remotes", lake.mounts.listRemotes, { project: place.project });
  const names =
    remotes.data?.flatMap(({ name, iceberg, privilege }) => (iceberg && privilege === Privilege.WRITE ? name : [])) ??
    [];
  return (
    <Section
      title="Iceberg"
      description="A copy of the present rows in an outside catalog. It is not kept current."
      actions={
        allowed &&
        names.length > 0 && (
          <DialogButton dialog={<PublishIceberg place={place} remotes={names} />}>Publish to Iceberg</DialogButton>
        )
      }
    >
      <Loaded load={remotes}>
        {() =>
          names.length === 0 && (
            <p className="card muted">
              You may publish to no Iceberg catalog. An administrator can add one, and grant it, under Manage.
            </p>
          )
        }
      </Loaded>
    </Section>
  );
}

/** It replaces a table only after the catalog has said that there is one, and the user has been told. */
function PublishIceberg({ place, remotes }: { place: Place; remotes: string[] }) {
  const close = useClose();
  const rowCount = useSizes(place.project, place.schema)?.get(place.table)?.rowCount;
  const [wanted, field] = useForm({
    remote: remotes[0] ?? "",
    namespace: place.schema,
    name: place.table,
    copy: CopyChoice.GOVERNED as CopyChoice,
  });
  const target = `${wanted.namespace}.${wanted.name} in ${wanted.remote}`;
  const [taken, setTaken] = useState<string>();
  const replace = taken === target;
  async function publish(): Promise<boolean> {
    try {
      const published = await lake.mounts.publishIceberg({ ...place, ...wanted, replace });
      toast(`Published ${counted(published.rowCount, "row")} to ${wanted.remote}.`);
      return true;
    } catch (error) {
      if (!hasReason(error, "ALREADY_EXISTS")) throw error;
      setTaken(target);
      return false;
    }
  }
  return (
    <FormDialog
      title={`Publish ${place.table} to Iceberg`}
      verb={replace ? "Replace it" : "Publish"}
      tone={replace ? "danger" : "primary"}
      onSubmit={publish}
      onDone={(published) => published && close()}
    >
      <SelectField label="Catalog" options={remotes} {...field("remote")} />
      <div className="columns">
        <TextField label="Namespace" required {...field("namespace")} />
        <TextField label="Name" required {...field("name")} />
      </div>
      <SelectField<CopyChoice> label="The copy holds" options={copyChoices} {...field("copy")} />
      {replace && (
        <Notice tone="warning">
          <strong>There is already a table {target}.</strong> All of its rows and columns would give way to a copy of
          this table{rowCount !== undefined && `, which has ${counted(rowCount, "row")}`}. To keep it, choose another
          name.
        </Notice>
      )}
    </FormDialog>
  );
}
