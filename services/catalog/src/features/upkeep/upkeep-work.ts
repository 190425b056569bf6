/** Plans the upkeep pass's commits: merges, rewrites and flushes. They expose no rows, so they need no grant. */
import type { TableShape } from "@lakehouse/ducklake";
import type { UpkeepWork } from "@lakehouse/proto/internal";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { foldName, quoteName, quoteText } from "@lakehouse/sql";
import { definition, nothingToDo, type Step } from "../../core/decide/decision.ts";
import { authenticateMaintenance } from "../../core/identity/impersonation.ts";
import type { WorkKind } from "../../core/service/index.ts";

export const upkeepWork: WorkKind<UpkeepWork> = ({ tableId, step }) => ({
  known: { action: "lakehouse.statement.maintain", sql: `-- Upkeep: ${step.case}`, details: {} },
  authenticate: authenticateMaintenance,
  unlimited: true,
  prepare: () => ({
    decide({ context }) {
      const table = context.shape.byId.get(Number(tableId));
      if (table?.kind !== "table") return nothingToDo;
      return {
        steps: stepsOf(context.project.name, table, step).map((each) => ({ ...each, uncounted: true })),
        targets: [{ schema: foldName(table.schema.name), table: foldName(table.name) }],
        upkeep: true,
        mergeBytes: step.case === "merge" ? step.value.targetBytes : undefined,
      };
    },
  }),
});

function stepsOf(project: string, table: TableShape, step: UpkeepWork["step"]): Step[] {
  const [database, schema, name] = [project, table.schema.name, table.name].map(quoteText);
  const on = `${database}, ${name}, schema => ${schema}`;
  const compaction = (call: string, files: string[]): Step => {
    const target = { tableId: BigInt(table.id), table: { schema: table.schema.name, table: table.name } };
    return { kind: { case: "compaction", value: { ...target, call: `SELECT count(*) FROM ${call}`, files } } };
  };
  switch (step.case) {
    case "merge": {
      const { minBytes, maxBytes, maxOutputs, files } = step.value;
      const bounds = `min_file_size => ${minBytes}, max_file_size => ${maxBytes}, max_compacted_files => ${maxOutputs}`;
      return [compaction(`ducklake_merge_adjacent_files(${on}, ${bounds})`, files)];
    }
    case "rewrite": {
      const threshold = `delete_threshold => CAST('${step.value.threshold}' AS DOUBLE)`;
      return [compaction(`ducklake_rewrite_data_files(${on}, ${threshold})`, step.value.files)];
    }
    case "flush":
      return keepingRows(
        quoteName(project, table.schema.name, table.name),
        `SELECT count(*) FROM ducklake_flush_inlined_data(${database}, schema_name => ${schema}, table_name => ${name})`,
      );
    case undefined:
      throw new LakehouseError("INVALID_REQUEST", "The upkeep names no step.");
  }
}

/** DuckLake's flush can mark the wrong rows as deleted, so it commits only if the table's checksum has stayed the same. */
function keepingRows(table: string, sql: string): Step[] {
  // Hash the rows as text, because 0.0 and -0.0 have the same hash but print differently.
  const checksum = `SELECT count(*), sum(hash(row(*COLUMNS(*))::VARCHAR)) FROM ${table}`;
  const refusal = quoteText("Flushing the inlined rows would have changed the table. Nothing was applied.");
  return [
    definition(`CREATE TEMP TABLE unflushed AS ${checksum}`),
    definition(sql),
    { kind: { case: "check", value: `SELECT ${refusal} FROM (${checksum} EXCEPT FROM temp.unflushed)` } },
    definition("DROP TABLE temp.unflushed"),
  ];
}
