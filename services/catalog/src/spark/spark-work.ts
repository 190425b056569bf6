import { toJson } from "@bufbuild/protobuf";
import { ValueSchema } from "@bufbuild/protobuf/wkt";
import type { SqlWork } from "@lakehouse/proto/lakehouse/internal/v1/planning_pb";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { guardSparkQuery } from "@lakehouse/sql/spark/guard";
import type { WorkKind } from "../planning/work.ts";
import { decideSpark } from "./decide.ts";

/** For a statement that names an engine other than DuckDB. */
export const sparkWork: WorkKind<SqlWork> = (work) => ({
  known: {
    action: "lakehouse.statement.other",
    sql: work.text,
    details: {
      ...(work.engine === "spark" && { engine: "spark" }),
      ...(work.previewAs && { previewAs: work.previewAs }),
    },
  },
  prepare(_, facts) {
    if (work.engine !== "spark") throw new LakehouseError("INVALID_REQUEST", 'The engine must be "duckdb" or "spark".');
    const query = guardSparkQuery(work.text, work.parameters?.kind.case && toJson(ValueSchema, work.parameters));
    facts.action = `lakehouse.statement.${work.previewAs ? "preview" : "read"}`;
    return { decide: (asker) => decideSpark(asker, work, query) };
  },
});
