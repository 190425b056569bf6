import { type Source, WriteMode } from "@lakehouse/proto/v1";
import { findItem, lake } from "../../api/index.ts";
import { describeRead, ReadFields, readOptionsOf, readValuesOf } from "../../browse/ReadOptions.tsx";
import { useWorkspace } from "../../shell/workspace.ts";
import { itemsIn, placeIn, tableRule } from "../../ui/form.ts";
import { labelIn, yesOrNo } from "../../ui/format.ts";
import { CheckField, EditDialog, Input, Lines, Notice, SelectField, TextField, useEdit } from "../../ui/index.ts";

const modes = [
  [WriteMode.APPEND, "Append"],
  [WriteMode.MERGE, "Merge by keys"],
  [WriteMode.REPLACE, "Replace the table"],
  [WriteMode.REPLACE_PARTITION, "Replace a partition"],
] as const;

const valuesOf = (source: Source | undefined) => ({
  name: source?.name ?? "",
  into: source ? `${source.schema}.${source.table}` : "",
  mode: (source?.mode || WriteMode.APPEND) as WriteMode,
  keys: source?.keys.join(", ") ?? "",
  patterns: source?.patterns.join(", ") ?? "",
  columns: source?.columns.map(({ name, type }) => ({ name, type })) ?? [],
  fixed: source?.schemaChange === "refuse",
  ...readValuesOf(source?.read),
});

type Values = ReturnType<typeof valuesOf>;

const describe = (values: Values) => ({
  Table: values.into,
  Mode: labelIn<WriteMode>(modes, values.mode),
  Keys: values.keys,
  "File patterns": values.patterns,
  Columns: values.columns.map(({ name, type }) => `${name} ${type}`).join(", "),
  "Refuse new columns": yesOrNo(values.fixed),
  ...describeRead(values),
});

const isKeyed = (mode: WriteMode) => mode === WriteMode.MERGE || mode === WriteMode.REPLACE_PARTITION;

/** What it has no field for, such as checks, stays as it is. */
export function EditSource({ source }: { source?: Source }) {
  const { me, project } = useWorkspace();
  /** Nobody may aim a person's grants at another table. An administrator may so aim a service account's. */
  const writerAfter = (changes: Partial<Values>, principal = me.name) =>
    (changes.into ?? changes.mode) === undefined || (me.administrator && !principal.includes("@"))
      ? principal
      : me.name;

  const { values, changes, field, edit } = useEdit({
    saved: source,
    read: () => findItem(lake.sources.listSources, { project }, ({ name }) => name === source?.name),
    taken: "That name is taken. Choose another, or edit the source that has it.",
    valuesOf,
    describe,
    save(values, { ifVersion, changes, base }) {
      // An untouched list stays whole, though an item in it may be empty or hold a comma.
      const list = (name: "keys" | "patterns" | "nullMarkers", had: string[] = []) =>
        name in changes ? itemsIn(values[name]) : had;
      const changed = {
        ...placeIn(values.into),
        mode: values.mode,
        keys: isKeyed(values.mode) ? list("keys", base?.keys) : [],
        patterns: list("patterns", base?.patterns),
        columns: values.columns.map(({ name, type }) => ({ name: name.trim(), type })),
        schemaChange: values.fixed ? "refuse" : "evolve",
        read: { ...readOptionsOf(values), nullMarkers: list("nullMarkers", base?.read?.nullMarkers) },
        principal: writerAfter(changes, base?.principal),
        checks: base?.checks,
        expectEverySeconds: base?.expectEverySeconds,
      };
      return lake.sources.setSource({ project, name: values.name.trim(), source: changed, ifVersion });
    },
  });
  return (
    <EditDialog title={source ? `Source ${source.name}` : "New source"} wide edit={edit}>
      <div className="columns">
        {!source && <TextField label="Name" required {...field("name")} />}
        <TextField label="Table" {...tableRule} {...field("into")} />
      </div>
      <div className="columns">
        <SelectField<WriteMode> label="Mode" options={modes} {...field("mode")} />
        {isKeyed(values.mode) && (
          <TextField label="Keys" hint="Columns, separated by commas." required {...field("keys")} />
        )}
        <TextField
          label="File patterns"
          placeholder="orders_*.csv"
          hint="With none, any file is taken."
          {...field("patterns")}
        />
      </div>
      {source && writerAfter(changes, source.principal) !== source.principal && (
        <Notice tone="warning">
          With another table or mode it writes with your grants, no longer with those of {source.principal}.
        </Notice>
      )}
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
      <h3>How to read its files</h3>
      <ReadFields field={field} />
    </EditDialog>
  );
}
