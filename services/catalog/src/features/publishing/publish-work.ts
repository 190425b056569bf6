/** Plans the staging of a published table's rows. Maintenance names only the table: its publication says the rest. */
import { stagedCopyFolder } from "@lakehouse/plans";
import type { PublishWork } from "@lakehouse/proto/internal";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { quoteName } from "@lakehouse/sql";
import type { TablePlace } from "../../core/decide/targets.ts";
import { readPast } from "../../core/guard/kept-history.ts";
import { authenticateMaintenance } from "../../core/identity/impersonation.ts";
import type { WorkKind } from "../../core/service/index.ts";
import { copyQuery } from "./copy-query.ts";
import { readPublications } from "./records.ts";
import { contentOf, publishedNames } from "./wanted.ts";

export const publishWork: WorkKind<PublishWork> = (work, { statementId, attempt }, catalog) => ({
  known: { action: "lakehouse.statement.publish", sql: `FROM ${quoteName(work.schema, work.table)}`, details: {} },
  authenticate: authenticateMaintenance,
  unlimited: true,
  prepare: (_, facts) => ({
    async decide({ context, expansion }) {
      const snapshotId = Number(work.snapshotId);
      const after = Number(work.afterSnapshotId);
      const published = publishedNames(context, await readPublications(catalog.database, context.project.name)).find(
        ({ place }) =>
          place.schema.name === work.schema && place.name === work.table && place.relation?.kind === "table",
      );
      const content = published && (await contentOf(catalog, context, published, snapshotId));
      if (!published || content?.shapeKey !== work.shapeKey)
        throw new LakehouseError("CONFLICT", "The table, its policies or its publication kept changing.");

      const place = published.place as TablePlace;
      const choice = published.own?.copy ?? null;
      facts.details = { copy: choice };
      const snapshot = { id: snapshotId, shapeId: context.project.shapeId };
      // biome-ignore lint/suspicious/noThenProperty: the table as it was then, which is never awaited
      await readPast(expansion, place, { snapshot, then: place.relation });
      const added = after ? ` WHERE snapshot_id > ${after}` : "";
      const rowsOf = (name: string): string => `(FROM ${name}${expansion.atClause(snapshot)}${added})`;
      const { text, columns } = await copyQuery(expansion, place, choice, rowsOf);
      const value = {
        sql: { text },
        columns,
        tableIds: content.tableIds,
        fileBytes: work.fileBytes,
        prefix: `${stagedCopyFolder(work.schema, work.table)}${statementId}.${attempt}.`,
        partitionColumns: work.partitioned ? content.partitionColumns : [],
      };
      return { read: { case: "export", value }, warnings: [] };
    },
  }),
});
