import type { PartitionTableResponse } from "@lakehouse/proto/lakehouse/v1/arrangements_pb";
import type { PartitionKey } from "@lakehouse/sql";
import { Plus, X } from "lucide-react";
import { useState } from "react";
import { useLoad } from "../api/hooks.ts";
import { finish } from "../api/jobs.ts";
import { lake } from "../api/lake.ts";
import { isTemporal } from "../results/values.ts";
import { Button } from "../ui/Button.tsx";
import { FormDialog } from "../ui/dialogs.tsx";
import { CheckField, Select } from "../ui/fields.tsx";
import { counted, formatBytes } from "../ui/format.ts";
import { Loaded, Notice } from "../ui/states.tsx";
import type { Subject } from "./subject.ts";

const maxKeys = 4;
const buckets = [4, 8, 16, 32, 64].map((count) => `bucket(${count})`);

export function Partition({ table, place, onClose }: Subject & { onClose(): void }) {
  const [keys, setKeys] = useState<PartitionKey[]>(
    table.partitioning.map(({ column, transform }) => ({ column, transform })),
  );
  const [rewrite, setRewrite] = useState(true);
  const chosen = keys.filter(({ column }) => column);
  const preview = useLoad(
    ["partition preview", place, chosen],
    (call) => lake.arrangements.partitionTable({ ...place, keys: chosen, dryRun: true }, call),
    { enabled: chosen.length > 0, staleTime: "static" },
  );
  const isTime = (column: string) => isTemporal(table.columns.find(({ name }) => name === column)?.type ?? "");
  const transformsOf = ({ column, transform }: PartitionKey) =>
    [...new Set(["identity", ...(isTime(column) ? ["year", "month", "day", "hour"] : []), ...buckets, transform])].map(
      (each) => [each, each === "identity" ? "its value" : each] as const,
    );
  const apply = async () =>
    finish(place.project, await lake.arrangements.partitionTable({ ...place, keys: chosen, rewrite }));
  const ends = chosen.length === 0 && table.partitioning.length > 0;

  return (
    <FormDialog
      title={`Partition ${table.name}`}
      verb={ends ? "Stop partitioning" : "Partition"}
      disabled={!ends && !preview.data}
      onSubmit={apply}
      onClose={onClose}
    >
      <p className="muted">Each file then holds the rows of one partition, and filters on the keys skip the others.</p>
      <fieldset className="lines">
        <legend>Keys</legend>
        {[...keys.entries()].map(([position, key]) => (
          <div key={position} className="row">
            <Select
              aria-label={`Column of key ${position + 1}`}
              options={[["", "Choose a column"], ...table.columns.map(({ name }) => name)]}
              value={key.column}
              onChange={(column) =>
                setKeys(keys.with(position, { column, transform: isTime(column) ? "year" : "identity" }))
              }
            />
            <Select
              aria-label={`Part of key ${position + 1}`}
              options={transformsOf(key)}
              value={key.transform}
              onChange={(transform) => setKeys(keys.with(position, { ...key, transform }))}
            />
            <Button
              tone="quiet"
              icon={X}
              aria-label={`Remove key ${position + 1}`}
              onClick={() => setKeys(keys.toSpliced(position, 1))}
            />
          </div>
        ))}
        <Button
          tone="quiet"
          icon={Plus}
          disabled={keys.length === maxKeys}
          onClick={() => setKeys([...keys, { column: "", transform: "identity" }])}
        >
          Add a key
        </Button>
      </fieldset>
      {chosen.length > 0 && <Loaded load={preview}>{(found) => <Sizes {...found} />}</Loaded>}
      <CheckField label="Rewrite the existing files too" value={rewrite} onChange={setRewrite} />
    </FormDialog>
  );
}

function Sizes({ preview, warnings }: PartitionTableResponse) {
  const { partitions = 0, smallestBytes = 0, medianBytes = 0, largestBytes = 0 } = preview ?? {};
  return (
    <Notice tone={warnings.length > 0 ? "warning" : "success"}>
      <strong>{counted(partitions, "partition")}</strong>
      {`, from ${formatBytes(smallestBytes)} to ${formatBytes(largestBytes)}, with a median of ${formatBytes(medianBytes)}. `}
      {warnings.join(" ")}
    </Notice>
  );
}
