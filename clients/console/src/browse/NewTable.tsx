import { Plus, X } from "lucide-react";
import { useId, useState } from "react";
import { useLocation } from "wouter";
import { lake } from "../api/lake.ts";
import { browsePath, nameRule, sqlName } from "../catalog/names.ts";
import { Button } from "../ui/Button.tsx";
import { FormDialog } from "../ui/dialogs.tsx";
import { CheckField, Input, TextField } from "../ui/fields.tsx";

const commonTypes =
  "VARCHAR INTEGER BIGINT DOUBLE DECIMAL(18,2) BOOLEAN DATE TIMESTAMP TIMESTAMPTZ UUID JSON VARCHAR[]";

const blank = (key: number) => ({ key, name: "", type: "VARCHAR", required: false });

export function NewTable({ project, schema, onClose }: { project: string; schema: string; onClose(): void }) {
  const [name, setName] = useState("");
  const [columns, setColumns] = useState([blank(0)]);
  const [, navigate] = useLocation();
  const types = useId();
  const change = (key: number, changed: object) =>
    setColumns(columns.map((column) => (column.key === key ? { ...column, ...changed } : column)));

  async function create(): Promise<void> {
    const lines = columns.map(
      (column) => `${sqlName(column.name)} ${column.type}${column.required ? " NOT NULL" : ""}`,
    );
    await lake.query(`CREATE TABLE ${sqlName(schema, name)} (${lines.join(", ")})`, { project });
    navigate(browsePath(project, schema, name.toLowerCase()));
  }

  return (
    <FormDialog title={`New table in ${schema}`} verb="Create" wide onSubmit={create} onClose={onClose}>
      <TextField label="Name" value={name} onChange={setName} {...nameRule} />
      <fieldset className="lines">
        <legend>Columns</legend>
        {columns.map(({ key, ...column }, index) => (
          <div key={key} className="row">
            <Input
              aria-label={`Name of column ${index + 1}`}
              placeholder="Name"
              required
              autoFocus={key > 0}
              value={column.name}
              onChange={(name) => change(key, { name })}
            />
            <Input
              aria-label={`Type of column ${index + 1}`}
              list={types}
              required
              value={column.type}
              onChange={(type) => change(key, { type })}
            />
            <CheckField label="Not null" value={column.required} onChange={(required) => change(key, { required })} />
            <Button
              tone="quiet"
              icon={X}
              aria-label={`Remove column ${index + 1}`}
              disabled={columns.length === 1}
              onClick={() => setColumns(columns.toSpliced(index, 1))}
            />
          </div>
        ))}
        <Button
          tone="quiet"
          icon={Plus}
          onClick={() => setColumns([...columns, blank((columns.at(-1)?.key ?? 0) + 1)])}
        >
          Add a column
        </Button>
      </fieldset>
      <datalist id={types}>
        {commonTypes.split(" ").map((type) => (
          <option key={type} value={type} />
        ))}
      </datalist>
    </FormDialog>
  );
}
