/** What the caller may do with a load. */
import type { CallOptions } from "@lakehouse/client";
import { type Load, LoadState, WriteMode } from "@lakehouse/proto/v1";
import { RotateCcw } from "lucide-react";
import { lake, useAll, useCall } from "../../api/index.ts";
import { useCatalog } from "../../catalog/loads.ts";
import { actsAs, useWorkspace } from "../../shell/workspace.ts";
import { placeIn } from "../../ui/form.ts";
import { counted } from "../../ui/format.ts";
import { ActionButton, Confirm, ConfirmButton, DialogButton, toast } from "../../ui/index.ts";

const effects: Record<number, string> = {
  [WriteMode.MERGE]: "replace the rows with their keys in",
  [WriteMode.REPLACE]: "replace all the rows of",
  [WriteMode.REPLACE_PARTITION]: "replace their partition of",
};

export function LoadActions({ load: { id, state, table, rowCount, duplicateOf, source: sourceName } }: { load: Load }) {
  const { me, project } = useWorkspace();
  const { schema } = placeIn(table);
  const source = useAll("sources", lake.sources.listSources, { project }).data?.find(({ name }) => name === sourceName);
  const owns = useCatalog(project).data?.some(({ name, owner }) => name === schema && actsAs(me, owner));
  const layers = useCall("layout", lake.layouts.getLayout, { project }, { enabled: !!owns }).data?.layout?.layers;
  const isRaw = layers?.some(({ name, raw }) => raw && name === schema);

  async function retry(): Promise<void> {
    await lake.loads.retryLoad({ project, id, noWait: true });
    toast("It goes through the gate again.");
  }

  async function countRows(call: CallOptions): Promise<string> {
    const { load: first } = await lake.loads.getLoad({ project, id: duplicateOf }, call);
    const effect = effects[source?.mode ?? 0] ?? "be added a second time to";
    return `Its ${counted(first?.rowCount ?? 0, "row")} will ${effect} ${table}.`;
  }

  if (state === LoadState.LOADED && owns && isRaw) {
    return (
      <ConfirmButton verb="Retract" what="this load" onConfirm={() => lake.loads.retractLoad({ project, id })}>
        This deletes its {counted(rowCount, "row")} from {table}. Tables that were built from them keep theirs.
      </ConfirmButton>
    );
  }
  if (!source?.sendable) return null;
  if (state === LoadState.DUPLICATE) {
    const question = (
      <Confirm title="Load it anyway?" verb="Load it" survey={countRows} onSubmit={retry}>
        A file with the same content has been loaded before.
      </Confirm>
    );
    return (
      <DialogButton icon={RotateCcw} dialog={question}>
        Load it anyway
      </DialogButton>
    );
  }
  return (
    state === LoadState.REFUSED && (
      <ActionButton tone={undefined} icon={RotateCcw} act={retry}>
        Try again
      </ActionButton>
    )
  );
}
