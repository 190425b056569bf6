import { WriteMode } from "@lakehouse/proto/v1";
import { useState } from "react";
import { Link, useLocation } from "wouter";
import { lake, useAll } from "../../api/index.ts";
import { useWrites } from "../../catalog/loads.ts";
import { useWorkspace } from "../../shell/workspace.ts";
import { enumName } from "../../ui/format.ts";
import { Empty, FormDialog } from "../../ui/index.ts";
import { Add, End, ListScreen, Open } from "../parts/index.ts";
import { EditSource } from "./EditSource.tsx";

export function Sources() {
  const { project } = useWorkspace();
  const writes = useWrites(project);
  return (
    <ListScreen
      title="Sources"
      description="Each says how the files in one folder of the landing zone get into a table."
      button={writes && <Add dialog={<EditSource />}>New source</Add>}
      load={useAll("sources", lake.sources.listSources, { project })}
      rowKey={({ name }) => name}
      columns={{
        name: ({ name }) => <Link href={`/loads?source=${name}`}>{name}</Link>,
        into: ({ schema, table }) => `${schema}.${table}`,
        mode: ({ mode }) => enumName(WriteMode, mode || WriteMode.APPEND),
        "writes as": ({ principal }) => principal,
      }}
      actions={(source) => (
        <>
          <Open dialog={<SendFile source={source.name} />}>Send a file</Open>
          <Open dialog={<EditSource source={source} />}>Edit</Open>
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
  );
}

function SendFile({ source }: { source: string }) {
  const { project } = useWorkspace();
  const [, navigate] = useLocation();
  const [file, setFile] = useState<File>();
  async function send(): Promise<void> {
    if (!file) return;
    const { load } = await lake.loads.uploadDrop({ project, source, fileName: file.name, noWait: true }, file);
    navigate(`/loads/${load?.id}`);
  }
  return (
    <FormDialog title={`Send a file to ${source}`} verb="Send" disabled={!file} onSubmit={send}>
      <input type="file" aria-label="File" onChange={(event) => setFile(event.target.files?.[0])} />
    </FormDialog>
  );
}
