import type { Clustering } from "@lakehouse/proto/v1";
import { lake } from "../api/index.ts";
import { yesOrNo } from "../ui/format.ts";
import { CheckField, EditDialog, follow, SelectField, TextField, useEdit } from "../ui/index.ts";
import type { Subject } from "./subject.ts";

const mebibyte = 2 ** 20;
const maxKeys = 8;

interface Props extends Subject {
  clustering: Clustering | undefined;
  suggested: string;
}

export function Cluster({ table, place, clustering, suggested }: Props) {
  const { values, field, edit } = useEdit({
    saved: clustering,
    read: async () => (await lake.arrangements.getArrangement(place)).clustering,
    valuesOf: (saved) => ({
      columns: saved?.columns.length ? saved.columns : [suggested],
      size: String(Number((Number(saved?.fileBytes ?? 0) / mebibyte).toFixed(3))),
      keep: !!saved?.keep,
    }),
    describe: ({ columns, size, keep }) => ({
      "Sort by": columns.join(", "),
      "File size in MiB": size,
      "Keep clustered": yesOrNo(keep),
    }),
    async save({ columns }, { ifVersion, changes: { size, keep } }) {
      if (columns.length === 0) return lake.arrangements.deleteClustering({ ...place, ifVersion });
      const fileBytes = size ? BigInt(Math.round(Number(size) * mebibyte)) : undefined;
      const started = await lake.arrangements.clusterTable({ ...place, columns, keep, fileBytes, ifVersion });
      follow(place.project, started, `Clustered ${table.name}.`);
    },
  });
  const { columns } = values;
  const names = table.columns.map(({ name }) => name);

  return (
    <EditDialog title={`Cluster ${table.name}`} verb={columns.length > 0 ? "Cluster" : "Stop clustering"} edit={edit}>
      <p className="muted">Sorts the rows into files that each hold a range. No value changes, and readers carry on.</p>
      {[...[...columns, ""].slice(0, maxKeys).entries()].map(([position, column]) => (
        <SelectField
          key={position}
          label={position === 0 ? "Sort by" : "Then by"}
          options={[["", "Nothing"], ...names.filter((name) => name === column || !columns.includes(name))]}
          value={column}
          onChange={(name) => field("columns").onChange(columns.toSpliced(position, 1, name).filter(Boolean))}
        />
      ))}
      <TextField label="File size in MiB" type="number" step="any" min={0.001} {...field("size")} />
      <CheckField
        label="Keep clustered"
        hint="The hourly pass sorts it again when files were added."
        {...field("keep")}
      />
    </EditDialog>
  );
}
