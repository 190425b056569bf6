import { WriteMode } from "@lakehouse/proto/lakehouse/v1/imports_pb";
import { useState } from "react";
import { Link, useLocation } from "wouter";
import { lake } from "../../api/lake.ts";
import { useCatalog, useRights } from "../../catalog/loads.ts";
import { useWorkspace } from "../../shell/workspace.ts";
import { FormDialog } from "../../ui/dialogs.tsx";
import { enumName } from "../../ui/format.ts";
import { Page } from "../../ui/layout.tsx";
import { Empty } from "../../ui/states.tsx";
import { Add, type Closing, End, Open } from "../parts/buttons.tsx";
import { List, useAll } from "../parts/lists.tsx";
import { EditSource } from "./EditSource.tsx";

export function Sources() {
  const { project } = useWorkspace();
  const { createsIn } = useRights(project);
  const writes = useCatalog(project).data?.some(createsIn);
  return (
    <Page
      title="Sources"
      description="Each says how the files in one folder of the landing zone get into a table."
      actions={writes && <Add form={EditSource}>New source</Add>}
    >
      <List
        label="Sources"
        load={useAll("sources", lake.sources.listSources, { project }, (page) => page.sources)}
        rowKey={({ name }) => name}
        columns={[
          { header: "Name", cell: ({ name }) => <Link href={`/loads?source=${name}`}>{name}</Link> },
          { header: "Into", cell: ({ schema, table }) => `${schema}.${table}` },
          { header: "Mode", cell: ({ mode }) => enumName(WriteMode, mode || WriteMode.APPEND) },
          { header: "Writes as", cell: ({ principal }) => principal },
        ]}
        actions={(source) => (
          <>
            <Open form={SendFile} given={{ source: source.name }}>
              Send a file
            </Open>
            <Open form={EditSource} given={{ source }}>
              Edit
            </Open>
            <End
              verb="Delete"
              what={source.name}
              onConfirm={() => lake.sources.deleteSource({ project, name: source.name })}
            >
              Its files are no longer loaded. Its table, and the records of its loads, stay.
            </End>
          </>
        )}
        empty={
          <Empty title="No sources yet">
            A source is for files that keep coming, and takes write on a schema. For one file, import it in Browse.
          </Empty>
        }
      />
    </Page>
  );
}

function SendFile({ source, onClose }: Closing & { source: string }) {
  const { project } = useWorkspace();
  const [, navigate] = useLocation();
  const [file, setFile] = useState<File>();
  async function send(): Promise<void> {
    if (!file) return;
    const { load } = await lake.loads.uploadDrop({ project, source, fileName: file.name, noWait: true }, file);
    navigate(`/loads/${load?.id}`);
  }
  return (
    <FormDialog title={`Send a file to ${source}`} verb="Send" disabled={!file} onSubmit={send} onClose={onClose}>
      <input type="file" aria-label="File" onChange={(event) => setFile(event.target.files?.[0])} />
    </FormDialog>
  );
}
