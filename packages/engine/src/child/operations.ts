import { readFile } from "node:fs/promises";
import type { DuckDBConnection } from "@duckdb/node-api";
import type { Json } from "@lakehouse/sql";
import { inlineParameters } from "@lakehouse/sql";
import { touchedBy } from "../duckdb/bound-plan.ts";
import { columnUsesIn } from "../duckdb/column-uses.ts";
import { diagnose } from "../duckdb/faults/diagnosis.ts";
import { nodesIn } from "../duckdb/faults/plan-nodes.ts";
import { mendingFunctions } from "../duckdb/faults/variant-encoding.ts";
import { filtersIn } from "../duckdb/filters.ts";
import { readTree } from "../duckdb/json.ts";
import { tracePlan } from "../duckdb/lineage/plan.ts";
import type { TreeNode } from "../duckdb/tree.ts";
import { dependsOnZone } from "../duckdb/zone-dependence.ts";
import { EngineError } from "../engine-error.ts";
import type { Operations, Query } from "../protocol.ts";
import { defineBlobFunctions } from "./blob-functions.ts";
import { fingerprintLines } from "./fingerprint.ts";
import { outlineQuery } from "./parse.ts";
import { definePostgresFunction } from "./postgres-function.ts";
import { createRelay } from "./relay.ts";
import { encodeRows } from "./rows.ts";
import { createStatements } from "./statements.ts";
import { timeBounds } from "./time-bounds.ts";
import { trackVisits } from "./visits.ts";

export function createOperations(connection: DuckDBConnection): Operations {
  const relay = createRelay();
  let inTransaction = false;
  const { run, runOften } = createStatements(connection);
  defineBlobFunctions(connection, mendingFunctions);
  definePostgresFunction(connection);
  const forgetVisits = trackVisits(connection);

  const query = async (request: Query): Promise<Json[][]> => (await run(request).finally(forgetVisits)).getRowsJson();
  const call = async (expression: string, argument: string): Promise<string> =>
    String((await query({ sql: `SELECT ${expression}`, parameters: { 1: argument } }))[0]?.[0]);
  const bind = async (sql: string): Promise<TreeNode> =>
    readTree(await call("json_serialize_plan($1::VARCHAR, skip_null := true, skip_empty := true)", sql));

  return {
    query,
    rows: async (request) => encodeRows(await runOften(request), request),
    fingerprintLines: async ({ path, ordered }) => fingerprintLines(await readFile(path), ordered),
    change: async (request) => (await runOften(request)).rowsChanged,
    outline: ({ sql }) => outlineQuery(sql, call),
    filters: async ({ sql }) => filtersIn(readTree(await call("json_serialize_sql($1::VARCHAR)", sql))),
    columnUses: async ({ sql }) => columnUsesIn(readTree(await call("json_serialize_sql($1::VARCHAR)", sql)), sql),
    timeBounds: (request) => timeBounds(request, call, query),
    async touched({ sql }) {
      const bound = await bind(sql);
      if (bound.error) throw new EngineError({ type: "Guard", message: bound.error_message });
      return touchedBy(bound.plans);
    },
    async dependsOnZone({ sql }) {
      const bound = await bind(sql);
      return !!bound.error || dependsOnZone(sql, bound.plans);
    },
    async trace({ sql, ...request }) {
      const bound = readTree(await call("json_serialize_plan($1::VARCHAR, skip_null := true)", sql));
      return (!bound.error && tracePlan(bound.plans[0], request)) || null;
    },
    diagnose: ({ sql, parameters = {}, reads }) =>
      diagnose(sql, reads, async (text) => {
        // DuckDB can't serialise a plan while a parameter's type is open.
        const inlined = inlineParameters(text, parameters);
        const bound = await bind(inlined);
        return bound.error ? undefined : { sql: inlined, nodes: nodesIn(bound.plans) };
      }),
    relay: (target) => relay.open(target),
    async begin(first) {
      await run({ sql: "BEGIN" });
      inTransaction = true;
      return query(first);
    },
    async commit({ sql }) {
      await run({ sql });
      // COMMIT ends the transaction even if it fails.
      inTransaction = false;
      await relay.dieOnBreak(async () => void (await run({ sql: "COMMIT" })));
    },
    async rollback() {
      if (inTransaction) await run({ sql: "ROLLBACK" });
      inTransaction = false;
    },
  };
}
