import { type Source, WriteMode } from "@lakehouse/proto/v1";
import { useState } from "react";
import { Link, useLocation } from "wouter";
import { lake, useAll } from "../../api/index.ts";
import { useSizes, useWrites } from "../../catalog/loads.ts";
import { useWorkspace } from "../../shell/workspace.ts";
import { counted, enumName } from "../../ui/format.ts";
import { ConfirmButton, Empty, FormDialog, Notice } from "../../ui/index.ts";
import { Add, ListScreen, Open } from "../parts/index.ts";
import { EditSource } from "./EditSource.tsx";

export function Sources() {
  const { me, project } = useWorkspace();
  const writes = useWrites(project).anywhere || me.administrator;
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
          {source.sendable && <Open dialog={<SendFile source={source} />}>Send a file</Open>}
          {source.manageable && (
            <>
              <Open dialog={<EditSource source={source} />}>Edit</Open>
              <ConfirmButton
                verb="Delete"
                what={source.name}
                dependentsOf={{ kind: "source", name: source.name, project }}
                onConfirm={() => lake.sources.deleteSource({ project, name: source.name, ifVersion: source.version })}
              >
                Its files are no longer loaded. Its table, and the records of its loads, stay.
              </ConfirmButton>
            </>
          )}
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

function SendFile({ source: { name: source, schema, table, mode, patterns } }: { source: Source }) {
  const { project } = useWorkspace();
  const rowCount = useSizes(project, schema)?.get(table)?.rowCount;
  const [, navigate] = useLocation();
  const [file, setFile] = useState<File>();
  async function send(): Promise<void> {
    if (!file) return;
    const { load } = await lake.loads.uploadDrop({ project, source, fileName: file.name, noWait: true }, file);
    navigate(`/manage/loads/${load?.id}`);
  }
  return (
    <FormDialog title={`Send a file to ${source}`} verb="Send" disabled={!file} onSubmit={send}>
      <input type="file" aria-label="File" onChange={(event) => setFile(event.target.files?.[0])} />
      {patterns.length > 0 && <p className="muted">Its name must match {patterns.join(" or ")}.</p>}
      {mode === WriteMode.REPLACE && !!rowCount && (
        <Notice tone="warning">
          The file's rows replace the {counted(rowCount, "row")} of {`${schema}.${table}`}.
        </Notice>
      )}
    </FormDialog>
  );
}
