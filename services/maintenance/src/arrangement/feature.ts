/** Answers for how tables are arranged. Catalog authorises each call, before any figure is read. */

import type { MessageInitShape } from "@bufbuild/protobuf";
import { mergeableFiles } from "@lakehouse/ducklake";
import { type ArrangedTable, ArrangingService, type ChangeArrangementRequestSchema } from "@lakehouse/proto/internal";
import { ArrangementService } from "@lakehouse/proto/v1";
import { type Call, createClient, type Handlers, implement } from "@lakehouse/rpc";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { foldName, isOrdered, printPartitionKey, quoteName, validPartitionKeys } from "@lakehouse/sql";
import { tierBounds } from "../compaction/rounds.ts";
import { enqueue, jobMessage } from "../jobs/index.ts";
import type { Feature, Maintenance } from "../maintenance.ts";
import { advise, type Cost } from "./advice.ts";
import { clusterJob, fileBytesOf, rewriteJob } from "./cluster-job.ts";
import { lookUpCost, readBounds, readFiles } from "./files.ts";
import { previewPartitions, runSql } from "./partitions.ts";
import { fileRanges } from "./ranges.ts";

type Named = Record<"project" | "schema" | "table", string>;
type Change = MessageInitShape<typeof ChangeArrangementRequestSchema>["change"];

/** A rewrite writes each file with its own statement, and registers them all in one commit. */
const maxFiles = 20_000;

export function arrangementFeature(maintenance: Maintenance): Feature {
  return {
    kinds: [clusterJob, rewriteJob],
    implementations: [implement(ArrangementService, arrangementHandlers(maintenance), { callers: ["gateway"] })],
  };
}

function arrangementHandlers(maintenance: Maintenance): Handlers<typeof ArrangementService> {
  const { database, ledger } = maintenance;
  const catalog = createClient(ArrangingService, maintenance.catalog);

  async function open({ project, schema, table }: Named, call: Call, countFilters = false): Promise<ArrangedTable> {
    return (await catalog.openArrangement({ project, schema, table, countFilters }, call)).table as ArrangedTable;
  }

  async function start(kind: typeof clusterJob, change: Change, call: Call) {
    const answer = await catalog.changeArrangement({ change }, call);
    const table = answer.table as ArrangedTable;
    const requester = { id: answer.requesterId, name: answer.requester };
    return jobMessage(await enqueue(database, kind, { project: table.project, table, request: {}, requester }));
  }

  const rewrite = ({ project, schema, table }: Named, call: Call) =>
    start(rewriteJob, { case: "rewrite", value: { project, schema, table } }, call);

  function refuseTooManyFiles(count: number, hint: string): void {
    if (count <= maxFiles) return;
    const message = `That would make about ${Math.round(count).toLocaleString("en-US")} files, and a rewrite makes at most 20,000.`;
    throw new LakehouseError("INVALID_REQUEST", message, { hint });
  }

  return {
    async getArrangement(request, call) {
      const table = await open(request, call, true);
      const fileBytes = fileBytesOf(maintenance, table);
      const files = await readFiles(ledger, table);
      const tiers = await mergeableFiles(ledger, table.project, [
        { id: Number(table.id), bounds: tierBounds(fileBytes) },
      ]);
      const mergeable = tiers.reduce((sum, tier) => sum + tier.files - tier.groups, 0);
      const columns: Cost[] = [];
      for (const { name, filters } of table.columns)
        columns.push({ column: name, filters, filesOpened: await lookUpCost(ledger, table, name) });
      const sortable = new Set(table.columns.filter(isOrdered).map(({ name }) => name));
      const candidates = columns.filter(({ column }) => sortable.has(column));
      const { columns: keys = [], keep, version } = table.clustering ?? {};
      return {
        partitioning: table.partitioning,
        clustering: { columns: keys, keep, fileBytes: BigInt(fileBytes), version },
        files: files.count,
        sizeBytes: BigInt(files.bytes),
        rowCount: BigInt(files.rows),
        columns,
        advice: advise({ ...files, mergeable }, candidates, keys[0]),
      };
    },

    async getFileRanges(request, call) {
      const table = await open(request, call);
      const column = table.columns.find(({ name }) => foldName(name) === foldName(request.column));
      if (!column) throw new LakehouseError("INVALID_REQUEST", `The table has no column "${request.column}".`);
      return { ranges: fileRanges(await readBounds(ledger, table, column.id), column.type) };
    },

    async partitionTable(request, call) {
      const table = await open(request, call);
      const keys = validPartitionKeys(table.columns, request.keys);
      const previewed = await previewPartitions(maintenance, table, keys, call);
      if (request.dryRun) return previewed;
      if (request.rewrite) refuseTooManyFiles(Number(previewed.preview.partitions), "Choose coarser keys.");
      const clause = keys.length > 0 ? `SET PARTITIONED BY (${keys.map(printPartitionKey)})` : "RESET PARTITIONED BY";
      await runSql(maintenance, table.project, `ALTER TABLE ${quoteName(table.schema, table.table)} ${clause}`, call);
      const rewrites = request.rewrite && (await readFiles(ledger, table)).misplaced > 0;
      return { ...previewed, job: rewrites ? await rewrite(table, call) : undefined };
    },

    async clusterTable(request, call) {
      if (request.fileBytes) {
        const { bytes } = await readFiles(ledger, await open(request, call));
        refuseTooManyFiles(bytes / Math.max(Number(request.fileBytes), 1024), "Choose a larger file size.");
      }
      return { job: await start(clusterJob, { case: "cluster", value: request }, call) };
    },

    rewriteTable: async (request, call) => ({ job: await rewrite(request, call) }),

    async deleteClustering(request, call) {
      await catalog.changeArrangement({ change: { case: "uncluster", value: request } }, call);
    },
  };
}
