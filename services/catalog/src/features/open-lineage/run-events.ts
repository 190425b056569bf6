/** What OpenLineage is told of a run. Pure. No statement's text goes there, since it can hold rows' values. */

import type { DerivationKind } from "@lakehouse/engine";

export interface ColumnInputs {
  name: string;
  /** Each `table` is `schema.table`. */
  inputs: { table: string; column: string; kind: DerivationKind }[];
}

export interface Run {
  id: string;
  /** Such as `load`. With the target, it names the job. */
  kind: string;
  project: string;
  target: string;
  startedAt: Date;
  endedAt: Date;
  /** As `schema.table`. */
  inputs: string[];
  /** The source that a load came from. */
  source?: string;
  output: string;
  /** Absent if it failed. */
  commit?: {
    snapshotId: string;
    rowCount: number | null;
    change?: "CREATE" | "ALTER" | "DROP";
    columns: ColumnInputs[];
  };
}

const producer = "urn:lakehouse";
const spec = "https://openlineage.io/spec";

const facet = (name: string, version: string, fields: object): object => ({
  _producer: producer,
  _schemaURL: `${spec}/facets/${version}/${name}.json#/$defs/${name}`,
  ...fields,
});

const subtypes = { copy: "IDENTITY", row: "TRANSFORMATION", computed: "TRANSFORMATION", count: "AGGREGATION" };

function columnFacet(columns: ColumnInputs[], dataset: (name: string) => object): object | undefined {
  const fields = columns.map(({ name, inputs }) => {
    const inputFields = inputs.map(({ table, column, kind }) => ({
      ...dataset(table),
      field: column,
      transformations: [{ type: "DIRECT", subtype: subtypes[kind] }],
    }));
    return [name, { inputFields }];
  });
  if (fields.length === 0) return undefined;
  return facet("ColumnLineageDatasetFacet", "1-2-0", { fields: Object.fromEntries(fields) });
}

/** The start and the end, which are sent together once the run has ended. */
export function runEvents(namespace: string, run: Run): object[] {
  const { id, kind, project, target, commit } = run;
  const dataset = (name: string) => ({ namespace, name: `${project}.${name}` });
  const jobType = { processingType: "BATCH", integration: "LAKEHOUSE", jobType: kind.toUpperCase() };
  const common = {
    producer,
    schemaURL: `${spec}/2-0-2/OpenLineage.json#/$defs/RunEvent`,
    run: { runId: id },
    job: {
      namespace,
      name: `${kind}.${project}.${target}`,
      facets: { jobType: facet("JobTypeJobFacet", "2-0-4", jobType) },
    },
    inputs: [...run.inputs, ...(run.source ? [`landing.${run.source}`] : [])].map(dataset),
    outputs: [dataset(run.output)],
  };
  const start = { ...common, eventType: "START", eventTime: run.startedAt.toISOString() };
  const end = { ...common, eventType: "FAIL", eventTime: run.endedAt.toISOString() };
  if (!commit) return [start, end];

  const { snapshotId, rowCount, change, columns } = commit;
  const facets = {
    version: facet("DatasetVersionDatasetFacet", "1-0-1", { datasetVersion: snapshotId }),
    columnLineage: columnFacet(columns, dataset),
    lifecycleStateChange:
      change && facet("LifecycleStateChangeDatasetFacet", "1-0-1", { lifecycleStateChange: change }),
  };
  const outputFacets =
    rowCount === null ? {} : { outputStatistics: facet("OutputStatisticsOutputDatasetFacet", "1-0-2", { rowCount }) };
  return [start, { ...end, eventType: "COMPLETE", outputs: [{ ...dataset(run.output), facets, outputFacets }] }];
}
