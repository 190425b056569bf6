/** Makes a table of a file. The gate reads the whole file first, and nothing is written until the user agrees. */
import type { ImportFileResponse } from "@lakehouse/proto/v1";
import { useState } from "react";
import { useLocation } from "wouter";
import { absent, isConflict, lake, useLoad } from "../api/index.ts";
import { useCatalog } from "../catalog/loads.ts";
import { browsePath, nameRule, tableNameFor } from "../catalog/names.ts";
import { useForm } from "../ui/form.ts";
import { counted } from "../ui/format.ts";
import { inConsoleWords, optionLabels } from "../ui/hints.ts";
import { Button, DataTable, Failure, FormDialog, Loading, Notice, TextArea, TextField, toast } from "../ui/index.ts";
import { ReadFields, readOptionsOf, readValuesOf } from "./ReadOptions.tsx";

const noOptions = { ...readValuesOf(), columnTypes: "" };
const nameTaken = "A table has this name. Choose another.";

export function ImportFile({ project, schema }: { project: string; schema: string }) {
  const [chosen, setChosen] = useState<{ file: File; at: number }>();
  const [name, setName] = useState("");
  const [typed, field] = useForm(noOptions);
  const [options, setOptions] = useState(noOptions);
  const [, navigate] = useLocation();
  // As it was when the dialog opened, so that an import whose answer was lost can be sent again.
  const [tables] = useState(useCatalog(project).data?.find((each) => each.name === schema)?.tables);
  const file = chosen?.file as File;
  const columnTypes = options.columnTypes.split("\n").filter((line) => line.trim());
  const header = { project, schema, fileName: file?.name, ...readOptionsOf(options), columnTypes };
  // The name may change without another upload, so the preview is of a table that isn't there.
  const preview = useLoad(
    ["import preview", chosen?.at, options],
    (call) => lake.imports.importFile({ ...header, table: `preview_${Date.now()}`, dryRun: true }, file, call),
    { enabled: !!chosen, staleTime: "static" },
  );
  const isTaken = tables?.some((table) => table.name === name.toLowerCase());

  async function create(): Promise<void> {
    const { rowCount } = await lake.imports
      .importFile({ ...header, table: name, ifVersion: absent }, file)
      .catch((error) => Promise.reject(isConflict(error) ? new Error(nameTaken) : error));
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
              if (file) setName(tableNameFor(file.name));
            }}
          />
        </label>
        <TextField label="Table name" hint={isTaken && nameTaken} value={name} onChange={setName} {...nameRule} />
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
            <ReadFields field={field} />
            <TextArea
              label={optionLabels.columnTypes}
              hint="One a line, as zip=VARCHAR."
              rows={2}
              {...field("columnTypes")}
            />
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
          <p key={note}>{inConsoleWords(note)}</p>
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
