import type { Table } from "@lakehouse/proto/v1";
import { Plus, Table2, Upload } from "lucide-react";
import { Link } from "wouter";
import { traitsOf } from "../catalog/kinds.ts";
import { type CatalogSchema, useRights, useSizes } from "../catalog/loads.ts";
import { Badges, RowCount } from "../catalog/marks.tsx";
import { browsePath } from "../catalog/names.ts";
import { Trail } from "../catalog/Trail.tsx";
import { formatBytes } from "../ui/format.ts";
import { DataTable, DialogButton, Empty, Page } from "../ui/index.ts";
import { ImportFile } from "./ImportFile.tsx";
import { NewTable } from "./NewTable.tsx";

export function SchemaPage({ project, schema }: { project: string; schema: CatalogSchema }) {
  const sizes = useSizes(project, schema.name);
  const creates = useRights(project).createsIn(schema);
  const where = { project, schema: schema.name };
  const taken = schema.tables.map(({ name }) => name);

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
      description={[schema.comment, schema.owner && `Owned by ${schema.owner}`].filter(Boolean).join(" · ")}
      actions={
        creates && (
          <>
            <DialogButton icon={Plus} dialog={<NewTable {...where} />}>
              New table
            </DialogButton>
            <DialogButton tone="primary" icon={Upload} dialog={<ImportFile {...where} taken={taken} />}>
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
