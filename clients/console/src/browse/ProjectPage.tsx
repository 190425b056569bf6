import { quoteName } from "@lakehouse/sql";
import { Folder, Plus } from "lucide-react";
import { useState } from "react";
import { Link, useLocation } from "wouter";
import { lake } from "../api/index.ts";
import { type CatalogSchema, useRights } from "../catalog/loads.ts";
import { browsePath, nameRule } from "../catalog/names.ts";
import { counted, formatCount } from "../ui/format.ts";
import { DataTable, DialogButton, Empty, FormDialog, Page, TextField } from "../ui/index.ts";

export function ProjectPage({ project, schemas }: { project: string; schemas: CatalogSchema[] }) {
  const { createsSchemas } = useRights(project);
  return (
    <Page
      title={project}
      description={`A project with ${counted(schemas.length, "schema")} that you may see`}
      actions={
        createsSchemas && (
          <DialogButton tone="primary" icon={Plus} dialog={<NewSchema project={project} />}>
            New schema
          </DialogButton>
        )
      }
    >
      <DataTable
        label="Schemas"
        rows={schemas}
        rowKey={({ name }) => name}
        columns={{
          schema: ({ name }) => (
            <Link className="named" href={browsePath(project, name)}>
              <Folder />
              {name}
            </Link>
          ),
          owner: ({ owner }) => owner,
          comment: ({ comment }) => <span className="muted">{comment}</span>,
          tables: ({ tables }) => formatCount(tables.length),
        }}
        numbers={["tables"]}
        empty={
          <Empty icon={Folder} title="No schemas yet">
            {createsSchemas ? "Create one to hold your tables." : "Ask a schema's owner for a grant to read it."}
          </Empty>
        }
      />
    </Page>
  );
}

function NewSchema({ project }: { project: string }) {
  const [name, setName] = useState("");
  const [, navigate] = useLocation();
  async function create(): Promise<void> {
    await lake.query(`CREATE SCHEMA ${quoteName(name)}`, { project });
    navigate(browsePath(project, name.toLowerCase()));
  }
  return (
    <FormDialog title="New schema" verb="Create" onSubmit={create}>
      <TextField
        label="Name"
        hint="You will own it, and only you can read it at first."
        value={name}
        onChange={setName}
        {...nameRule}
      />
    </FormDialog>
  );
}
