import { DatasetFormat } from "@lakehouse/proto/v1";
import { lake, useCall } from "../../api/index.ts";
import { nameRule } from "../../catalog/names.ts";
import { useWorkspace } from "../../shell/workspace.ts";
import { itemsIn, useForm } from "../../ui/form.ts";
import { counted, enumName } from "../../ui/format.ts";
import { inConsoleWords } from "../../ui/hints.ts";
import { DataTable, Empty, FormDialog, Loaded, SelectField, TextField } from "../../ui/index.ts";

/** Shows what a mount would hold before it is made. */
export function NewMount({ remote }: { remote: string }) {
  const { project } = useWorkspace();
  const [{ schema, namespace }, field] = useForm({ schema: "", namespace: "" });
  const top = useCall("crawl", lake.mounts.crawlRemote, { project, name: remote, namespace: "" });
  const chosen = useCall("crawl", lake.mounts.crawlRemote, { project, name: remote, namespace });
  const namespaces = new Set([
    ...(top.data?.namespaces ?? []),
    ...itemsIn(namespace),
    ...(chosen.data?.namespaces ?? []),
  ]);
  const undecided = namespaces.size > 0 && !namespace;
  return (
    <FormDialog
      title={`Mount ${remote}`}
      verb="Mount"
      wide
      onSubmit={() => lake.mounts.createMount({ project, schema, remote, namespace })}
    >
      <div className="columns">
        <TextField label="New schema" {...nameRule} {...field("schema")} />
        {namespaces.size > 0 && (
          <SelectField
            label="Namespace"
            options={[["", "Choose one"], ...namespaces]}
            required
            {...field("namespace")}
          />
        )}
      </div>
      <Loaded load={chosen}>
        {({ datasets }) =>
          !undecided && (
            <DataTable
              label="Datasets"
              rows={datasets}
              columns={{
                dataset: ({ name, origin }) => name || origin,
                format: ({ format }) => enumName(DatasetFormat, format),
                holds: ({ columns, problem }) => inConsoleWords(problem) || counted(columns.length, "column"),
              }}
              empty={<Empty title="No datasets were found">Check the remote's location.</Empty>}
            />
          )
        }
      </Loaded>
    </FormDialog>
  );
}
