/** Answers what maintenance asks about how tables are arranged, besides plans. */

import { create } from "@bufbuild/protobuf";
import type { Queryable } from "@lakehouse/database";
import { ArrangingService } from "@lakehouse/proto/internal";
import { type ClusterTableRequest, ClusterTableRequestSchema } from "@lakehouse/proto/v1";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { foldName, isOrdered } from "@lakehouse/sql";
import { findColumn } from "../../core/decide/columns.ts";
import { existingTarget, type TablePlace } from "../../core/decide/targets.ts";
import { dottedName, targetKey } from "../../core/governance/names.ts";
import type { ProjectContext } from "../../core/guard/context.ts";
import { Expansion } from "../../core/guard/expansion.ts";
import { fullName } from "../../core/guard/resolve.ts";
import type { ActionHandlers } from "../../core/service/actions.ts";
import { type Changing, projectCommand, runCommand } from "../../core/service/commands.ts";
import {
  type Catalog,
  currentContext,
  type Definition,
  inProject,
  requireVersion,
  serve,
  versionOf,
} from "../../core/service/index.ts";
import { readClustering, recordClustering } from "../../core/store/clustering.ts";
import { countFilters, type FilterCounts } from "./filters.ts";
import { tableOfTarget, wholeTable } from "./tables.ts";

const maxColumns = 8;
const leastFileBytes = 1024;

const invalid = (message: string, hint?: string) => new LakehouseError("INVALID_REQUEST", message, { hint });

async function definitionOf(database: Queryable, place: TablePlace): Promise<Definition> {
  const [value] = await database.query(
    "SELECT columns, keep, file_bytes FROM catalog.table_clustering WHERE schema_id = $1 AND table_name = $2",
    [place.schema.id, place.name],
  );
  return { name: `the clustering of "${fullName(place)}"`, value };
}

async function describe(
  catalog: Catalog,
  database: Queryable,
  { project }: ProjectContext,
  place: TablePlace,
  filters?: FilterCounts,
) {
  const { id, columns, partitionKeys } = place.relation;
  const { snapshotId, fileBytes, ...clustering } = await readClustering(database, place, columns);
  return {
    project: project.name,
    target: targetKey(place.schema, place.name),
    id: BigInt(id),
    schema: place.schema.name,
    table: place.name,
    partitioning: partitionKeys,
    columns: columns.map(({ id, name, type }) => ({
      id: BigInt(id),
      name,
      type,
      filters: filters?.get(foldName(name)),
    })),
    clustering: {
      ...clustering,
      fileBytes: BigInt(fileBytes),
      version: versionOf(catalog, await definitionOf(database, place)),
    },
    clusteredSnapshotId: BigInt(snapshotId),
  };
}

async function setClustering(transaction: Queryable, place: TablePlace, asked: ClusterTableRequest): Promise<object> {
  const before = await readClustering(transaction, place, place.relation.columns);
  const names = asked.columns.length > 0 ? asked.columns : before.columns;
  if (names.length === 0 || names.length > maxColumns)
    throw invalid(`Name from 1 to ${maxColumns} columns to cluster by.`, "The table's arrangement has advice.");
  const keys = names.map((name) => findColumn(place.relation, name));
  const unordered = keys.find((key) => !isOrdered(key));
  if (unordered) throw invalid(`Column "${unordered.name}" is ${unordered.type}, so it can't be clustered by.`);
  if (new Set(keys).size < keys.length) throw invalid("A column is repeated.");
  if (asked.fileBytes !== undefined && !(asked.fileBytes >= leastFileBytes && asked.fileBytes <= 2 ** 50))
    throw invalid("The file size must be from 1 KiB to 1 PiB.");
  const set = {
    columns: keys.map(({ name }) => foldName(name)),
    keep: asked.keep ?? before.keep,
    fileBytes: Number(asked.fileBytes ?? before.fileBytes),
  };
  await transaction.query(
    `INSERT INTO catalog.table_clustering VALUES ($1, $2, $3, $4, $5)
     ON CONFLICT (schema_id, table_name) DO UPDATE SET columns = $3, keep = $4, file_bytes = $5, snapshot_id = 0`,
    [place.schema.id, place.name, set.columns, set.keep, set.fileBytes],
  );
  return set;
}

/** Builds a command that requires write access to the table. */
function tableCommand<Request extends Record<"project" | "schema" | "table", string> & { ifVersion?: string }>(
  verb: string,
  work: (changing: Changing, place: TablePlace, request: Request) => Promise<unknown>,
) {
  return projectCommand(
    ({ schema, table }: Request) => ({ action: `lakehouse.table.${verb}`, target: dottedName(schema, table) }),
    async (changing, request) => {
      const { catalog, context, caller, transaction, act } = changing;
      const asker = { context, caller, expansion: new Expansion(context), rawAct: "arrangement" } as const;
      const place = existingTarget(asker, [request.schema, request.table], "table", "rows");
      act.target = fullName(place);
      requireVersion(catalog, request, await definitionOf(transaction, place));
      await work(changing, place, request);
      return {
        table: await describe(catalog, transaction, context, place),
        requesterId: caller.id,
        requester: caller.name,
      };
    },
  );
}

export const clusterTable = tableCommand(
  "cluster",
  async ({ transaction, act }, place, request: ClusterTableRequest) => {
    act.details = await setClustering(transaction, place, request);
  },
);

export const deleteClustering = tableCommand("uncluster", ({ transaction }, { schema, name }) =>
  transaction.query("DELETE FROM catalog.table_clustering WHERE schema_id = $1 AND table_name = $2", [schema.id, name]),
);

/** It only authorises and records the rewrite, which maintenance then does. */
export const rewriteTable = tableCommand("rewrite", async () => {});

/** A table that SQL has clustered is kept so, and upkeep does the first rewrite too. */
export const clusteringActions: ActionHandlers = {
  async cluster(change, { project, schema, table, columns }) {
    const request = create(ClusterTableRequestSchema, { project, schema, table, columns, keep: true });
    await (columns.length > 0 ? clusterTable : deleteClustering)(change, request);
  },
};

export const arrangementApi = serve(ArrangingService, { callers: ["maintenance"] }, (catalog) => {
  const { database } = catalog;
  return {
    async openArrangement({ project, schema, table, countFilters: counts }, call) {
      const asking = await inProject(catalog, call, project);
      const { context } = asking;
      const place = wholeTable(asking, [schema, table]);
      const filters = counts ? await countFilters(database, context, place) : undefined;
      return { table: await describe(catalog, database, context, place, filters) };
    },

    changeArrangement({ change }, call) {
      if (change.case === "cluster") return runCommand(catalog, call, clusterTable, change.value);
      if (!change.case) throw invalid("The request names no change.");
      return runCommand(catalog, call, change.case === "uncluster" ? deleteClustering : rewriteTable, change.value);
    },

    async findArrangement({ project, target }) {
      const context = await currentContext(catalog, project);
      return { table: await describe(catalog, database, context, tableOfTarget(context, target)) };
    },

    recordClustering: ({ target, snapshotId }) => recordClustering(database, target, snapshotId),
  };
});
