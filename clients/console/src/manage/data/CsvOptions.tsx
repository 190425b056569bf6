import { type Dataset, DatasetFormat } from "@lakehouse/proto/v1";
import { lake, useLoadOnce } from "../../api/index.ts";
import { ReadFields, readOptionsOf, readValuesOf } from "../../browse/ReadOptions.tsx";
import { useWorkspace } from "../../shell/workspace.ts";
import { useForm } from "../../ui/form.ts";
import { optionLabels } from "../../ui/hints.ts";
import { CheckField, FormDialog, Loaded, SelectField, toast } from "../../ui/index.ts";

const valuesOf = (dataset?: Dataset) => ({
  ...readValuesOf(dataset?.csv),
  dataset: dataset?.name ?? "",
  keepFooter: !!dataset?.csv?.keepFooter,
});

/** Refreshes a mount with new options for one dataset. It stays open if the dataset can't be read with them. */
export function CsvOptions({ schema }: { schema: string }) {
  const { project } = useWorkspace();
  const found = useLoadOnce(async (call) => {
    const { datasets } = await lake.mounts.refreshMount({ project, schema, dryRun: true }, call);
    return datasets.filter(({ name, format }) => name && format === DatasetFormat.CSV);
  });
  const [values, field, setValues] = useForm(valuesOf());
  async function refresh(): Promise<void> {
    const { header, skipRows, skipAfterHeader } = readOptionsOf(values);
    const csv = { [values.dataset]: { header, skipRows, skipAfterHeader, keepFooter: values.keepFooter } };
    const { datasets, warnings } = await lake.mounts.refreshMount({ project, schema, csv });
    const problem = datasets.find(({ name }) => name === values.dataset)?.problem;
    if (problem) throw new Error(problem);
    toast(`Refreshed ${schema}.`, warnings);
  }
  return (
    <FormDialog title={`CSV options in ${schema}`} verb="Refresh" wide disabled={!values.dataset} onSubmit={refresh}>
      <Loaded load={found}>
        {(datasets) => (
          <SelectField
            label="Dataset"
            options={[
              ["", datasets.length > 0 ? "Choose one" : "None is of CSV files"],
              ...datasets.map(({ name }) => name),
            ]}
            value={values.dataset}
            onChange={(chosen) => setValues(valuesOf(datasets.find(({ name }) => name === chosen)))}
          />
        )}
      </Loaded>
      {values.dataset && (
        <>
          <ReadFields field={field} only={["header", "skipRows", "skipAfterHeader"]} />
          <CheckField label={optionLabels.keepFooter} {...field("keepFooter")} />
        </>
      )}
    </FormDialog>
  );
}
