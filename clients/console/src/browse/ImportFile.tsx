/** Makes a table of a file. The gate reads the whole file first, and nothing is written until the user agrees. */
import type { ImportFileResponse } from "@lakehouse/proto/v1";
import { useState } from "react";
import { useLocation } from "wouter";
import { lake, useLoad } from "../api/index.ts";
import { browsePath, nameRule } from "../catalog/names.ts";
import { counted } from "../ui/format.ts";
import { Button, DataTable, Failure, FormDialog, Loading, Notice, TextField, toast } from "../ui/index.ts";
import { headerOf, noOptions, ReadOptions } from "./ReadOptions.tsx";

interface Props {
  project: string;
  schema: string;
  /** The schema's tables. An import would add to one of those. */
  taken: string[];
}

const tableNameFor = ({ name }: File): string =>
  name
    .replace(/\..*/, "")
    .toLowerCase()
    .replaceAll(/\W+/g, "_")
    .replace(/^(?![a-z])/, "t_")
    .slice(0, 64);

export function ImportFile({ project, schema, taken }: Props) {
  const [chosen, setChosen] = useState<{ file: File; at: number }>();
  const [name, setName] = useState("");
  const [typed, setTyped] = useState(noOptions);
  const [options, setOptions] = useState(noOptions);
  const [, navigate] = useLocation();
  const file = chosen?.file as File;
  const header = { project, schema, fileName: file?.name, ...headerOf(options) };
  // The name may change without another upload, so the preview is of a table that isn't there.
  const preview = useLoad(
    ["import preview", chosen?.at, options],
    (call) => lake.imports.importFile({ ...header, table: `preview_${Date.now()}`, dryRun: true }, file, call),
    { enabled: !!chosen, staleTime: "static" },
  );
  const isTaken = taken.includes(name.toLowerCase());

  async function create(): Promise<void> {
    const { rowCount } = await lake.imports.importFile({ ...header, table: name }, file);
    toast(`Imported ${counted(rowCount, "row")}.`);
    navigate(browsePath(project, schema, name.toLowerCase(), "preview"));
  }

  return (
    <FormDialog
      title={`Table from a file, in ${schema}`}
      verb="Import"
      wide
      disabled={!preview.data || isTaken || typed !== options}
      onSubmit={create}
    >
      <div className="columns">
        <label className="field">
          <span>File</span>
          <input
            type="file"
            onChange={({ target }) => {
              const [file] = target.files ?? [];
              setChosen(file && { file, at: performance.now() });
              if (file) setName(tableNameFor(file));
            }}
          />
        </label>
        <TextField
          label="Table name"
          hint={isTaken && "A table has this name. Choose another."}
          value={name}
          onChange={setName}
          {...nameRule}
        />
      </div>
      {!chosen && (
        <Notice>
          Choose a CSV, JSON, Excel or Parquet file. You will see how it is read before anything is written.
        </Notice>
      )}
      {preview.isFetching && <Loading>Reading the whole file…</Loading>}
      <Failure error={preview.error} />
      {preview.data && <Preview {...preview.data} />}
      {chosen && (
        <details open={!!preview.error || options !== noOptions}>
          <summary>How to read it</summary>
          <div className="stack">
            <ReadOptions value={typed} onChange={setTyped} />
            <div className="row">
              <Button onClick={() => (typed === options ? preview.refetch() : setOptions(typed))}>Preview again</Button>
            </div>
          </div>
        </details>
      )}
    </FormDialog>
  );
}

function Preview({ rowCount, columns, notes }: ImportFileResponse) {
  return (
    <>
      <Notice tone="success">
        <strong>{`${counted(rowCount, "row")} and ${counted(columns.length, "column")} can be imported.`}</strong>
        {notes.map((note) => (
          <p key={note}>{note}</p>
        ))}
      </Notice>
      <DataTable
        label="Columns found"
        rows={columns}
        columns={{
          column: ({ name }) => name,
          type: ({ type }) => <code>{type}</code>,
        }}
      />
    </>
  );
}
