import { toJson } from "@bufbuild/protobuf";
import { ValueSchema } from "@bufbuild/protobuf/wkt";
import type { SqlWork } from "@lakehouse/proto/internal";
import { guardSparkQuery } from "@lakehouse/sql/spark";
import { downloadDetails } from "../../core/planning/sql-work.ts";
import type { WorkKind } from "../../core/service/index.ts";
import { decideSpark } from "./decide.ts";

export const sparkWork: WorkKind<SqlWork> = (work) => ({
  known: {
    action: "lakehouse.statement.other",
    sql: work.text,
    defaultSchema: work.defaultSchema,
    details: { engine: "spark", ...downloadDetails(work), ...(work.previewAs && { previewAs: work.previewAs }) },
  },
  prepare(_, facts) {
    const query = guardSparkQuery(work.text, work.parameters?.kind.case && toJson(ValueSchema, work.parameters));
    facts.action = `lakehouse.statement.${work.previewAs ? "preview" : "read"}`;
    return { decide: (asker) => decideSpark(asker, work, query) };
  },
});
