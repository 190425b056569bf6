import type { Table } from "@lakehouse/proto/v1";
import { Plus, Table2, Tag, Upload } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { lake, useAll } from "../api/index.ts";
import { traitsOf } from "../catalog/kinds.ts";
import { type CatalogSchema, useRights, useSizes } from "../catalog/loads.ts";
import { Badges, RowCount } from "../catalog/marks.tsx";
import { browsePath } from "../catalog/names.ts";
import { saveTags, TagBadges, TagsField } from "../catalog/Tags.tsx";
import { Trail } from "../catalog/Trail.tsx";
import { actsAs, useWorkspace } from "../shell/workspace.ts";
import { formatBytes } from "../ui/format.ts";
import { DataTable, DialogButton, Empty, FormDialog, Page } from "../ui/index.ts";
import { ImportFile } from "./ImportFile.tsx";
import { NewTable } from "./NewTable.tsx";

export function SchemaPage({ project, schema }: { project: string; schema: CatalogSchema }) {
  const sizes = useSizes(project, schema.name);
  const creates = useRights(project).createsIn(schema);
  const where = { project, schema: schema.name };
  const owns = actsAs(useWorkspace().me, schema.owner);
  const tags = useAll("tags", lake.policies.listTags, where).data?.flatMap(({ table, tag }) => (table ? [] : tag));

  function nameCell(table: Table) {
    const { Icon } = traitsOf(table.kind);
    return (
      <div className="row">
        <Link className="named" href={browsePath(project, schema.name, table.name)}>
          <Icon />
          {table.name}
        </Link>
        <Badges table={table} />
      </div>
    );
  }

  function sizeCell({ name }: Table) {
    const bytes = sizes?.get(name)?.sizeBytes;
    return bytes !== undefined && formatBytes(bytes);
  }

  return (
    <Page
      title={schema.name}
      above={<Trail names={[project]} />}
      beside={
        tags && (
          <>
            <TagBadges tags={tags} />
            {owns && (
              <DialogButton
                tone="quiet"
                icon={Tag}
                aria-label={`Tag ${schema.name}`}
                dialog={<TagSchema {...where} had={tags} />}
              />
            )}
          </>
        )
      }
      description={[schema.comment, schema.owner && `Owned by ${schema.owner}`].filter(Boolean).join(" · ")}
      actions={
        creates && (
          <>
            <DialogButton icon={Plus} dialog={<NewTable {...where} />}>
              New table
            </DialogButton>
            <DialogButton tone="primary" icon={Upload} dialog={<ImportFile {...where} />}>
              Table from a file
            </DialogButton>
          </>
        )
      }
    >
      <DataTable
        label="Tables"
        rows={schema.tables}
        rowKey={({ name }) => name}
        columns={{
          name: nameCell,
          kind: ({ kind }) => traitsOf(kind).label,
          comment: ({ comment }) => <span className="muted">{comment}</span>,
          rows: ({ name }) => <RowCount size={sizes?.get(name)} />,
          size: sizeCell,
        }}
        numbers={["rows", "size"]}
        empty={
          <Empty icon={Table2} title="No tables that you may read">
            {creates
              ? "Make one from a CSV, JSON, Excel or Parquet file, or from columns."
              : "Ask its owner for a grant."}
          </Empty>
        }
      />
    </Page>
  );
}

function TagSchema({ had, ...place }: { project: string; schema: string; had: string[] }) {
  const [typed, setTyped] = useState(had.join(", "));
  return (
    <FormDialog title={`Tags of ${place.schema}`} verb="Save" onSubmit={() => saveTags(place, had, typed)}>
      <p className="muted">A tag's row filter applies to every table of the schema.</p>
      <TagsField place={place} had={had} value={typed} onChange={setTyped} />
    </FormDialog>
  );
}
