import type { Clustering } from "@lakehouse/proto/v1";
import { useState } from "react";
import { finish, lake } from "../api/index.ts";
import { CheckField, FormDialog, SelectField, TextField } from "../ui/index.ts";
import type { Subject } from "./subject.ts";

const mebibyte = 2 ** 20;
const maxKeys = 8;

interface Props extends Subject {
  clustering: Clustering | undefined;
  suggested: string;
}

export function Cluster({ table, place, clustering, suggested }: Props) {
  const [columns, setColumns] = useState(clustering?.columns.length ? clustering.columns : [suggested]);
  const [keep, setKeep] = useState(!!clustering?.keep);
  const [size, setSize] = useState<string>();
  const names = table.columns.map(({ name }) => name);

  async function apply(): Promise<unknown> {
    if (columns.length === 0) return lake.arrangements.deleteClustering(place);
    const fileBytes = size ? BigInt(Math.round(Number(size) * mebibyte)) : undefined;
    return finish(place.project, await lake.arrangements.clusterTable({ ...place, columns, keep, fileBytes }));
  }

  return (
    <FormDialog
      title={`Cluster ${table.name}`}
      verb={columns.length > 0 ? "Cluster" : "Stop clustering"}
      onSubmit={apply}
    >
      <p className="muted">Sorts the rows into files that each hold a range. No value changes, and readers carry on.</p>
      {[...[...columns, ""].slice(0, maxKeys).entries()].map(([position, column]) => (
        <SelectField
          key={position}
          label={position === 0 ? "Sort by" : "Then by"}
          options={[["", "Nothing"], ...names.filter((name) => name === column || !columns.includes(name))]}
          value={column}
          onChange={(name) => setColumns(columns.toSpliced(position, 1, name).filter(Boolean))}
        />
      ))}
      <TextField
        label="File size in MiB"
        type="number"
        step="any"
        min={0.001}
        value={size ?? String(Number((Number(clustering?.fileBytes ?? 0) / mebibyte).toFixed(3)))}
        onChange={setSize}
      />
      <CheckField
        label="Keep clustered"
        hint="The hourly pass sorts it again when files were added."
        value={keep}
        onChange={setKeep}
      />
    </FormDialog>
  );
}
