import { type Source, WriteMode } from "@lakehouse/proto/v1";
import { lake } from "../../api/index.ts";
import { useWorkspace } from "../../shell/workspace.ts";
import { itemsIn, placeIn, tableRule, useForm } from "../../ui/form.ts";
import { CheckField, FormDialog, Input, Lines, SelectField, TextField } from "../../ui/index.ts";

const modes = [
  [WriteMode.APPEND, "Append"],
  [WriteMode.MERGE, "Merge by keys"],
  [WriteMode.REPLACE, "Replace the table"],
  [WriteMode.REPLACE_PARTITION, "Replace a partition"],
] as const;

/** What it has no field for, such as checks and the delimiter, stays as it is. */
export function EditSource({ source }: { source?: Source }) {
  const { project } = useWorkspace();
  const [{ name, into, mode, keys, patterns, columns, nulls, dateFormat, encoding, fixed }, field] = useForm({
    name: source?.name ?? "",
    into: source ? `${source.schema}.${source.table}` : "",
    mode: (source?.mode || WriteMode.APPEND) as WriteMode,
    keys: source?.keys.join(", ") ?? "",
    patterns: source?.patterns.join(", ") ?? "",
    columns: source?.columns.map(({ name, type }) => ({ name, type })) ?? [],
    nulls: source?.read?.nullMarkers.join(", ") ?? "",
    dateFormat: source?.read?.dateFormat ?? "",
    encoding: source?.read?.encoding ?? "",
    fixed: source?.schemaChange === "refuse",
  });
  const keyed = mode === WriteMode.MERGE || mode === WriteMode.REPLACE_PARTITION;
  // An untouched list stays whole, though a marker in it may be empty or hold a comma.
  const nullMarkers = nulls === source?.read?.nullMarkers.join(", ") ? source.read.nullMarkers : itemsIn(nulls);
  const read = { ...source?.read, $typeName: undefined, nullMarkers, dateFormat, encoding: encoding.trim() };
  const { checks, expectEverySeconds, principal } = source ?? {};
  const changed = {
    ...placeIn(into),
    mode,
    keys: keyed ? itemsIn(keys) : [],
    patterns: itemsIn(patterns),
    columns,
    schemaChange: fixed ? "refuse" : "evolve",
  };
  const save = () =>
    lake.sources.setSource({
      project,
      name: name.trim(),
      source: { read, checks, expectEverySeconds, principal, ...changed },
    });
  return (
    <FormDialog title={source ? `Source ${name}` : "New source"} verb="Save" wide onSubmit={save}>
      <div className="columns">
        {!source && <TextField label="Name" required {...field("name")} />}
        <TextField label="Table" {...tableRule} {...field("into")} />
      </div>
      <div className="columns">
        <SelectField<WriteMode> label="Mode" options={modes} {...field("mode")} />
        {keyed && <TextField label="Keys" hint="Columns, separated by commas." required {...field("keys")} />}
        <TextField
          label="File patterns"
          placeholder="orders_*.csv"
          hint="With none, any file is taken."
          {...field("patterns")}
        />
      </div>
      <div className="columns">
        <TextField
          label="Missing values"
          placeholder="n/a, -"
          hint="Text that stands for NULL, as --null."
          {...field("nulls")}
        />
        <TextField label="Date format" placeholder="%d/%m/%Y" hint="As --date-format." {...field("dateFormat")} />
        <TextField
          label="Encoding"
          placeholder="UTF-8"
          hint="As --encoding, such as windows-1252."
          {...field("encoding")}
        />
      </div>
      <Lines
        legend="Columns that every file must have"
        noun="column"
        blank={{ name: "", type: "VARCHAR" }}
        {...field("columns")}
      >
        {(part) => (
          <>
            <Input placeholder="Name" required {...part("name", "Name")} />
            <Input placeholder="Type" required {...part("type", "Type")} />
          </>
        )}
      </Lines>
      <CheckField label="Refuse new columns and wider types" {...field("fixed")} />
    </FormDialog>
  );
}
