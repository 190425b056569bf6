/** Plans the import of a dataset, which is a CREATE TABLE … AS with an audit action of its own. */
import { create } from "@bufbuild/protobuf";
import { SqlWorkSchema } from "@lakehouse/proto/internal";
import type { ImportDatasetRequest } from "@lakehouse/proto/v1";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { quoteName } from "@lakehouse/sql";
import { classify, decideSql } from "../../core/decide/decide.ts";
import { readablePlace } from "../../core/decide/targets.ts";
import { remoteOf } from "../../core/governance/remotes.ts";
import { definitionOf } from "../../core/guard/view-definition.ts";
import type { WorkKind } from "../../core/service/index.ts";

export const importWork: WorkKind<ImportDatasetRequest> = ({ schema, dataset, targetSchema, targetTable, replace }) => {
  const text = `CREATE ${replace ? "OR REPLACE " : ""}TABLE ${quoteName(targetSchema, targetTable)} AS FROM ${quoteName(schema, dataset)}`;
  return {
    known: { action: "lakehouse.mount.import", sql: text, details: {} },
    unlimited: true,
    prepare(_, facts) {
      if (![schema, dataset, targetSchema, targetTable].every(Boolean))
        throw new LakehouseError("INVALID_REQUEST", "Name the dataset, and the schema and table to import it as.");
      const work = create(SqlWorkSchema, { text });
      const classified = classify(work);
      return {
        statement: classified.statement,
        decide(asker) {
          const place = readablePlace(asker, [schema, dataset]);
          const stored = place.relation.kind === "view" && definitionOf(place.relation)?.dataset;
          if (!stored) throw new LakehouseError("FAILED_PRECONDITION", `The schema "${schema}" is not a mount.`);
          const remote = remoteOf(asker.context.project, place.schema);
          const namespace = place.schema.mount?.namespace;
          if (namespace) facts.action = "lakehouse.iceberg.import";
          facts.details = namespace
            ? { catalog: remote?.name, namespace, table: stored.origin }
            : { remote: remote?.name };
          return decideSql(asker, work, classified);
        },
      };
    },
  };
};
