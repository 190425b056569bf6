/** Copies of the table for other engines. No grant or policy guards one, so the owner says what it holds. */
import { CopyChoice, type DeltaCopy, DeltaCopyState } from "@lakehouse/proto/v1";
import { useState } from "react";
import { allItems, finish, lake, useAll, useLoad } from "../api/index.ts";
import { useRights } from "../catalog/loads.ts";
import type { Place } from "../catalog/names.ts";
import { useForm } from "../ui/form.ts";
import { counted, enumName, formatTime } from "../ui/format.ts";
import {
  Badge,
  CheckField,
  ConfirmButton,
  DialogButton,
  Facts,
  FormDialog,
  Loaded,
  Notice,
  Section,
  SelectField,
  TextField,
  toast,
} from "../ui/index.ts";
import type { Subject } from "./subject.ts";

const contents = [
  [CopyChoice.GOVERNED, "Filtered and masked, as for a reader in no group"],
  [CopyChoice.WHOLE, "Every row and column, whatever the policies"],
] as const;

const ContentsField = (field: { value: CopyChoice; onChange(choice: CopyChoice): void }) => (
  <SelectField<CopyChoice> label="The copy holds" options={contents} {...field} />
);

export function Publish({ place }: Subject) {
  const { shares, known } = useRights(place.project);
  return (
    <>
      {known && !shares && (
        <Notice tone="warning">
          Publishing takes the grant to share in this project. An administrator can give it.
        </Notice>
      )}
      <Delta place={place} allowed={shares} />
      <Iceberg place={place} allowed={shares} />
    </>
  );
}

function Delta({ place, allowed }: { place: Place; allowed: boolean }) {
  const { project, schema, table } = place;
  const own = (copy: DeltaCopy) => copy.schema === schema && copy.table === table;
  const copies = useLoad(
    ["delta copy", place],
    async (call) => (await allItems(lake.delta.listDeltaCopies, { project }, call)).filter(own),
    { refetchInterval: ({ state }) => state.data?.[0]?.state === DeltaCopyState.BEHIND && 2000 },
  );
  const copy = copies.data?.[0];
  const unpublish = async () => finish(project, await lake.delta.unpublishDelta(place));
  return (
    <Section
      title="Delta"
      description={`A copy at ${schema}/${table} in the project's storage, kept current after each commit.`}
      actions={
        <>
          {copy && (
            <ConfirmButton verb="Unpublish" what={table} onConfirm={unpublish}>
              The copy is deleted, and whatever reads it will fail.
            </ConfirmButton>
          )}
          <DialogButton disabled={!allowed} dialog={<PublishDelta place={place} />}>
            Publish as Delta
          </DialogButton>
        </>
      }
    >
      <Loaded load={copies}>
        {() => (copy ? <CopyFacts {...copy} /> : <p className="card muted">Not published.</p>)}
      </Loaded>
    </Section>
  );
}

function CopyFacts({ state, copy, deltaVersion, snapshotId, publishTime, error }: DeltaCopy) {
  const tone = state === DeltaCopyState.CURRENT ? "success" : error ? "danger" : undefined;
  return (
    <div className="card stack">
      <Facts
        facts={{
          State: <Badge tone={tone}>{enumName(DeltaCopyState, state)}</Badge>,
          Holds: contents.find(([choice]) => choice === copy)?.[1],
          "Delta version": deltaVersion === undefined ? undefined : `${deltaVersion}, of version ${snapshotId}`,
          Written: publishTime && formatTime(publishTime),
        }}
      />
      {error && <Notice tone="danger">{`${error.message} ${error.hint}`}</Notice>}
    </div>
  );
}

function PublishDelta({ place }: { place: Place }) {
  const [copy, setCopy] = useState<CopyChoice>(CopyChoice.GOVERNED);
  const publish = async () => finish(place.project, await lake.delta.publishDelta({ ...place, copy }));
  return (
    <FormDialog title={`Publish ${place.table} as Delta`} verb="Publish" onSubmit={publish}>
      <p>Whoever can read its path in the storage reads the copy. No grant or policy guards it there.</p>
      <ContentsField value={copy} onChange={setCopy} />
    </FormDialog>
  );
}

function Iceberg({ place, allowed }: { place: Place; allowed: boolean }) {
  const remotes = useAll("remotes", lake.mounts.listRemotes, { project: place.project });
  const names = remotes.data?.flatMap(({ name, iceberg }) => (iceberg ? [name] : [])) ?? [];
  return (
    <Section
      title="Iceberg"
      description="A copy of the present rows in an outside catalog. It is not kept current."
      actions={
        <DialogButton
          disabled={!allowed || names.length === 0}
          dialog={<PublishIceberg place={place} remotes={names} />}
        >
          Publish to Iceberg
        </DialogButton>
      }
    >
      <Loaded load={remotes}>
        {() =>
          names.length === 0 && (
            <p className="card muted">You have no Iceberg catalog. An administrator can add one under Manage.</p>
          )
        }
      </Loaded>
    </Section>
  );
}

function PublishIceberg({ place, remotes }: { place: Place; remotes: string[] }) {
  const [wanted, field] = useForm({
    remote: remotes[0] ?? "",
    namespace: place.schema,
    name: place.table,
    replace: false,
    copy: CopyChoice.GOVERNED as CopyChoice,
  });
  async function publish(): Promise<void> {
    const { rowCount } = await lake.mounts.publishIceberg({ ...place, ...wanted });
    toast(`Published ${counted(rowCount, "row")} to ${wanted.remote}.`);
  }
  return (
    <FormDialog title={`Publish ${place.table} to Iceberg`} verb="Publish" onSubmit={publish}>
      <SelectField label="Catalog" options={remotes} {...field("remote")} />
      <div className="columns">
        <TextField label="Namespace" required {...field("namespace")} />
        <TextField label="Name" required {...field("name")} />
      </div>
      <ContentsField {...field("copy")} />
      <CheckField label="Replace a table of that name" {...field("replace")} />
    </FormDialog>
  );
}
