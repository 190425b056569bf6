/** What a table's filters hold, what has been released from its policies, and its own releases from others'. */
import { lake, useAll } from "../api/index.ts";
import { placeIn, tableRule, useForm } from "../ui/form.ts";
import { formatTime } from "../ui/format.ts";
import {
  ConfirmButton,
  DataTable,
  DialogButton,
  Failure,
  FormDialog,
  Loaded,
  Section,
  TextField,
  toast,
} from "../ui/index.ts";
import type { Subject } from "./subject.ts";

type Released = Record<"project" | "schema" | "table" | "source", string> & { column?: string };

const nameOf = ({ schema, table, column }: Pick<Released, "schema" | "table" | "column">): string =>
  [schema, table, column].filter(Boolean).join(".");

async function release(asked: Released): Promise<void> {
  toast(`Released ${nameOf(asked)}.`, (await lake.releases.createRelease(asked)).warnings);
}

export function ReleaseButton(asked: Released) {
  return (
    <ConfirmButton verb="Release" what={nameOf(asked)} onConfirm={() => release(asked)}>
      Its readers, and those of what is built from it, will see {asked.column ? "the values" : "the rows"} that the
      policies of {asked.source} hide there.
    </ConfirmButton>
  );
}

function NewRelease({ project, source }: Pick<Released, "project" | "source">) {
  const [{ name, column }, field] = useForm({ name: "", column: "" });
  return (
    <FormDialog
      title={`Release from ${source}`}
      verb="Release"
      tone="danger"
      onSubmit={() => release({ project, ...placeIn(name), column: column.trim(), source })}
    >
      <TextField label="Derived table" {...tableRule} {...field("name")} />
      <TextField
        label="Column"
        hint="Frees it from the masks. Leave it empty to free the rows from the filters."
        {...field("column")}
      />
    </FormDialog>
  );
}

export function Releases({ place }: Subject) {
  const { project } = place;
  const source = nameOf(place);
  const held = useAll("held tables", lake.releases.listHeldTables, { project }, { staleTime: 0 });
  const releases = useAll("releases", lake.releases.listReleases, { project }, { staleTime: 0 });
  const heldByIt = [
    ...new Map(held.data?.filter((each) => each.source === source).map((each) => [nameOf(each), each])).values(),
  ];
  return (
    <Section
      title="Releases"
      description="A release frees a derived table or column from a source's policies, until it is made another way."
      actions={<DialogButton dialog={<NewRelease project={project} source={source} />}>New release</DialogButton>}
    >
      <Failure error={held.error} />
      {heldByIt.length > 0 && (
        <DataTable
          label="Held tables"
          rows={heldByIt}
          rowKey={nameOf}
          columns={{
            "held by its filters": nameOf,
            actions: ({ schema, table }) => (
              <ReleaseButton project={project} schema={schema} table={table} source={source} />
            ),
          }}
        />
      )}
      <Loaded load={releases}>
        {(all) => (
          <DataTable
            label="Releases"
            rows={all.filter((each) => each.source === source || nameOf({ ...each, column: "" }) === source)}
            rowKey={(each) => `${nameOf(each)} ${each.source} ${each.tag}`}
            empty={<p className="card muted">Nothing has been released.</p>}
            columns={{
              released: nameOf,
              from: (each) =>
                (each.source || "A table that you may not see") + (each.tag && `, by the tag ${each.tag}`),
              by: ({ releasedBy }) => releasedBy,
              time: ({ createTime }) => formatTime(createTime),
              actions: ({ manageable, schema, table, column, source }) =>
                manageable && (
                  <ConfirmButton
                    verb="Take back"
                    what={`the release of ${nameOf({ schema, table, column })}`}
                    onConfirm={() => lake.releases.deleteRelease({ project, schema, table, column, source })}
                  >
                    The policies of {source} will apply to it again, and to what is built from it.
                  </ConfirmButton>
                ),
            }}
          />
        )}
      </Loaded>
    </Section>
  );
}
