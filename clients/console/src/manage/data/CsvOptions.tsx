import { lake } from "../../api/index.ts";
import { noOptions, startOf, TableFields } from "../../browse/ReadOptions.tsx";
import { useWorkspace } from "../../shell/workspace.ts";
import { useForm } from "../../ui/form.ts";
import { CheckField, FormDialog, TextField } from "../../ui/index.ts";
import { tell } from "../parts/index.ts";

/** Refreshes a mount with new options for one dataset. It stays open if the dataset can't be read with them. */
export function CsvOptions({ schema }: { schema: string }) {
  const { project } = useWorkspace();
  const [{ dataset, options, keepFooter }, field] = useForm({ dataset: "", options: noOptions, keepFooter: false });
  async function refresh(): Promise<void> {
    const csv = { [dataset.trim()]: { ...startOf(options), keepFooter } };
    const { datasets, warnings } = await lake.mounts.refreshMount({ project, schema, csv });
    const problem = datasets.find(({ name }) => name === dataset.trim())?.problem;
    if (problem) throw new Error(problem);
    tell(`Refreshed ${schema}.`, warnings);
  }
  return (
    <FormDialog title={`CSV options in ${schema}`} verb="Refresh" wide onSubmit={refresh}>
      <TextField label="Dataset" hint="These options replace those that it has." required {...field("dataset")} />
      <div className="columns">
        <TableFields only={["skipRows", "skipAfterHeader"]} {...field("options")} />
      </div>
      <CheckField label="Read last rows that look like totals or notes as data" {...field("keepFooter")} />
    </FormDialog>
  );
}
