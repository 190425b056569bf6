import type { PartitionTableResponse } from "@lakehouse/proto/v1";
import type { PartitionKey } from "@lakehouse/sql";
import { useState } from "react";
import { lake, useCall } from "../api/index.ts";
import { isTemporal } from "../results/values.ts";
import { counted, formatBytes } from "../ui/format.ts";
import { CheckField, FormDialog, follow, Lines, Loaded, Notice, Select } from "../ui/index.ts";
import type { Subject } from "./subject.ts";

const maxKeys = 4;
const blank = { column: "", transform: "identity" };
const buckets = [4, 8, 16, 32, 64].map((count) => `bucket(${count})`);

export function Partition({ table, place }: Subject) {
  const [keys, setKeys] = useState<PartitionKey[]>(
    table.partitioning.map(({ column, transform }) => ({ column, transform })),
  );
  const [rewrite, setRewrite] = useState(true);
  const chosen = keys.filter(({ column }) => column);
  const trial = { ...place, keys: chosen, dryRun: true };
  const preview = useCall("partition preview", lake.arrangements.partitionTable, trial, {
    enabled: chosen.length > 0,
    staleTime: "static",
  });
  const isTime = (column: string) => isTemporal(table.columns.find(({ name }) => name === column)?.type ?? "");
  const transformsOf = ({ column, transform }: PartitionKey) =>
    [...new Set(["identity", ...(isTime(column) ? ["year", "month", "day", "hour"] : []), ...buckets, transform])].map(
      (each) => [each, each === "identity" ? "its value" : each] as const,
    );
  async function apply(): Promise<void> {
    const started = await lake.arrangements.partitionTable({ ...place, keys: chosen, rewrite });
    follow(place.project, started, `Changed the partitioning of ${table.name}.`);
  }
  const ends = chosen.length === 0 && table.partitioning.length > 0;

  return (
    <FormDialog
      title={`Partition ${table.name}`}
      verb={ends ? "Stop partitioning" : "Partition"}
      disabled={!ends && !preview.data}
      onSubmit={apply}
    >
      <p className="muted">Each file then holds the rows of one partition, and filters on the keys skip the others.</p>
      <Lines legend="Keys" noun="key" blank={blank} full={keys.length === maxKeys} value={keys} onChange={setKeys}>
        {(part, key, change) => (
          <>
            <Select
              options={[["", "Choose a column"], ...table.columns.map(({ name }) => name)]}
              {...part("column", "Column")}
              onChange={(column) => change({ column, transform: isTime(column) ? "year" : "identity" })}
            />
            <Select options={transformsOf(key)} {...part("transform", "Part")} />
          </>
        )}
      </Lines>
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
