import type { Table, TableColumn } from "@lakehouse/proto/v1";
import { foldName, quoteName, quoteText } from "@lakehouse/sql";
import { Pencil } from "lucide-react";
import { lake, useAll } from "../api/index.ts";
import { traitsOf } from "../catalog/kinds.ts";
import { saveTags, TagBadges, TagsField } from "../catalog/Tags.tsx";
import { useForm } from "../ui/form.ts";
import { Badge, DataTable, DialogButton, Failure, FormDialog, TextField } from "../ui/index.ts";
import type { Subject } from "./subject.ts";

/** A view's columns and a mount take tags, but no comments. */
const takesComment = ({ alterable, kind }: Table, column?: TableColumn) =>
  alterable && (!column || traitsOf(kind).stored);

export function Columns(subject: Subject) {
  const { table, place } = subject;
  const tags = useAll("tags", lake.policies.listTags, { project: place.project, schema: place.schema });
  const tagsOn = (column = "") =>
    (tags.data ?? [])
      .filter((it) => it.table === table.name && foldName(it.column) === foldName(column))
      .map(({ tag }) => tag);
  const schemaTags = (tags.data ?? []).flatMap(({ table, tag }) => (table ? [] : tag));
  const describe = (column?: TableColumn) => <Describe {...subject} column={column} tags={tagsOn(column?.name)} />;
  const editable = (column?: TableColumn) => !!tags.data && (table.owned || takesComment(table, column));

  return (
    <>
      <Failure error={tags.error} onRetry={tags.refetch} />
      <DataTable
        label="Columns"
        rows={table.columns}
        rowKey={({ name }) => name}
        columns={{
          column: ({ name }) => <strong>{name}</strong>,
          type: ({ type, nullable }) => <code>{nullable ? type : `${type} NOT NULL`}</code>,
          tags: ({ name, masked }) => (
            <div className="row">
              <TagBadges tags={tagsOn(name)} />
              {masked && <Badge tone="warning">Masked</Badge>}
            </div>
          ),
          comment: ({ comment }) => <span className="muted">{comment}</span>,
          actions: (column) =>
            editable(column) && (
              <DialogButton
                tone="quiet"
                icon={Pencil}
                aria-label={`Describe ${column.name}`}
                dialog={describe(column)}
              />
            ),
        }}
      />
      {table.constraints.length > 0 && (
        <DataTable
          label="Constraints"
          rows={table.constraints}
          rowKey={({ name }) => name}
          columns={{
            constraint: ({ name }) => <strong>{name}</strong>,
            definition: ({ definition, kind }) => (
              <div className="row">
                <code>{definition}</code>
                {kind === "foreign key" && <Badge>Not enforced</Badge>}
              </div>
            ),
          }}
        />
      )}
      <div className="row">
        {schemaTags.length > 0 && <span className="muted">Tags on its schema</span>}
        <TagBadges tags={schemaTags} />
        {tagsOn().length > 0 && <span className="muted">Tags on the table</span>}
        <TagBadges tags={tagsOn()} />
        {editable() && (
          <DialogButton tone="quiet" icon={Pencil} dialog={describe()}>
            Describe the table
          </DialogButton>
        )}
      </div>
    </>
  );
}

/** The comment and the tags of a column or, without one, of the table. */
function Describe({ table, place, sqlName, column, tags }: Subject & { column?: TableColumn; tags: string[] }) {
  const before = (column ?? table).comment;
  const [{ comment, typed }, field] = useForm({ comment: before, typed: tags.join(", ") });

  async function save(): Promise<void> {
    const target = column
      ? `COLUMN ${sqlName}.${quoteName(column.name)}`
      : `${traitsOf(table.kind).stored ? "TABLE" : "VIEW"} ${sqlName}`;
    if (comment !== before)
      await lake.query(`COMMENT ON ${target} IS ${comment ? quoteText(comment) : "NULL"}`, { project: place.project });
    await saveTags({ ...place, column: column?.name }, tags, typed);
  }

  return (
    <FormDialog title={`Describe ${(column ?? table).name}`} verb="Save" onSubmit={save}>
      {takesComment(table, column) && <TextField label="Comment" {...field("comment")} />}
      {table.owned && <TagsField place={{ ...place, column: column?.name }} had={tags} {...field("typed")} />}
    </FormDialog>
  );
}
