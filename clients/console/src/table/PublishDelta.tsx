import type { CallOptions } from "@lakehouse/client";
import { CopyChoice, type DeltaCopy, DeltaCopyState, type Publication } from "@lakehouse/proto/v1";
import { absent, findItem, lake, useLoad } from "../api/index.ts";
import { copyChoices } from "../catalog/kinds.ts";
import type { Place } from "../catalog/names.ts";
import { counted, enumName, formatTime, labelIn } from "../ui/format.ts";
import {
  Badge,
  ConfirmButton,
  DialogButton,
  EditDialog,
  Facts,
  follow,
  Loaded,
  Notice,
  Section,
  SelectField,
  useEdit,
} from "../ui/index.ts";

const isOf = (place: Place) => (it: Pick<Place, "schema" | "table">) =>
  it.schema === place.schema && it.table === place.table;

/** The table's own. One that only its schema publishes has a copy, but none of these. */
const publicationOf = (place: Place, call?: CallOptions) =>
  findItem(lake.delta.listPublications, { project: place.project }, isOf(place), call);

export function Delta({ place, allowed }: { place: Place; allowed: boolean }) {
  const { project, schema, table } = place;
  const found = useLoad(
    ["delta copy", place],
    async (call) => ({
      publication: await publicationOf(place, call),
      ofSchema: await publicationOf({ ...place, table: "" }, call),
      copy: await findItem(lake.delta.listDeltaCopies, { project }, isOf(place), call),
    }),
    { staleTime: 0, refetchInterval: ({ state }) => state.data?.copy?.state === DeltaCopyState.BEHIND && 2000 },
  );
  const { publication, ofSchema, copy } = found.data ?? {};
  async function unpublish(): Promise<void> {
    const started = await lake.delta.unpublishDelta({ ...place, ifVersion: publication?.version ?? absent });
    follow(project, started, `Unpublished ${table}.`);
  }
  return (
    <Section
      title="Delta"
      description={`A copy at ${schema}/${table} in the project's storage, kept current after each commit.`}
      actions={
        <>
          {copy && (
            <ConfirmButton verb="Unpublish" what={table} onConfirm={unpublish}>
              The copy is deleted, with its {counted((copy.deltaVersion ?? -1n) + 1n, "Delta version")}, and whatever
              reads it will fail.
              {!publication && ` The other tables of ${schema} stay published.`}
            </ConfirmButton>
          )}
          {allowed && found.data && (
            <DialogButton dialog={<PublishDelta place={place} saved={publication} />}>Publish as Delta</DialogButton>
          )}
        </>
      }
    >
      <Loaded load={found}>
        {() =>
          copy ? (
            <CopyFacts {...copy} />
          ) : (
            <p className="card muted">
              Not published{ofSchema?.excludedTables.includes(table) && ", though its schema is"}.
            </p>
          )
        }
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
          Holds: labelIn<CopyChoice>(copyChoices, copy) || undefined,
          "Delta version": deltaVersion === undefined ? undefined : `${deltaVersion}, of version ${snapshotId}`,
          Written: publishTime && formatTime(publishTime),
        }}
      />
      {error && <Notice tone="danger">{`${error.message} ${error.hint}`}</Notice>}
    </div>
  );
}

function PublishDelta({ place, saved }: { place: Place; saved: Publication | undefined }) {
  const { field, edit } = useEdit({
    saved,
    read: () => publicationOf(place),
    valuesOf: (publication) => ({ copy: (publication?.copy || CopyChoice.GOVERNED) as CopyChoice }),
    describe: ({ copy }) => ({ "The copy holds": labelIn<CopyChoice>(copyChoices, copy) }),
    async save({ copy }, { ifVersion }) {
      follow(place.project, await lake.delta.publishDelta({ ...place, copy, ifVersion }), `Published ${place.table}.`);
    },
  });
  return (
    <EditDialog title={`Publish ${place.table} as Delta`} verb="Publish" edit={edit}>
      <p>Whoever can read its path in the storage reads the copy. No grant or policy guards it there.</p>
      <SelectField<CopyChoice> label="The copy holds" options={copyChoices} {...field("copy")} />
    </EditDialog>
  );
}
