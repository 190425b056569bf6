import { DatasetFormat } from "@lakehouse/proto/lakehouse/v1/mounts_pb";
import { useLoad } from "../../api/hooks.ts";
import { lake } from "../../api/lake.ts";
import { nameRule } from "../../catalog/names.ts";
import { useWorkspace } from "../../shell/workspace.ts";
import { DataTable } from "../../ui/DataTable.tsx";
import { FormDialog } from "../../ui/dialogs.tsx";
import { SelectField, TextField } from "../../ui/fields.tsx";
import { counted, enumName } from "../../ui/format.ts";
import { Empty, Loaded } from "../../ui/states.tsx";
import type { Closing } from "../parts/buttons.tsx";
import { itemsIn, useForm } from "../parts/form.ts";

const useCrawl = (project: string, name: string, namespace: string) =>
  useLoad(["manage", "crawl", project, name, namespace], (call) =>
    lake.mounts.crawlRemote({ project, name, namespace }, call),
  );

/** Shows what a mount would hold before it is made. */
export function NewMount({ remote, onClose }: Closing & { remote: string }) {
  const { project } = useWorkspace();
  const [{ schema, namespace }, field] = useForm({ schema: "", namespace: "" });
  const [top, chosen] = [useCrawl(project, remote, ""), useCrawl(project, remote, namespace)];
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
      onClose={onClose}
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
              rowKey={({ origin }) => origin}
              columns={[
                { header: "Dataset", cell: ({ name, origin }) => name || origin },
                { header: "Format", cell: ({ format }) => enumName(DatasetFormat, format) },
                { header: "Holds", cell: ({ columns, problem }) => problem || counted(columns.length, "column") },
              ]}
              empty={<Empty title="No datasets were found">Check the remote's location.</Empty>}
            />
          )
        }
      </Loaded>
    </FormDialog>
  );
}
