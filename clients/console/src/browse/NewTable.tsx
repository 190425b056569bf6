import { useId } from "react";
import { useLocation } from "wouter";
import { lake } from "../api/index.ts";
import { browsePath, nameRule, sqlName } from "../catalog/names.ts";
import { useForm } from "../ui/form.ts";
import { CheckField, FormDialog, Input, Lines, TextField } from "../ui/index.ts";

const commonTypes =
  "VARCHAR INTEGER BIGINT DOUBLE DECIMAL(18,2) BOOLEAN DATE TIMESTAMP TIMESTAMPTZ UUID JSON VARCHAR[]";

const blank = { name: "", type: "VARCHAR", required: false };

export function NewTable({ project, schema }: { project: string; schema: string }) {
  const [{ name, columns }, field] = useForm({ name: "", columns: [blank] });
  const [, navigate] = useLocation();
  const types = useId();

  async function create(): Promise<void> {
    const lines = columns.map(
      (column) => `${sqlName(column.name.trim())} ${column.type}${column.required ? " NOT NULL" : ""}`,
    );
    await lake.query(`CREATE TABLE ${sqlName(schema, name)} (${lines.join(", ")})`, { project });
    navigate(browsePath(project, schema, name.toLowerCase()));
  }

  return (
    <FormDialog title={`New table in ${schema}`} verb="Create" wide onSubmit={create}>
      <TextField label="Name" {...field("name")} {...nameRule} />
      <Lines legend="Columns" noun="column" blank={blank} fewest={1} {...field("columns")}>
        {(part, column, change) => (
          <>
            <Input placeholder="Name" required autoFocus={columns.length > 1} {...part("name", "Name")} />
            <Input list={types} required {...part("type", "Type")} />
            <CheckField label="Not null" value={column.required} onChange={(required) => change({ required })} />
          </>
        )}
      </Lines>
      <datalist id={types}>
        {commonTypes.split(" ").map((type) => (
          <option key={type} value={type} />
        ))}
      </datalist>
    </FormDialog>
  );
}
